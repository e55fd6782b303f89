"""`citelsp verify`"""

from argparse import Namespace
from collections import Counter
from dataclasses import dataclass, replace

from citelsp.cache_folder import cache_folder
from citelsp.cli import console
from citelsp.cli.inputs import open_workspace, read_inputs
from citelsp.cli.output_file import output_path, write_report
from citelsp.cli.progress import ProgressLine
from citelsp.cli.reports.report import Entry, FileReport, Report
from citelsp.cli.status import Status
from citelsp.review import BIBLIOGRAPHY_SUFFIXES, absolute
from citelsp.review.inputs import Inputs
from citelsp.review.lookups import Catalogue
from citelsp.review.lookups.verifying import RULES, UNVERIFIED, all_in, cited_in, verify, without_prose
from citelsp.wording import counted, shown_path


@dataclass(slots=True)
class _Report(Report):
    looked_up: int = 0
    left: int = 0

    @property
    def summary(self) -> str:
        counts = Counter(entry.diagnostic.rule for entry in self.entries)
        found = ", ".join(counted(counts[rule], rule.noun) for rule in RULES if counts[rule])
        done = f"{counted(self.looked_up, 'reference')} looked up"
        told = f"{done}: {found or 'no problems'}." if self.looked_up or found else f"{done}."
        return f"{told} {self.left:,} could not be looked up; run it again to go on." if self.left else told


def run(arguments: Namespace) -> int:
    output = output_path(arguments.output, "--output") if arguments.output else None
    bibliographies = [path for path in arguments.paths if absolute(path).suffix.lower() in BIBLIOGRAPHY_SUFFIXES]
    inputs = read_inputs(arguments, [path for path in arguments.paths if path not in bibliographies])
    drafts, wanted = list(inputs.drafts), [one for draft in inputs.drafts for one in cited_in(draft)]
    for path in bibliographies:
        draft, listed = all_in(open_workspace(arguments), absolute(path))
        for warning in Inputs([draft], []).warnings:
            console.warning(warning)
        drafts.append(draft)
        wanted += listed
    if not drafts:
        return Status.FAILED
    with Catalogue(None if arguments.no_cache else cache_folder()) as catalogue, ProgressLine() as progress:
        found, looked_up, left, faults = verify(wanted, catalogue, progress)
    for fault in faults:
        console.error(fault)
    first = without_prose(drafts[0])
    entries = [replace(Entry.of(diagnostic, draft), draft=first) for draft, diagnostic in found]
    complete = not (inputs.errors or faults)
    path = first.manuscript.root if inputs.drafts else absolute(bibliographies[0])
    files, title = [FileReport(shown_path(path), first, entries, [], 0)], f"References of {path.name}"
    report = _Report(title, files, notices=faults, complete=complete, rules=RULES, looked_up=looked_up, left=left)
    write_report(report, arguments.format, output)
    is_faulty = any(diagnostic.rule is not UNVERIFIED for _, diagnostic in found)
    return Status.FAILED if not complete else Status.FOUND if is_faulty else Status.DONE
