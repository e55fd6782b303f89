"""`citelsp check --fix` and `--diff`"""

import difflib
import io
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from citelsp.cli import console
from citelsp.errors import CitelspError
from citelsp.review.fixing import Change
from citelsp.wording import counted, shown_path

# `patch` needs these as they are: tabs, form feeds, the line's end, and bytes that are not UTF-8.
_BETWEEN_HARMLESS = re.compile(r"(?:[^\t\f\r\n\udca0-\udcff]|\r(?!\n))+")


def write(changes: Sequence[Change]) -> bool:
    """Whether all could be written. A file that cannot be does not stop the others."""
    written = 0
    for change in changes:
        try:
            change.write()
        except CitelspError as error:
            console.error(str(error))
        else:
            console.note(f"made {counted(len(change.edits), 'edit')} in {change.path}")
            written += 1
    if not changes:
        console.note("nothing can be fixed without judgement")
    return written == len(changes)


def show(changes: Sequence[Change], output: Path | None) -> None:
    """As a unified diff, for `patch -p1` or `git apply`."""
    diff = "".join(line for change in changes for line in _diff_lines(change))
    if output:
        output.write_bytes(diff.encode(errors="surrogateescape"))
        return
    shown = _BETWEEN_HARMLESS.sub(lambda run: console.printable(run[0]), diff)
    if shown != diff:
        console.warning("control characters are spelled out in this diff; write it with --output to apply it")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")
    sys.stdout.write(shown)


def _diff_lines(change: Change) -> Iterator[str]:
    before, after = (io.StringIO(text, newline="\n").readlines() for text in change.texts())
    name = console.without_controls(Path(shown_path(change.path)).as_posix().lstrip("/"))
    name += "\t" * (" " in name)  # which tells `patch` where the name ends
    for line in difflib.unified_diff(before, after, f"a/{name}", f"b/{name}"):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
