"""The services as one, with what they have answered kept on disk if that is wanted."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from citelsp.catalogues import arxiv, crossref, pubmed
from citelsp.catalogues.connection import Connection, Unavailable
from citelsp.catalogues.work import Work
from citelsp.identifiers import Identifier

_CACHE = "lookups-1"  # the number is that of the files' format
_DAY = 24 * 3600
_FOUND_FOR, _MISSING_FOR = 7 * _DAY, _DAY  # papers are retracted, and new DOIs are registered late
_ARXIV_BATCH = 50


class Catalogue(Connection):
    def __init__(self, cache_folder: Path | None = None) -> None:
        super().__init__()
        self._folder = cache_folder and cache_folder / _CACHE
        self._from_arxiv: dict[str, Work] = {}
        self._expected: list[str] = []
        for path in self._folder.glob("*.json") if self._folder else ():
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _FOUND_FOR:
                    path.unlink()

    def expect(self, identifiers: Iterable[Identifier]) -> None:
        """These will be asked for. arXiv allows one request in three seconds, but many ids in each."""
        wanted = (one for one in dict.fromkeys(identifiers) if one.scheme == "arxiv")
        self._expected = [one.value for one in wanted if self._recall(str(one)) is None]

    def find(self, identifier: Identifier) -> Work | None:
        """None if it does not exist. Like the other questions, it may raise Unavailable."""

        def ask() -> Work | None:
            if identifier.scheme == "arxiv":
                return self._preprint(identifier.value)
            return (crossref.resolve if identifier.scheme == "doi" else pubmed.fetch)(self, identifier.value)

        return self._one(str(identifier), ask)

    def at_crossref(self, doi: str) -> Work | None:
        return self._one(f"Crossref {doi}", lambda: crossref.fetch(self, doi))

    def search_crossref(self, words: str, most: int) -> list[Work]:
        return self._kept(f"Crossref {most} {words}", lambda: crossref.search(self, words, most))

    def search_arxiv(self, words: str, most: int, field: str = "all") -> list[Work]:
        return self._kept(f"arXiv {most} {field} {words}", lambda: arxiv.search(self, words, most, field))

    def _preprint(self, number: str) -> Work | None:
        if number in self._expected[:-1]:
            batch = self._expected[self._expected.index(number) :][:_ARXIV_BATCH]
            self._expected = [other for other in self._expected if other not in batch]
            with suppress(Unavailable):  # asking for one alone says why
                self._from_arxiv |= arxiv.fetch(self, batch)
        # One malformed id spoils a whole batch, so absence from it proves nothing.
        work = self._from_arxiv.get(number) or arxiv.fetch(self, [number]).get(number)
        return work or crossref.resolve(
            self, f"10.48550/arXiv.{number}"
        )  # a second opinion, before it is called absent

    def _one(self, question: str, ask: Callable[[], Work | None]) -> Work | None:
        return next(iter(self._kept(question, lambda: list(filter(None, [ask()])))), None)

    def _kept(self, question: str, ask: Callable[[], list[Work]]) -> list[Work]:
        works = self._recall(question)
        if works is None:
            works = ask()
            if path := self._path(question):
                with suppress(OSError):  # a file that is cut short is not JSON, and counts as absent
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text(json.dumps([work._asdict() for work in works]), encoding="ascii")
        return works

    def _recall(self, question: str) -> list[Work] | None:
        if path := self._path(question):
            with suppress(OSError, ValueError, TypeError, KeyError):
                works = [Work(**kept | {"years": tuple(kept["years"])}) for kept in json.loads(path.read_bytes())]
                if time.time() - path.stat().st_mtime < (_FOUND_FOR if works else _MISSING_FOR):
                    return works
        return None

    def _path(self, question: str) -> Path | None:
        return self._folder and self._folder / f"{hashlib.sha256(ascii(question).encode()).hexdigest()[:32]}.json"
