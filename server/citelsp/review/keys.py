"""The keys that a manuscript cites, and the entries that they find."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import cast

from citelsp.project.bibliography.bibtex import written_fields
from citelsp.project.bibliography.contents import Bibliography
from citelsp.project.bibliography.positions import key_spans
from citelsp.project.bibliography.reading import BIBTEX_SUFFIXES, bibliography
from citelsp.project.latest import Latest
from citelsp.project.manuscript import Manuscript
from citelsp.prose.reminders import is_placeholder_key
from citelsp.prose.sentence import Citation, Sentence, Span
from citelsp.prose.surnames import spellings
from citelsp.reference import Reference, work_marks
from citelsp.review.diagnostic import Edit
from citelsp.review.draft import Draft
from citelsp.review.printed import sentence_to_report, stand_in

_MOST_ALIKE = 20  # more than this with one title are a series


class Entries:
    """A bibliography, to look things up in. It outlives edits to the manuscript."""

    def __init__(self, read: Bibliography, ignores_case: bool) -> None:
        self.references, self.problems = read.references, read.problems
        self.exact = {alias: entry for entry in self.references for alias in entry.aliases}
        self.exact |= {entry.key: entry for entry in self.references}
        self.paths = {entry.path for entry in self.references}
        self.ignores_case = ignores_case

    def find(self, key: str) -> Reference | None:
        """As the typesetter would."""
        if key in self.exact or not self.ignores_case:
            return self.exact.get(key)
        return next(filter(is_bibtex, self.in_any_case.get(key.lower(), ())), None)

    @cached_property
    def in_any_case(self) -> dict[str, list[Reference]]:
        return _grouped((entry.key.lower(), entry) for entry in self.references)

    @cached_property
    def repeated(self) -> list[Reference]:
        return [entry for entry in self.references if entry.repeats]

    @cached_property
    def by_mark(self) -> dict[str, list[Reference]]:
        return _grouped((mark, entry) for entry in self.references for mark in work_marks(entry))

    @cached_property
    def alike(self) -> dict[str, list[Reference]]:
        """For each key, the other entries with its title or one of its identifiers."""
        groups = (group for group in self.by_mark.values() if 1 < len(group) <= _MOST_ALIKE)
        return _grouped(
            (one.key, other)
            for group in groups
            for one in group
            for other in group
            if written_entry(one) != written_entry(other)
        )

    @cached_property
    def by_first_author(self) -> dict[str, list[Reference]]:
        authored = (entry for entry in self.references if entry.authors)
        return _grouped((name, entry) for entry in authored for name in _with_initials(entry.authors[0]))


_ENTRIES: Latest[Entries] = Latest(8)
_BETWEEN_KEYS = re.compile(r"\s*[,;]\s*@?")
_CITED_ENTRIES: Latest[list[Reference]] = Latest(16)
_CITED: Latest[Counter[str]] = Latest()


def entries_of(draft: Draft) -> Entries | None:
    """None while the bibliography may not be read."""
    if not draft.bibliography_ready:
        return None
    if entries_of not in draft.memo:
        manuscript = draft.manuscript
        ignores_case = draft.format.ignores_case([manuscript.outline(path) for path in manuscript.paths])
        inputs = bibliography(manuscript), ignores_case
        draft.memo[entries_of] = _ENTRIES.get(manuscript.root, inputs, lambda: Entries(*inputs))
    return cast(Entries, draft.memo[entries_of])


def is_bibtex(entry: Reference) -> bool:
    return entry.path is not None and entry.path.suffix.lower() in BIBTEX_SUFFIXES


def written_entry(entry: Reference) -> object:
    """Equal for an entry and the copies under which Manubot's tags cite it."""
    return entry.raw or (id(entry.item) if entry.item else entry.key)


def fields_of(entry: Reference) -> Mapping[str, str]:
    """All that the entry says, under the names that its own format uses."""
    if entry.item is None:
        return written_fields(entry.raw)
    return {name: str(value) for name, value in entry.item.items() if value}


