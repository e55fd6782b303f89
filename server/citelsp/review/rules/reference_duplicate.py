"""One key that is defined twice, or one work that is cited under two keys."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from citelsp.project.latest import Latest
from citelsp.reference import Reference, same_family, squeezed
from citelsp.review.diagnostic import Diagnostic, Fix, Rule
from citelsp.review.draft import Draft
from citelsp.review.keys import (
    Entries,
    at_citation,
    at_entry,
    cited_anywhere,
    cited_entries,
    cited_in,
    entries_of,
    fields_of,
    is_bibtex,
    may_report_in,
    rekeyed,
)

_PAPERS = ("article", "inproceedings", "conference", "incollection", "")
_CHAPTERS, _IN_PROCEEDINGS = {"inbook", "incollection"}, {"inproceedings", "conference"}
_SAY_WHAT_IT_IS = ("type", "genre", "note", "howpublished", "publisher")
_OTHER_WORK = re.compile(r"(?i)thesis|software|data ?set|patent|\btalk\b|zenodo|dryad")
_SHORT_TITLE = 2  # words; "Editorial" and "Authors' reply" say little


class _Pair(NamedTuple):
    kept: Reference
    dropped: Reference
    reason: str
    spelt: set[str]  # the keys by which the file cites `dropped`


_PAIRS: Latest[list[_Pair]] = Latest(16)


def _check(draft: Draft) -> Iterator[Diagnostic]:
    if entries := entries_of(draft):
        yield from _repeated_keys(draft, entries)
        yield from _repeated_but_for_case(draft, entries)
        for kept, dropped, reason, spelt in _pairs(draft, entries):
            citing = (one for one in draft.document.citations if not spelt.isdisjoint(one.keys))
            places = (at_citation(draft, one, min(spelt.intersection(one.keys))) for one in citing)
            if place := next(filter(None, places), None):
                yield Diagnostic(RULE, draft.path, place[0], _message(kept, dropped, reason), place[1])


def _repeated_keys(draft: Draft, entries: Entries) -> Iterator[Diagnostic]:
    """A chapter reports those that it cites, and the root all."""
    manuscript = draft.manuscript
    in_sight = manuscript.root == draft.path or draft.path in entries.paths
    repeated = entries.repeated if in_sight else [one for one in cited_entries(draft, entries) if one.repeats]
    are_apart = bool(repeated) and _are_apart(draft)
    for entry in repeated:
        if are_apart and len({one.path for one in (entry, *entry.repeats)}) > len(entry.repeats):
            continue
        (first, first_span, _), *later = at_entry(draft, entry)
        for path, span, quoted in later:
            is_list = not entry.kind or path.suffix == ".bbl"  # each chapter may have its own
            if span.end and may_report_in(draft, path) and (path == first or not (is_list or are_apart)):
                where = f"line {draft.lines(first).position(first_span.start).line} of {first.name}"
                yield Diagnostic(
                    RULE, path, span, f"The key {entry.key} is defined already, on {where}.", quoted, key=entry.key
                )


def _repeated_but_for_case(draft: Draft, entries: Entries) -> Iterator[Diagnostic]:
    for key in dict.fromkeys(map(str.lower, cited_in(draft.manuscript, draft.path))) if entries.ignores_case else ():
        group = entries.in_any_case.get(key, [])
        for entry in filter(is_bibtex, group[1:]):
            if entry.path == group[0].path or not _are_apart(draft):
                path, span, quoted = at_entry(draft, entry)[0]
                message = f"The key {entry.key} is defined already, as {group[0].key}: BibTeX ignores case."
                yield Diagnostic(RULE, path, span, message, quoted, key=entry.key)


def _are_apart(draft: Draft) -> bool:
    """The files may never be read together: nothing names them, or each chapter names its own."""
    manuscript = draft.manuscript
    naming = sum(bool(manuscript.outline(path).bibliographies) for path in manuscript.paths)
    return naming > 1 or manuscript.bibliography_standing == "guessed"


def _pairs(draft: Draft, entries: Entries) -> list[_Pair]:
    """Those whose key to drop is first cited in this file. The other files are read only if there may be one."""
    doubtful = [entry for entry in cited_entries(draft, entries) if entry.key in entries.alike]
    if not doubtful:
        return []
    cited = {path: tuple(cited_in(draft.manuscript, path).items()) for path in draft.manuscript.paths}
    return _PAIRS.get(draft.path, (entries, cited), lambda: list(_find_pairs(draft, entries, doubtful)))


def _find_pairs(draft: Draft, entries: Entries, doubtful: list[Reference]) -> Iterator[_Pair]:
    counts = Counter[str]()
    for key, count in cited_anywhere(draft).items():
        if cited := entries.find(key):
            counts[cited.key] += count
    ranks = {key: rank for rank, (key, _) in enumerate(counts.most_common())}
    for entry in doubtful:
        same = (other for other in entries.alike[entry.key] if other.key in counts and _shared(entry, other))
        kept = min((entry, *same), key=lambda one: (one.is_preprint, ranks.get(one.key, 0)))
        citing = (path for path in draft.manuscript.paths if _spellings(draft, path, entries, entry))
        if kept is not entry and next(citing, None) == draft.path:
            yield _Pair(kept, entry, _shared(entry, kept), _spellings(draft, draft.path, entries, entry))


def _shared(one: Reference, other: Reference) -> str:
    """What shows them to be one work, or nothing."""
    short, long = sorted((squeezed(one.title), squeezed(other.title)), key=len)
    same_author = bool(one.authors and other.authors) and same_family(one.authors[0], other.authors[0])
    # Chapters often carry the DOI of their book, and some papers that of their proceedings.
    kinds = {one.kind, other.kind}
    may_be_parts = short not in long and (kinds & _CHAPTERS or (kinds & _IN_PROCEEDINGS and not same_author))
    for name, first, second in (("DOI", one.doi, other.doi), ("arXiv id", one.arxiv, other.arxiv)):
        if first == second != "" and not may_be_parts:
            return name
    return "title and first author" if short == long != "" and same_author and not _are_in_a_series(one, other) else ""


def _are_in_a_series(one: Reference, other: Reference) -> bool:
    """Editions, volumes, yearly reports and the thesis or patent behind a paper keep its title and author."""
    first, second = fields_of(one), fields_of(other)
    if _is_no_paper(one, first) != _is_no_paper(other, second):
        return True
    if one.is_preprint or other.is_preprint:
        return False
    years = abs(int(one.year) - int(other.year)) if one.year.isdecimal() and other.year.isdecimal() else 0
    if one.kind in _PAPERS and other.kind in _PAPERS:
        # A paper that is online before it is printed has two years.
        is_recurring = one.venue == other.venue != "" and (years > 1 or (one.doi and other.doi))
        return bool(years and (is_recurring or len(one.title.split()) <= _SHORT_TITLE))
    numbers = (
        name for name in ("edition", "volume", "version", "number", "chapter") if name in first and name in second
    )
    return one.kind == other.kind and (years > 0 or any(first[name] != second[name] for name in numbers))


def _is_no_paper(entry: Reference, fields: Mapping[str, str]) -> bool:
    return any(map(_OTHER_WORK.search, (entry.kind, *(fields.get(name, "") for name in _SAY_WHAT_IT_IS))))


def _spellings(draft: Draft, path: Path, entries: Entries, entry: Reference) -> set[str]:
    """The keys by which a file cites the entry."""
    names = {name.lower() for name in (entry.key, *entry.aliases)}
    return {key for key in cited_in(draft.manuscript, path) if key.lower() in names and entries.find(key) is entry}


def _message(one: Reference, other: Reference, reason: str) -> str:
    first, second = sorted((one.key, other.key))
    return f"{first} and {second} are one work, cited under two keys: they have the same {reason}."


def _fixes(diagnostic: Diagnostic, draft: Draft) -> list[Fix]:
    entries = entries_of(draft)
    for kept, dropped, reason, _ in _pairs(draft, entries) if entries else ():
        if entries and _message(kept, dropped, reason) == diagnostic.message:
            is_certain = reason == "DOI" and squeezed(kept.title) == squeezed(dropped.title)
            fixes = _merged(draft, entries, dropped, kept, is_certain), _merged(draft, entries, kept, dropped, False)
            return [fix for fix in fixes if fix.edits]
    return []


def _merged(draft: Draft, entries: Entries, old: Reference, new: Reference, is_certain: bool) -> Fix:
    manuscript = draft.manuscript
    edits = [
        rekeyed(manuscript, path, citation, key, new.key)
        for path in manuscript.paths
        for citation in (*manuscript.document(path).citations, *manuscript.document(path).listed)
        for key in citation.keys
        if entries.find(key) is old
    ]
    advice = "" if all(edits) else f"Some citations of {old.key} are not spelt out, and are left for you to change."
    title = f"Cite {new.key} wherever {old.key} is cited"
    return Fix(title, tuple(dict.fromkeys(filter(None, edits))), advice=advice, safe=is_certain and all(edits))


def _identity(found: Diagnostic) -> str:
    """Neither a line's number nor the sentence that happens to cite it first."""
    return f"({found.code}) {found.message.partition(',')[0]}"


RULE = Rule(
    code="reference-duplicate",
    title="Duplicate reference",
    noun="duplicate reference",
    advice="A key is defined twice, or one work is cited under two keys and will be listed twice. Keep one.",
    check=_check,
    fixes=_fixes,
    identity=_identity,
)
