"""`citelsp check`"""

import io
import sys
from argparse import Namespace
from importlib import import_module

from citelsp.cli import console
from citelsp.cli.output_file import output_path
from citelsp.cli.replay import Outcome, Replay
from citelsp.cli.status import Status
from citelsp.cli.watched_disk import WatchedDisk


class _Rendering(io.StringIO):
    """Collects a report as it would be written to its destination."""

    encoding = "utf-8"
    is_terminal = False

    def isatty(self) -> bool:
        return self.is_terminal


def run(arguments: Namespace) -> int:
    output = output_path(arguments.output, "--output") if arguments.output else None
    rendering, disk = _Rendering(), WatchedDisk()
    if not output:
        rendering.encoding, rendering.is_terminal = sys.stdout.encoding or "utf-8", sys.stdout.isatty()
    replay = None
    if not arguments.no_cache and not arguments.accept:
        replay = Replay(arguments, rendering.encoding, rendering.is_terminal)

    outcome = replay.find(disk) if replay else None
    if outcome:
        for warning in outcome.warnings:
            console.warning(warning)
    else:
        outcome = _check_afresh(arguments, disk, rendering)
        if not outcome:
            return Status.FAILED
        if replay and outcome.status != Status.FAILED:
            replay.keep(outcome, disk)

    if output:
        output.write_text(outcome.report, encoding="utf-8", newline="\n")
        console.note(f"{outcome.summary} The report is in {output}.")
    else:
        sys.stdout.write(outcome.report)
    return outcome.status


def _check_afresh(arguments: Namespace, disk: WatchedDisk, rendering: _Rendering) -> Outcome | None:
    from citelsp.cli.checking import check  # a replay takes less time than this import

    with console.noting_warnings() as warnings:
        report = check(arguments, disk)
    if report is None:
        return None
    import_module(f"citelsp.cli.reports.as_{arguments.format}").write(report, rendering)
    status = Status.FAILED if not report.complete else Status.FOUND if report.entries else Status.DONE
    return Outcome(status, rendering.getvalue(), report.summary, warnings)
