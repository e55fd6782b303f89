"""The fixes that need no judgement, gathered file by file."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.project.saving import edit_file, edited
from citelsp.review.diagnostic import Diagnostic, Edit
from citelsp.review.draft import Draft


class Change(NamedTuple):
    path: Path
    as_read: str
    edits: list[Edit]

    def texts(self) -> tuple[str, str]:
        """Before and after, with every byte of the file."""
        return edited(self.path, self.as_read, (edit[1:] for edit in self.edits))

    def write(self) -> None:
        edit_file(self.path, self.as_read, (edit[1:] for edit in self.edits))


def safe_changes(found: Iterable[tuple[Draft, Diagnostic]]) -> list[Change]:
    """A fix is taken whole. Of two that touch the same text, the second waits for the next run."""
    changes: dict[Path, Change] = {}
    for draft, diagnostic in found:
        files = draft.manuscript.files
        if files.store.top:
            raise CitelspError(f"{files.store.top}: nothing is fixed in a zip file; unpack it first")
        # What has a place needs a key, which is for the author to choose.
        fixes = () if diagnostic.places or not draft.format.editable else diagnostic.rule.fixes(diagnostic, draft)
        edits = next((fix.edits for fix in fixes if fix.safe), ())
        for path in {edit.path for edit in edits} - changes.keys():
            changes[path] = Change(path, files.read(path, BIBLIOGRAPHY_LIMIT), [])
        new = [edit for edit in edits if edit not in changes[edit.path].edits]
        if not any(_clash(edit, taken) for edit in new for taken in changes[edit.path].edits):
            for edit in new:
                changes[edit.path].edits.append(edit)
    return [change for change in changes.values() if change.edits]


def _clash(one: Edit, other: Edit) -> bool:
    return one.start == other.start or (one.start < other.end and other.start < one.end)
