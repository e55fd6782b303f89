"""`citelsp dismissals`: the findings that the author has said no to."""

from argparse import Namespace
from pathlib import Path

from citelsp.cli.console import json_text, printable
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.review import Workspace, absolute
from citelsp.review.inputs import read_paths
from citelsp.review.silencing import dismiss_by_id, dismissals, undo
from citelsp.wording import counted, shown_path


def run(arguments: Namespace) -> int:
    path = absolute(arguments.path)
    if not path.exists():
        raise CitelspError(f"{path}: no such file or folder")
    workspace = Workspace(folders=(Path.cwd(),))
    project = workspace.project(path)
    if arguments.add:
        entries = dismiss_by_id(read_paths(workspace, [path, project.folder]).drafts, arguments.add)
    else:
        entries = [(project, one) for one in (undo(project, arguments.undo) if arguments.undo else dismissals(project))]
    rows = [(entry.id, shown_path(home.folder / entry.path), entry.excerpt) for home, entry in entries]
    change = "added" if arguments.add else "undone" if arguments.undo else None
    if arguments.format == "json":
        listed = [dict(zip(("id", "path", "excerpt"), row, strict=True)) for row in rows]
        print(json_text({change or "dismissals": listed}))
        return Status.DONE
    for row in rows:
        print(printable("  ".join(row)))
    if change:
        print(f"{counted(len(rows), 'dismissal')} {change}.")
    else:
        hint = " Undo one with `citelsp dismissals --undo ID`." if rows else ""
        print(printable(f"{counted(len(rows), 'dismissal')} in {project.folder}.{hint}"))
    return Status.DONE
