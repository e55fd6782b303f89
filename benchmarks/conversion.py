"""Whether one paper gives the same findings once pandoc has converted it into LaTeX, Typst and Word.

    python -m benchmarks.conversion DATA/manuscripts/heiss-mackerel/manuscript.qmd BIBLIOGRAPHY [--differences]

Two findings are the same if they follow the same word, in sentences that start and end with the same words.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
from itertools import combinations
from pathlib import Path

from citelsp.review import Workspace
from citelsp.review.batch import review_all
from citelsp.review.display import index_in_text
from citelsp.review.inputs import read_paths
from citelsp.review.judging import open_predictor

TARGET = 0.9
# Word gets its citations as text, as an author who types them would have them.
_FLAGS = {"tex": ["--natbib"], "typ": [], "docx": ["--citeproc"]}
_WORD = re.compile(r"[^\W_]+")
# Only Quarto or LaTeX would know what to make of these.
_CROSS_REFERENCE = re.compile(r"@(?:fig|tbl|sec|eq)[-:][\w-]+|\\(?:auto|[cC])?ref\{[^{}]*\}|\{#eq-[\w-]+\}")
# In place of an image that it cannot find, pandoc writes the caption a second time.
_IMAGE = re.compile(r"(?<=\]\()[^()\s]+\.(?:png|jpe?g|pdf|svg)(?=\))")
_PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
_CHUNK = re.compile(r"^```+ ?\{.*?^```+$", re.DOTALL | re.MULTILINE)


def convert(paper: Path, bibliography: Path, folder: Path) -> None:
    shutil.copy(bibliography, folder / bibliography.name)
    body = re.sub(r"\A---\n.*?\n---\n", "", _CHUNK.sub("", paper.read_text(encoding="utf-8")), flags=re.DOTALL)
    body = _CROSS_REFERENCE.sub(lambda found: "Figure 1" * (found[0][0] != "{"), body)
    body = _IMAGE.sub("picture.svg", body)
    (folder / "picture.svg").write_text(_PICTURE)
    for suffix, flags in _FLAGS.items():
        command = ["pandoc", "-s", "-f", "markdown", "--bibliography", bibliography.name, "-o", f"paper.{suffix}"]
        subprocess.run([*command, "--quiet", *flags], input=body.encode(), cwd=folder, check=True)


def findings_in(folder: Path) -> dict[str, dict[tuple[str, ...], str]]:
    drafts = read_paths(Workspace(folders=(folder,)), [folder / f"paper.{suffix}" for suffix in _FLAGS]).drafts
    found: dict[str, dict[tuple[str, ...], str]] = {draft.path.name: {} for draft in drafts}
    for review in review_all(drafts, open_predictor):
        for finding in (one for one in review.diagnostics if one.code == "citation-needed"):
            text = finding.sentence.text
            words, before = _WORD.findall(text), _WORD.findall(text[: index_in_text(finding.sentence, finding.offset)])
            found[review.draft.path.name][(*words[:3], *words[-2:], *before[-1:])] = text
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paper", type=Path, help="in Pandoc's Markdown")
    parser.add_argument("bibliography", type=Path)
    parser.add_argument("--differences", action="store_true", help="list the findings that only one of two has")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        convert(options.paper, options.bibliography, Path(name))
        found = findings_in(Path(name))
    print("| files | findings | in both, of those in either |\n| --- | --- | --- |")
    for (one, ones), (other, others) in combinations(found.items(), 2):
        share = len(ones.keys() & others.keys()) / len(ones.keys() | others.keys())
        print(f"| {one}, {other} | {len(ones)}, {len(others)} | {share:.0%}{' **missed**' * (share < TARGET)} |")
        for finding in sorted(ones.keys() ^ others.keys()) if options.differences else ():
            print(f"    {one if finding in ones else other}, after {finding[-1]}: {(ones | others)[finding]}")


if __name__ == "__main__":
    main()
