"""`citelsp dismissals`: the sentences said to need no citation."""

from argparse import Namespace
from pathlib import Path

from citelsp.cli.console import json_text, printable
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.review import Workspace, absolute
from citelsp.review.silencing import dismissals, undo
from citelsp.wording import counted, shown_path


def run(arguments: Namespace) -> int:
    path = absolute(arguments.path)
    if not path.exists():
        raise CitelspError(f"{path}: no such file or folder")
    project = Workspace(folders=(Path.cwd(),)).project(path)
    entries = undo(project, arguments.undo) if arguments.undo else dismissals(project)
    rows = [(entry.id, shown_path(project.folder / entry.path), entry.excerpt) for entry in entries]
    if arguments.format == "json":
        listed = [dict(zip(("id", "path", "excerpt"), row, strict=True)) for row in rows]
        print(json_text({"undone" if arguments.undo else "dismissals": listed}))
        return Status.DONE
    for row in rows:
        print(printable("  ".join(row)))
    if arguments.undo:
        print(f"{counted(len(rows), 'dismissal')} undone.")
    else:
        hint = " Undo one with `citelsp dismissals --undo ID`." if rows else ""
        print(printable(f"{counted(len(rows), 'dismissal')} in {project.folder}.{hint}"))
    return Status.DONE
