"""How much of each real manuscript `citelsp extract` reads, and how cleanly.

    python -m benchmarks.extraction DATA/manuscripts [--misses] [--sample N] [NAME ...]
    python -m benchmarks.extraction DATA/formats

What is written in the source is counted here with a few regular expressions that share nothing with the product.
"""

import argparse
import csv
import html
import json
import random
import re
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

KEYS_TARGET, CLEAN_TARGET, ENTRIES_TARGET = 0.97, 0.99, 0.99

_LATEX_NOT_PROSE = re.compile(
    r"(?<!\\)%[^\n]*|\\iffalse\b.*?\\fi\b|^\\(?:endinput|end\{document\}).*"
    r"|\\begin\{(comment|verbatim|minted|lstlisting|tabular[x*]?|tikzpicture)\}.*?\\end\{\1\}",
    re.DOTALL | re.MULTILINE,
)
_MARKDOWN_NOT_PROSE = re.compile(
    r"\A---\n.*?\n---|<!--.*?-->|^```(?!\{(?:figure|note))[^\n]*\n.*?^```|^(?:%|\||\[@\S+\]:)[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_TYPST_NOT_PROSE = re.compile(r"(?<!:)//[^\n]*|/\*.*?\*/|```.*?```|`[^`]*`|\"[^\"\n]*@[^\"\n]*\"|\\.", re.DOTALL)
_TYPST_KEY = re.compile(r"(?:@|cite\(\s*<)([\w:.-]*\w)")
_TYPST_LABEL = re.compile(r"(?<!cite\()<([\w:.-]+)>")
_WORD_PARAGRAPH = re.compile(r"<w:p[ >].*?</w:p>", re.DOTALL)
_WORK_IN_FIELD = re.compile(r'"title" ?: ?("(?:[^"\\]|\\.)*")')
_TYPED = re.compile(r"[A-Z][\w'-]+(?: et al\.?| and [A-Z]\w+)?,?\s\(?(?:19|20)\d\d[a-z]?(?=[;)])")
_LATEX_CITATION = re.compile(r"\\(?!nocite|setcite)[a-zA-Z]*cite[a-zA-Z]*\*?((?:\s*\[[^\]]*\]|\{[^{}#\\]*\})+)")
_PANDOC_KEY = re.compile(r"(?<=[\s\[;(-])@(?!(?:fig|tbl|sec|eq)[-:])(\w[^\s;,\]]*[\w/])")
_ROLE = re.compile(r"\{cite[\w:]*\}`([^`]*)`")
_ENTRY = re.compile(r"^\s*@\w+\s*[{(]\s*([^\s,]+)\s*,|\"(?:standard_)?id\":\s*\"([^\"]+)\"", re.MULTILINE)
_HAYAGRIVA_ENTRY = re.compile(r"^([\w-]+):\s*$", re.MULTILINE)
_MARKUP = re.compile(
    r"#[a-z]|(?<!\w)@\w|ADDIN|\\|[{}`]|\$(?!\s?\d)|\[@|\]\(|\*\*|<!--|</?\w+>|:::|(?<![\s(])~|~(?!\d)|\^"
)


class Row(NamedTuple):
    sentences: list[dict[str, Any]]
    written: set[str]
    unseen: set[str]
    marked_up: list[str]
    existing: set[str]
    unfound: set[str]
    seconds: float


def keys_written(path: Path) -> set[str]:
    if path.suffix == ".docx":
        return works_in_word(path)
    source = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".ipynb":
        cells = (cell for cell in json.loads(source)["cells"] if cell["cell_type"] == "markdown")
        source = "\n\n".join("".join(cell["source"]) for cell in cells)
    if path.suffix == ".typ":
        lists = list({*_TYPST_KEY.findall(prose := _TYPST_NOT_PROSE.sub("", source))} - {*_TYPST_LABEL.findall(prose)})
    elif path.suffix == ".tex":
        arguments = _LATEX_CITATION.findall(_LATEX_NOT_PROSE.sub("", source))
        lists = [keys for found in arguments for keys in re.findall(r"\{([^{}]*)\}", re.sub(r"\[[^\]]*\]", "", found))]
    else:
        prose = _MARKDOWN_NOT_PROSE.sub("", source)
        lists = _PANDOC_KEY.findall(re.sub(r"`[^`\n]*`", "", prose)) + _ROLE.findall(prose)
    return {key.strip() for keys in lists for key in keys.split(",") if key.strip()}


def works_in_word(path: Path) -> set[str]:
    """The titles in its fields, or without fields its typed citations."""
    paragraphs = _WORD_PARAGRAPH.findall(zipfile.ZipFile(path).read("word/document.xml").decode())

    def within(tag: str) -> str:
        texts = ("".join(re.findall(rf"<w:{tag}(?: [^>]*)?>([^<]*)", paragraph)) for paragraph in paragraphs)
        return html.unescape("\n".join(texts))

    titles = {_letters(json.loads(title)) for title in _WORK_IN_FIELD.findall(within("instrText"))}
    return titles or set(_TYPED.findall(within("t").replace("\u00a0", " ").replace("’", "'")))


def _letters(title: str) -> str:
    return re.sub(r"<[^>]*>|\W", "", title).lower()


def entries_in(folder: Path) -> set[str]:
    files = [path for path in folder.rglob("*") if path.suffix in (".bib", ".json")]
    found = (_ENTRY.findall(path.read_text(encoding="utf-8-sig", errors="replace")) for path in files)
    hayagriva = (key for path in folder.glob("bib*.y*ml") for key in _HAYAGRIVA_ENTRY.findall(path.read_text("utf-8")))
    return {(bibtex or csl).lower() for entries in found for bibtex, csl in entries} | set(map(str.lower, hayagriva))


def measure(folder: Path, roots: str) -> Row:
    paths = [str(path.relative_to(folder)) for pattern in roots.split() for path in sorted(folder.rglob(pattern))]
    command = [str(Path(sys.executable).with_name("citelsp")), "extract", *paths, "--format", "json"]
    started = time.perf_counter()
    result = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
    seconds = time.perf_counter() - started
    sentences = result["sentences"]
    written = {key for path in {sentence["path"] for sentence in sentences} for key in keys_written(folder / path)}
    seen = {key for sentence in sentences for key in sentence["keys"]}
    existing = {key.lower() for key in seen} & entries_in(folder)
    unfound = existing - {reference["key"].lower() for reference in result["references"]}
    seen |= {_letters(reference["title"]) for reference in result["references"] if reference["key"] in seen}
    seen |= {typed for sentence in sentences if sentence["cited"] for typed in _TYPED.findall(sentence["text"])}
    marked_up = [sentence["text"] for sentence in sentences if _MARKUP.search(sentence["text"])]
    return Row(sentences, written, written - seen, marked_up, existing, unfound, seconds)


def _share(missed: int, total: int, target: float) -> str:
    share = 1 - missed / total if total else 1
    return f"{share:.1%} of {total:,}" + (" **missed**" if share < target else "") if total else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manuscripts", type=Path, help="the folder with SOURCES.tsv")
    parser.add_argument("names", nargs="*", help="only these manuscripts")
    parser.add_argument("--misses", action="store_true", help="list what each figure misses")
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="print N sentences of each, to read")
    options = parser.parse_intermixed_args()
    with (options.manuscripts / "SOURCES.tsv").open(encoding="utf-8") as table:
        sources = [
            row for row in csv.DictReader(table, delimiter="\t") if row["name"] in (options.names or row["name"])
        ]
    print("| manuscript | keys seen | sentences free of markup | cited entries found | seconds |")
    print("| --- | --- | --- | --- | --- |")
    for source in sources:
        row = measure(options.manuscripts / source["name"], source["root"])
        keys = _share(len(row.unseen), len(row.written), KEYS_TARGET)
        clean = _share(len(row.marked_up), len(row.sentences), CLEAN_TARGET)
        entries = _share(len(row.unfound), len(row.existing), ENTRIES_TARGET)
        print(f"| {source['name']} | {keys} | {clean} | {entries} | {row.seconds:.1f} |", flush=True)
        if options.misses:
            for miss in (*sorted(row.unseen), *row.marked_up, *sorted(row.unfound)):
                print(f"    missed: {miss}")
        for sentence in random.Random(0).sample(row.sentences, min(options.sample, len(row.sentences))):
            print(f"    {sentence['skipped'] or ('cited' if sentence['cited'] else 'checked')}: {sentence['text']}")


if __name__ == "__main__":
    main()
