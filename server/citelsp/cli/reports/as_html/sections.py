"""The manuscript as it is printed: included files in their places, under the headings' own levels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from citelsp.cli.reports.as_html.cards import Cards, escaped
from citelsp.cli.reports.as_html.marked_prose import excerpts_of, paragraphs_of
from citelsp.cli.reports.report import Entry, FileReport, Report
from citelsp.review.display import headings

_LISTED_DEPTHS = 2
_DEEPEST = 4  # h6


class Title(NamedTuple):
    depth: int  # from 0
    text: str
    is_run_in: bool = False


Block = Title | str


def in_reading_order(report: Report, cards: Cards) -> list[Block]:
    manuscripts: dict[Path, list[FileReport]] = defaultdict(list)
    for file in report.files:
        manuscripts[file.draft.manuscript.root].append(file)
    blocks: list[Block] = []
    is_one_of_several = len(manuscripts) > 1
    for root, files in manuscripts.items():
        own = _manuscript(files, cards, first_depth=is_one_of_several)
        blocks += [Title(0, cards.names.get(root, root.name)), *own] if is_one_of_several and own else own
    elsewhere: dict[Path, list[Entry]] = defaultdict(list)
    for entry in report.entries:
        if entry.diagnostic.path != entry.draft.path:
            elsewhere[entry.diagnostic.path].append(entry)
    for path, entries in elsewhere.items():
        blocks += [Title(0, f"In {cards.names[path]}"), *excerpts_of(entries, cards)]
    return blocks


def contents_of(blocks: Sequence[Block]) -> Iterator[str]:
    for number, block in enumerate(blocks):
        if isinstance(block, Title) and block.depth < _LISTED_DEPTHS and not block.is_run_in:
            link = f'href="#section-{number}" class="depth-{block.depth}"'
            yield f"<a {link}><span>{escaped(block.text)}</span><b></b></a>"


def sections_of(blocks: Sequence[Block]) -> Iterator[str]:
    open_depths: list[int] = []
    for number, block in enumerate(blocks):
        if isinstance(block, str):
            yield block
            continue
        while open_depths and open_depths[-1] >= block.depth:
            open_depths.pop()
            yield "</section>"
        open_depths.append(block.depth)
        tag = f"h{2 + min(block.depth, _DEEPEST)}"
        yield f'<section id="section-{number}"><{tag}>{escaped(block.text)}</{tag}>\n'
    yield "</section>" * len(open_depths)


def _manuscript(files: Sequence[FileReport], cards: Cards, first_depth: int) -> list[Block]:
    titles = {file.path: list(headings(file.draft)) for file in files}
    levels = sorted({heading.level for own in titles.values() for heading in own})
    placed: list[tuple[tuple[int, ...], Block]] = []
    for file in files:
        position = file.draft.manuscript.position(file.draft.path)
        for offset, level, text, is_run_in in titles[file.path]:
            placed.append(((*position, offset), Title(first_depth + levels.index(level), text, is_run_in)))
        placed += [((*position, offset), paragraph) for offset, paragraph in paragraphs_of(file, cards)]
    return [block for _, block in sorted(placed, key=lambda pair: pair[0])]