def cited_in(manuscript: Manuscript, path: Path) -> Counter[str]:
    """How often each key is cited, in the order of their first citations. Not to be changed."""
    document = manuscript.document(path)
    return _CITED.get(path, (document,), lambda: Counter(key for one in document.citations for key in one.keys))


def cited_entries(draft: Draft, entries: Entries) -> list[Reference]:
    """Those that this file cites, each once. Typing prose does not change them."""
    keys = tuple(cited_in(draft.manuscript, draft.path))
    found = (entry for entry in map(entries.find, keys) if entry)
    return _CITED_ENTRIES.get(draft.path, (entries, keys), lambda: list({one.key: one for one in found}.values()))


def cited_anywhere(draft: Draft) -> Counter[str]:
    """This reads all of the manuscript's files."""
    if cited_anywhere not in draft.memo:
        counts = draft.memo[cited_anywhere] = Counter[str]()
        for path in draft.manuscript.paths:
            counts.update(cited_in(draft.manuscript, path))
    return cast(Counter[str], draft.memo[cited_anywhere])


def uses_keys(draft: Draft) -> bool:
    """Somewhere in the manuscript; this file is looked at first, since that mostly settles it."""
    cited = (key for path in (draft.path, *draft.manuscript.paths) for key in cited_in(draft.manuscript, path))
    return not all(map(is_placeholder_key, cited))


def key_span(source: str, citation: Citation, key: str) -> Span | None:
    """None where the key is not spelt out, as when a macro holds it."""
    alone = re.compile(rf"(?<![^\s,;@{{}}`<*\"\]]){re.escape(key)}(?![^\s,;{{}}`>\"\[\]]*\w)")
    found = alone.search(source, citation.keys_span.start, citation.end)
    return Span(*found.span()) if found else None


def rekeyed(manuscript: Manuscript, path: Path, citation: Citation, old: str, new: str) -> Edit | None:
    """Where the citation has the new key already, the old one is only taken out."""
    source = manuscript.source(path)
    if (span := key_span(source, citation, old)) is None:
        return None
    spans = (
        sorted(filter(None, (key_span(source, citation, key) for key in citation.keys))) if new in citation.keys else []
    )
    for first, second in pairwise(spans):
        if span in (first, second) and _BETWEEN_KEYS.fullmatch(source, first.end, second.start):
            return Edit(path, *((first.end, second.end) if span == second else (first.start, second.start)), "")
    text = manuscript.format(path).completed(source, span, new)
    return Edit(path, *span, text) if text else None


def at_citation(draft: Draft, citation: Citation, key: str) -> tuple[Span, Sentence] | None:
    """What to underline and to quote. None where the author has switched the checks off."""
    whole = Span(citation.start, citation.end)
    sentence = sentence_to_report(draft, whole)
    return sentence and (key_span(draft.source, citation, key) or whole, sentence)


def at_entry(draft: Draft, entry: Reference) -> list[tuple[Path, Span, Sentence]]:
    """Of its key, and then of each of its repeats."""
    places = key_spans(draft.manuscript.files, entry)
    if not entry.kind and places == [(entry.path, Span(0, 0))]:  # a list typed in Word has no keys to find
        items = ((path, item.offset) for path, item in draft.manuscript.bibitems if item.key == entry.key)
        places = [(path, Span(offset, offset)) for path, offset in items][:1] or places
    quoted = f"{entry.key}: {entry.title}" if entry.title else entry.key
    return [(path, span, stand_in(quoted, span.start)) for path, span in places]


def may_report_in(draft: Draft, path: Path) -> bool:
    """Another file of the manuscript reports its own problems."""
    return path == draft.path or path not in draft.manuscript.paths


def _with_initials(name: str) -> frozenset[str]:
    """The World Health Organization is cited as WHO."""
    initials = "".join(word[0] for word in name.split() if word[0].isupper()) if " " in name else ""
    return spellings(name) | {initials.lower()} if len(initials) > 2 else spellings(name)


def _grouped(pairs: Iterator[tuple[str, Reference]]) -> dict[str, list[Reference]]:
    groups: dict[str, list[Reference]] = {}
    for name, entry in pairs:
        groups.setdefault(name, []).append(entry)
    return groups
