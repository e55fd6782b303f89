"""Sentences that need no citation, and findings accepted for CI: two files of one format, in the project's folder.

A line for each sentence, sorted by id. Ids are hashes, so two people's additions land far apart and git merges them.
"""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.project.disk import Disk
from citelsp.project.files import MANUSCRIPT_LIMIT, Store
from citelsp.project.project import Project
from citelsp.project.saving import locked, write_atomically
from citelsp.prose.lines import LINE_END

DISMISSED_FILE = "citelsp-dismissed.txt"
ACCEPTED_FILE = "citelsp-accepted.txt"
FORMAT_VERSION = 1
_PURPOSES = {
    DISMISSED_FILE: "Sentences that need no citation.",
    ACCEPTED_FILE: "Findings that `citelsp check` no longer reports.",
}
_ID_LENGTH = 12
_EXCERPT_LENGTH = 72
_VERSION = re.compile(r"version (\d{1,9})")
_ENTRY = re.compile(rf"([0-9a-f]{{{_ID_LENGTH}}})(?:[ \t]+([^\t]*)\t?(.*))?")
_COMMENT_OR_CONFLICT = re.compile(r"#|<{7}|={7}|>{7}|\|{7}|$")
_NOT_WORD = re.compile(r"[\W_]+")


class Entry(NamedTuple):
    """Only the id counts. The rest is for people, and says where the sentence was when it was recorded."""

    id: str
    path: str  # relative to the project
    excerpt: str


@lru_cache(maxsize=1 << 14)
def sentence_id(text: str) -> str:
    """It depends on the letters and digits alone: not on wrapping, markup, punctuation, case or place."""
    letters = _NOT_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())
    return hashlib.sha256(letters.encode()).hexdigest()[:_ID_LENGTH]


def dismissals(project: Project) -> list[Entry]:
    return sorted(_read(project.store, project.folder / DISMISSED_FILE), key=lambda entry: (entry.path, entry.excerpt))


def dismissed(project: Project) -> frozenset[str]:
    return _ids(_read(project.store, project.folder / DISMISSED_FILE))


def accepted(project: Project) -> frozenset[str]:
    return _ids(_read(project.store, project.folder / ACCEPTED_FILE))


def dismiss(project: Project, path: Path, sentence_text: str) -> Entry:
    """Like every change here, it is made on disk, and shows in a workspace once that is refreshed."""
    new = _entry(project, path, sentence_text)
    _change(project, DISMISSED_FILE, lambda entries: [*(entry for entry in entries if entry.id != new.id), new])
    return new


def undo(project: Project, ids: Iterable[str]) -> list[Entry]:
    """An id may be cut short, as in git. Nothing is undone unless each one names exactly one sentence."""
    undone: list[Entry] = []

    def without(entries: Iterable[Entry]) -> list[Entry]:
        for given in ids:
            matching = [entry for entry in entries if given and entry.id.startswith(given)]
            if len({entry.id for entry in matching}) != 1:
                fault = "More than one dismissal has" if matching else "No dismissal has"
                raise CitelspError(f"{fault} the id {given!r} in {project.folder / DISMISSED_FILE}.")
            undone.extend([entry for entry in matching if entry not in undone])
        return [entry for entry in entries if entry not in undone]

    _change(project, DISMISSED_FILE, without)
    return undone


def accept(project: Project, findings: Mapping[Path, Iterable[str]], replace: bool = True) -> None:
    """Accept these sentences, by default in place of what these files had. What other files had is kept."""
    checked = set(map(_one_line, map(project.relative, findings))) if replace else set()
    new = [_entry(project, path, text) for path, texts in findings.items() for text in texts]
    _change(project, ACCEPTED_FILE, lambda entries: [*(entry for entry in entries if entry.path not in checked), *new])


def _entry(project: Project, path: Path, text: str) -> Entry:
    excerpt = text if len(text) <= _EXCERPT_LENGTH else text[: _EXCERPT_LENGTH - 1] + "…"
    return Entry(sentence_id(text), _one_line(project.relative(path)), _one_line(excerpt))


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text).strip()


@lru_cache(maxsize=16)
def _ids(entries: tuple[Entry, ...]) -> frozenset[str]:
    return frozenset(entry.id for entry in entries)


def _read(store: Store, path: Path) -> tuple[Entry, ...]:
    return _parse(store.read(path, MANUSCRIPT_LIMIT), path) if store.is_file(path) else ()


@lru_cache(maxsize=16)
def _parse(text: str, path: Path) -> tuple[Entry, ...]:
    """Both sides of a merge conflict count. Any other stray line is an error, since saving would lose it."""
    entries = []
    for number, line in enumerate(map(str.strip, LINE_END.split(text)), start=1):
        if entry := _ENTRY.fullmatch(line):
            entries.append(Entry(*entry.groups("")))
        elif version := _VERSION.fullmatch(line):
            if int(version[1]) != FORMAT_VERSION:
                raise CitelspError(f"{path}: {line}, but this citelsp reads version {FORMAT_VERSION}; upgrade citelsp")
        elif not _COMMENT_OR_CONFLICT.match(line):
            raise CitelspError(f"{path}: line {number} is not an entry; mend or delete it")
    return tuple(dict.fromkeys(entries))


def _change(project: Project, name: str, change: Callable[[tuple[Entry, ...]], list[Entry]]) -> None:
    path = project.folder / name
    if project.store.top is not None:
        raise CitelspError(f"{project.store.top}: nothing is written into a zip file; unpack it first")
    try:
        with locked(project.folder):
            # Read afresh: another editor may have added to it since this workspace looked.
            entries = change(_read(Disk(), path))
            old = path.read_bytes().decode("utf-8-sig", "surrogateescape") if path.is_file() else ""
            write_atomically(path, _rewritten(old, entries, _PURPOSES[name]))
    except OSError as error:
        raise CitelspError(f"{path}: cannot be written: {error.strerror}") from None


def _rewritten(old: str, entries: list[Entry], purpose: str) -> str:
    """A comment stays above the entry that it stood above, or above the next one if that is gone."""
    heading = [f"# {purpose} Commit this file; delete a line to undo it."]
    rows = [(entry.id, True, "\t".join(entry)) for entry in sorted(set(entries))]
    comments: list[str] = []
    for line in LINE_END.split(old):
        if line.lstrip().startswith("#"):
            comments += [line] if line != heading[0] else []
        elif entry := _ENTRY.fullmatch(line.strip()):
            rows += [(entry[1], False, comment) for comment in comments]
            comments = []
        elif _VERSION.fullmatch(line.strip()):
            heading, comments = heading + comments, []
    lines = [line for _, _, line in sorted(rows, key=lambda row: row[:2])]
    newline = "\r\n" if "\r\n" in old else "\n"
    return newline.join([*heading, f"version {FORMAT_VERSION}", *lines, *comments, ""])
