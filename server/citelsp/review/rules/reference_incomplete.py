"""A cited entry that lacks a title, a year, or both author and editor, where its type needs them."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path

from citelsp.prose.sentence import Sentence, Span
from citelsp.reference import Reference
from citelsp.review.diagnostic import Diagnostic, Rule
from citelsp.review.draft import Draft
from citelsp.review.keys import at_citation, at_entry, cited_entries, entries_of, fields_of, may_report_in

_TITLE, _YEAR, _AUTHOR = "title", "year", "author or editor"
# By BibTeX's standard styles, and by biblatex's manual for the types that it adds. `misc` needs nothing.
_TYPES = {
    (_TITLE, _YEAR, _AUTHOR): """article book mvbook inbook bookinbook incollection inproceedings conference phdthesis
        mastersthesis thesis techreport report patent""",
    (_TITLE, _YEAR): "proceedings mvproceedings collection mvcollection",
    (_TITLE, _AUTHOR): "unpublished",
    (_TITLE,): "booklet manual online electronic www software dataset reference inreference",
}
_NEEDS = {kind: needs for needs, kinds in _TYPES.items() for kind in kinds.split()}
_NOT_YET_OUT = re.compile(r"(?i)in press|forthcoming|to appear|submitted|under review|in prep|accepted")


def _check(draft: Draft) -> Iterator[Diagnostic]:
    entries = entries_of(draft)
    for entry in filterfalse(_is_plainly_whole, cited_entries(draft, entries) if entries else ()):
        if (lacking := _lacking(entry)) and (place := _place(draft, entry)):
            message = f"{entry.key} has no {' and no '.join(lacking)}."
            yield Diagnostic(RULE, place[0], place[1], message, place[2], key=entry.key)


def _place(draft: Draft, entry: Reference) -> tuple[Path, Span, Sentence] | None:
    """At its key; but at a citation where the key is not spelt out, or stands in another file of the manuscript."""
    for path, span, quoted in at_entry(draft, entry)[:1]:
        if span.end and may_report_in(draft, path):
            return path, span, quoted
    citing = (at_citation(draft, one, entry.key) for one in draft.document.citations if entry.key in one.keys)
    return next(((draft.path, *place) for place in citing if place), None)


def _is_plainly_whole(entry: Reference) -> bool:
    return bool(entry.title and entry.year and entry.authors) and entry.title != entry.venue


def _lacking(entry: Reference) -> list[str]:
    if not (needs := _NEEDS.get(entry.kind, ())):
        return []
    fields = fields_of(entry)
    # `Reference.title` is the book's where the entry has none of its own, and a year need not be a number.
    is_part = entry.kind in ("incollection", "inproceedings", "conference")
    is_unsigned = entry.kind in ("report", "techreport") and "institution" in fields
    remarks = " ".join([entry.venue, *(fields.get(name, "") for name in ("note", "issued", "volume", "pages"))])
    has = {
        _TITLE: entry.title and not (is_part and fields and "title" not in fields),
        _YEAR: entry.year or fields.keys() & {"year", "date", "pubstate", "status"} or _NOT_YET_OUT.search(remarks),
        _AUTHOR: entry.authors or is_unsigned or fields.keys() & {"organization", "collaboration", "translator"},
    }
    return [need for need in needs if not has[need]]


RULE = Rule(
    code="reference-incomplete",
    title="Incomplete reference",
    noun="incomplete reference",
    advice="This entry is cited, and lacks a field that its type needs. Add the field, or change the type.",
    check=_check,
    identity=lambda found: f"({found.code}) {found.message}",
)
