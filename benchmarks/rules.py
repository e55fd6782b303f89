"""What the rules that need no model find in real manuscripts, and what they add to an edit.

    python -m benchmarks.rules DATA/manuscripts DATA/formats [--list]

Whether a finding is real is for a reader to say: `--list` prints them.
"""

import argparse
import csv
import statistics
import time
from collections import Counter
from pathlib import Path

from benchmarks.long_file import MANUSCRIPTS, long_file
from citelsp.project.settings import read_layer
from citelsp.project.workspace import Workspace
from citelsp.prose.sentence import Span
from citelsp.review.check import diagnose
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.draft import Draft, prepare
from citelsp.review.inputs import read_paths
from citelsp.review.rules import RULES

_RULES = [rule for rule in RULES if not rule.needs_model]
_EDITS = 40
# The long file stands in for one of the manuscript's own, so that it has that bibliography.
_HOSTS = {"latex": "raft-phd/main.tex", "markdown": "deep-review/04.study.md"}


def count(folder: Path, listed: bool) -> Counter[str]:
    found: dict[tuple[str, Path, Span], tuple[Draft, Diagnostic]] = {}
    with (folder / "SOURCES.tsv").open(encoding="utf-8") as sources:
        rows = list(csv.DictReader(sources, delimiter="\t"))
    for row in rows:
        top = folder / row["name"]
        roots = [path for pattern in row["root"].split() for path in sorted(top.glob(pattern))]
        workspace = Workspace(folders=(top,), overrides=read_layer({"select": [rule.code for rule in _RULES]}, "rules"))
        for draft in read_paths(workspace, roots).drafts:
            found |= {(one.code, one.path, one.span): (draft, one) for one in diagnose(draft)}
    for draft, one in found.values() if listed else ():
        print(f"{one.path}:{draft.lines(one.path).position(one.offset)}: {one.message} [{one.code}]")
    return Counter(code for code, _, _ in found)


def milliseconds_an_edit(manuscripts: Path, language: str) -> float:
    """The median CPU time of the default rules, after a keystroke in the middle of 300 KB."""
    path, text = manuscripts / _HOSTS[language], long_file(manuscripts, language, 300)
    text += "\\bibliography{local}\n" * (language == "latex")
    workspace, at, times = Workspace(folders=(path.parent,)), text.index(" the ", len(text) // 2), []
    for edit in range(_EDITS):
        workspace = workspace.with_buffer(path, text[:at] + "s" * edit + text[at:])
        draft = prepare(workspace, path)
        _ = draft.notices, draft.style  # an edit needs these without the rules too
        start = time.process_time()
        for rule in _RULES:
            list(rule.check(draft) if rule.on_by_default else ())
        times.append(time.process_time() - start)
    return statistics.median(times) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[MANUSCRIPTS])
    parser.add_argument("--list", action="store_true")
    arguments = parser.parse_args()
    folders = [folder.resolve() for folder in arguments.folders]
    for folder in folders:
        counts = count(folder, arguments.list)
        print(folder.name, *(f"  {rule.code}: {counts[rule.code]}" for rule in _RULES), sep="\n")
    for language in _HOSTS:
        print(f"an edit, {language}, 300 KB: {milliseconds_an_edit(folders[0], language):.1f} ms")


if __name__ == "__main__":
    main()
