"""`citelsp add`"""

from argparse import Namespace
from pathlib import Path

from citelsp.cli import console
from citelsp.cli.inputs import open_workspace
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.identifiers import parse_identifier
from citelsp.review import absolute
from citelsp.review.lookups import Catalogue
from citelsp.review.lookups.adding import Addition, entry_named, fetch, overwriting, shelf_at
from citelsp.wording import shown_path


def run(arguments: Namespace) -> int:
    asked = absolute(arguments.to) if arguments.to else None
    shelf_at(open_workspace(arguments), Path.cwd(), asked)  # so that a wrong choice is told once, before any request
    added = []
    with Catalogue() as catalogue:
        catalogue.expect(filter(None, map(parse_identifier, arguments.identifiers)))
        for written in arguments.identifiers:
            try:
                addition = _add(written, catalogue, arguments, asked)
            except CitelspError as error:
                console.error(str(error))
                continue
            entry, edit, warning = addition
            added.append({"key": entry.key, "title": entry.title, "new": edit is not None})
            if warning:
                console.warning(warning)
            if arguments.format == "text":
                where = f"added to {shown_path(edit.path)}" if edit else "already there"
                print(console.printable(f"{entry.key}  {entry.title} ({where})"))
    if arguments.format == "json":
        print(console.json_text({"added": added}))
    return Status.DONE if len(added) == len(arguments.identifiers) else Status.FAILED


def _add(written: str, catalogue: Catalogue, arguments: Namespace, asked: Path | None) -> Addition:
    """Each is saved at once, so that a failure of the next loses nothing."""
    identifier = parse_identifier(written, bare_pmid=True)
    if identifier is None:
        raise CitelspError(f"{written!r:.200} is not a DOI, an arXiv id or a PubMed id; try `citelsp search`")
    workspace = open_workspace(arguments)
    shelf = shelf_at(workspace, Path.cwd(), asked)
    if known := entry_named(identifier, shelf.entries):
        return Addition(known, None)
    warning = overwriting(shelf, asked=asked is not None)
    work = fetch(catalogue, identifier)
    if (later := workspace.refreshed()) is not workspace:  # the author saved a file meanwhile
        shelf = shelf_at(later, Path.cwd(), asked)
    addition = shelf.addition(work)
    if addition.edit is None:
        return addition
    shelf.save(addition.edit)
    return addition._replace(warning=f"{addition.warning} {warning}".strip())
