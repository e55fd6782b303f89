"""A bibliography entry, whatever format it was read from, and when two are the same work."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_PREPRINT_VENUE = re.compile(r"rxiv|preprint|\bcorr\b|\bssrn\b|research square", re.IGNORECASE)
# bioRxiv and medRxiv, whose prefix also serves journals; SSRN, Research Square, Preprints.org, ChemRxiv, OSF.
_PREPRINT_DOI = re.compile(r"10\.(?:(?:1101|64898)/\d|2139/|21203/|20944/|26434/|3121\d/|3123\d/)")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_YEARS_IN_REVIEW = 4


@dataclass(frozen=True, slots=True)
class Reference:
    """Every field but `raw` and `item` is plain text, free of markup."""

    key: str
    title: str = ""
    authors: tuple[str, ...] = ()  # family names; the editors' where it has no author
    year: str = ""
    venue: str = ""
    keywords: str = ""
    abstract: str = ""
    path: Path | None = None  # the file that holds the entry
    raw: str = ""  # a BibTeX entry's text, for copying it from a library into a project
    kind: str = ""  # its type in BibTeX's or biblatex's words, in lower case; "" for the free text of a \bibitem
    doi: str = ""  # these three as in `Identifier`
    arxiv: str = ""
    pmid: str = ""
    has_editors: bool = False
    aliases: tuple[str, ...] = ()  # other keys by which it may be cited: biblatex's `ids`
    parents: tuple[str, ...] = ()  # the keys in its `crossref`, `xdata`, `xref`, `related` and `entryset`
    repeats: tuple["Reference", ...] = ()  # later entries under the same key, which BibTeX ignores
    item: Mapping[str, Any] | None = field(default=None, hash=False)  # any other entry as a CSL item, for the same

    @property
    def is_preprint(self) -> bool:
        if self.doi:
            return bool(_PREPRINT_DOI.match(self.doi))
        return bool(_PREPRINT_VENUE.search(self.venue)) if self.venue else bool(self.arxiv)


def squeezed(text: str) -> str:
    """Letters and digits alone, without case or accents: what two spellings of a title or a name share."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold())).translate(_UNACCENTED)


def same_family(one: str, other: str) -> bool:
    """Catalogues disagree on where a family name begins ("van der Maaten", "Maaten") and on "ü" and "ue"."""
    one, other = (re.sub("(?<=[aou])e", "", squeezed(name)) for name in (one, other))
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) > 3 and (long.endswith(short) or long.startswith(short)))


def work_marks(reference: Reference) -> list[str]:
    """Two entries of the same work share one of these, so that pairs are found without comparing all with all."""
    marks = {"doi": reference.doi, "arxiv": reference.arxiv, "pmid": reference.pmid, "title": squeezed(reference.title)}
    return [f"{name}:{mark}" for name, mark in marks.items() if mark]


def same_work(one: Reference, other: Reference, any_version: bool = False) -> bool:
    """By an identifier, else by title, first author and year. With `any_version`, a preprint is its paper too."""
    versions = one.is_preprint != other.is_preprint
    pairs = [pair for pair in ((one.doi, other.doi), (one.pmid, other.pmid), (one.arxiv, other.arxiv)) if all(pair)]
    if any(first == second for first, second in pairs):
        return True
    if (pairs and not versions) or (versions and not any_version):
        return False
    if not (one.authors and other.authors and same_family(one.authors[0], other.authors[0])):
        return False
    dated = one.year.isdecimal() and other.year.isdecimal()
    if dated and abs(int(one.year) - int(other.year)) > (_YEARS_IN_REVIEW if versions else 0):
        return False
    return squeezed(one.title) == squeezed(other.title) != ""
