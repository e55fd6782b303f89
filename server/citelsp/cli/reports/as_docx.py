"""For an author in Word: a copy of the manuscript with a comment at each finding."""

from collections.abc import Sequence
from pathlib import Path

from citelsp.cli.reports.report import Entry, Report
from citelsp.errors import CitelspError
from citelsp.review.draft import Draft
from citelsp.review.suggestions import Suggestion
from citelsp.review.word_copy import is_word_copy, is_word_file, write_copy

_MOST_NAMED = 3


def check_request(drafts: Sequence[Draft], output: Path | None) -> None:
    """Before the slow work. An earlier copy is not replaced, since the author may have worked on in it."""
    if len(drafts) != 1 or not is_word_file(drafts[0]):
        raise CitelspError("--format docx comments on one Word file; name one, or use --format html")
    if output is None or output.suffix.lower() != ".docx":
        raise CitelspError("--format docx writes a copy; name it, as in -o checked.docx")
    if output.exists() and not is_word_copy(output, drafts[0]):
        raise CitelspError(f"{output}: is a manuscript, or a copy that has been worked on; give --output another name")


def write(report: Report, output: Path) -> None:
    draft = report.files[0].draft
    own = (entry for entry in report.listed if entry.diagnostic.path == draft.path)
    write_copy(draft, [(entry.diagnostic.span, _comment(entry)) for entry in own], output)


def _comment(entry: Entry) -> str:
    lines = [entry.headline]
    if fitting := [candidate for candidate in entry.candidates if candidate.fits]:
        lines += ["References that fit:", *map(_described, fitting[:_MOST_NAMED])]
    elif entry.candidates:
        lines += ["None of your references fits well. The nearest:", _described(entry.candidates[0])]
    return "\n".join(lines)


def _described(candidate: Suggestion) -> str:
    reference = candidate.reference
    authors = " and ".join(reference.authors) if len(reference.authors) < 3 else f"{reference.authors[0]} et al."
    described = ", ".join(filter(None, (f"{authors} {reference.year}".strip(), reference.title))) or candidate.key
    return f"• {described}{' (from your library)' * candidate.external}"
