"""An entry that nothing cites. Off by default, since many people keep one big bibliography for all their papers."""

from collections.abc import Iterator

from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.project.latest import Latest
from citelsp.review.diagnostic import Diagnostic, Rule
from citelsp.review.draft import Draft
from citelsp.review.keys import Entries, at_entry, cited_in, entries_of, may_report_in, written_entry

_NOT_WORKS = ("ieeetranbstctl", "xdata", "control")
_FOUND: Latest[list[Diagnostic]] = Latest(8)


def _check(draft: Draft) -> list[Diagnostic]:
    manuscript, entries = draft.manuscript, entries_of(draft)
    if entries is None or not all(map(manuscript.is_wholly_read, manuscript.paths)):
        return []
    readers = {path: one for one in (*manuscript.companions, manuscript) for path in one.paths}
    listed = (key for path, reader in readers.items() for one in reader.document(path).listed for key in one.keys)
    keys = frozenset(listed).union(*(cited_in(reader, path) for path, reader in readers.items()))
    if "*" in keys:
        return []
    texts = {path: manuscript.files.text_or_empty(path, BIBLIOGRAPHY_LIMIT) for path in entries.paths if path}
    found = _FOUND.get(manuscript.root, (entries, keys, texts), lambda: list(_unused(draft, entries, keys)))
    return [one for one in found if may_report_in(draft, one.path)]


def _unused(draft: Draft, entries: Entries, keys: frozenset[str]) -> Iterator[Diagnostic]:
    used = {entry.key: entry for entry in map(entries.find, keys) if entry}
    waiting = list(used.values())
    while waiting:  # an entry needs its crossref, and that one its own
        for parent in (one for key in waiting.pop().parents for one in entries.in_any_case.get(key.lower(), ())):
            if parent.key not in used:
                used[parent.key] = parent
                waiting.append(parent)
    written = set(map(written_entry, used.values()))
    for entry in entries.references:
        if written_entry(entry) not in written and entry.kind not in _NOT_WORKS:
            for path, span, quoted in at_entry(draft, entry)[:1]:
                # Nothing can cite by key an entry that has none written, and the typesetter writes a .bbl anew.
                if span.start < span.end and path.suffix != ".bbl":
                    yield Diagnostic(RULE, path, span, f"{entry.key} is not cited.", quoted, key=entry.key)


RULE = Rule(
    code="reference-unused",
    title="Unused reference",
    noun="unused reference",
    advice="Nothing in the manuscript cites this entry. Cite it or take it out.",
    check=_check,
    identity=lambda found: f"({found.code}) {found.message}",
    on_by_default=False,
)
