"""`citelsp search`"""

import sys
from argparse import Namespace
from pathlib import Path

from citelsp.cli import console
from citelsp.cli.inputs import open_workspace
from citelsp.cli.progress import ProgressLine
from citelsp.cli.status import Status
from citelsp.review.lookups import Catalogue
from citelsp.review.lookups.adding import entries_at
from citelsp.review.lookups.searching import search

_SHOWN = 10


def run(arguments: Namespace) -> int:
    with Catalogue() as catalogue, ProgressLine() as progress:
        progress("Searching Crossref and arXiv", None)
        entries = entries_at(open_workspace(arguments), Path.cwd())
        results, faults = search(catalogue, " ".join(arguments.words), entries, arguments.sentence)
    for fault in faults:
        console.warning(fault)
    results = results[: arguments.top or (_SHOWN if arguments.format == "text" else None)]
    if arguments.format == "json":
        print(console.json_text({"results": [result.as_json() for result in results], "notices": faults}))
        return Status.DONE
    for result in results:
        known = f"  (in the bibliography as {result.key})" if result.key else ""
        print(console.styled(console.printable(result.reference.title), "bold", sys.stdout))
        print(f"  {console.printable(result.about)}\n  {console.printable(f'{result.identifier}{known}')}\n")
    print("`citelsp add ID` adds one to the bibliography." if results else "Nothing was found.")
    return Status.DONE
