"""`citelsp check`"""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import partial

from citelsp.cli import console
from citelsp.cli.commands import check_fixes
from citelsp.cli.inputs import read_inputs
from citelsp.cli.output_file import output_path, write_report
from citelsp.cli.progress import ProgressLine
from citelsp.cli.reports import as_docx
from citelsp.cli.reports.report import Entry, FileReport, Report
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.review.batch import Review, review_all, run_notices
from citelsp.review.check import diagnose
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.draft import Draft
from citelsp.review.fixing import Change, safe_changes
from citelsp.review.inputs import Inputs
from citelsp.review.judging import open_predictor
from citelsp.review.listing import is_in_section, is_named, section_titles
from citelsp.review.silencing import accept, unaccepted
from citelsp.wording import counted, shown_path


def run(arguments: Namespace) -> int:
    is_copy = arguments.format == "docx" and not arguments.diff
    output = output_path(arguments.output, "--output", is_copy) if arguments.output else None
    if arguments.stdin_filename and (arguments.fix or arguments.diff):
        raise CitelspError("--fix and --diff work on files, not on a pipe")
    is_written = not arguments.fix or check_fixes.write(_changes(_read(arguments, quietly=True), arguments))
    inputs = _read(arguments)
    if not inputs.drafts:
        return Status.FAILED
    if arguments.diff:
        check_fixes.show(changes := _changes(inputs, arguments), output)
        return _status(inputs.complete, bool(changes))
    if is_copy:
        as_docx.check_request(inputs.drafts, output)
    with ProgressLine() as progress:
        open_model = partial(open_predictor, progress=progress, cache=not arguments.no_cache)
        reviews = review_all(inputs.drafts, open_model, progress)
        report = _report(reviews, arguments, complete=inputs.complete)
        report.passed_over = [shown_path(path) for path in inputs.passed_over]
        report.rank_references(progress)
    for notice in report.notices:
        console.warning(notice)
    if arguments.accept:
        # What a filter hides has not been mended, so it stays accepted.
        is_all = not (arguments.section or arguments.select or arguments.ignore)
        found = ((one.draft, _in_sections(one.draft, one.diagnostics, arguments.section)) for one in reviews)
        for path, count in accept(found, replace=is_all):
            console.note(f"accepted {counted(count, 'finding')}; commit {path}")

    if is_copy and output:
        as_docx.write(report, output)
        console.note(f"{report.summary} The copy with comments is {output}.")
    else:
        write_report(report, arguments.format, output)
    fails = any(arguments.strict or entry.diagnostic.rule.listed_under != "problems" for entry in report.entries)
    return _status(inputs.complete and is_written, fails)


def _status(complete: bool, found: bool) -> Status:
    return Status.FAILED if not complete else Status.FOUND if found else Status.DONE


def _read(arguments: Namespace, quietly: bool = False) -> Inputs:
    inputs = read_inputs(arguments, arguments.paths, quietly)
    if inputs.drafts:
        _check_sections(inputs.drafts, arguments.section or ())
    return inputs


def _changes(inputs: Inputs, arguments: Namespace) -> list[Change]:
    for draft in inputs.drafts:
        if not draft.format.editable:
            console.note(f"{draft.path} is never changed; --format docx writes a copy with comments")
    asked = ((draft, _in_sections(draft, diagnose(draft), arguments.section)) for draft in inputs.drafts)
    return safe_changes((draft, one) for draft, found in asked for one in found)


def _check_sections(drafts: Sequence[Draft], names: Iterable[str]) -> None:
    """A misspelt name must not pass for a clean section."""
    for name in names:
        headings = {title for draft in drafts for title in section_titles(draft)}
        if not any(is_named(title, name) for title in headings):
            hint = "".join(f"; did you mean {close!r}?" for close in get_close_matches(name, headings, n=1))
            raise CitelspError(f"--section: no heading holds {name!r}{hint}")


def _report(reviews: Sequence[Review], arguments: Namespace, complete: bool) -> Report:
    files = [_file_report(review, arguments) for review in reviews]
    report = Report(_title(reviews), files, arguments.top, notices=run_notices(reviews), complete=complete)
    if arguments.format == "html":
        settings, report.presets = reviews[0].draft.settings, reviews[0].thresholds
        threshold = report.presets.get(settings.sensitivity) if settings.threshold is None else settings.threshold
        report.threshold = threshold if report.presets or threshold == 0 else None
    return report


def _title(reviews: Sequence[Review]) -> str:
    """The one manuscript's name, else that of the first one's project."""
    first = reviews[0].draft.manuscript
    if all(review.draft.manuscript.root == first.root for review in reviews):
        return f"{first.root.parent.name}/{first.root.name}"
    return first.project.folder.name


def _file_report(review: Review, arguments: Namespace) -> FileReport:
    draft = review.draft

    def entries(diagnostics: list[Diagnostic]) -> list[Entry]:
        new = [] if arguments.accept else diagnostics if arguments.show_accepted else unaccepted(draft, diagnostics)
        return [Entry.of(diagnostic, draft) for diagnostic in new]

    asked = _in_sections(draft, review.diagnostics, arguments.section)
    reserve = _in_sections(draft, review.reserve, arguments.section) if arguments.format == "html" else []
    shown, others = entries(asked), len(review.diagnostics) - len(asked)
    return FileReport(shown_path(draft.path), draft, shown, entries(reserve), len(asked) - len(shown), others)


def _in_sections(draft: Draft, diagnostics: list[Diagnostic], names: Sequence[str] | None) -> list[Diagnostic]:
    return [one for one in diagnostics if not names or any(is_in_section(one, draft, name) for name in names)]
