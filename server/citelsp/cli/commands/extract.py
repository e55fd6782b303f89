"""`citelsp extract`: what is taken for prose. It loads no model."""

from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from citelsp.cli import console
from citelsp.cli.console import json_text, printable
from citelsp.cli.inputs import read_inputs
from citelsp.cli.status import Status
from citelsp.review import Position
from citelsp.review.draft import Draft
from citelsp.wording import counted, shown_path


class _Row(NamedTuple):
    path: str
    start: Position
    end: Position
    text: str
    section: str
    cited: bool
    keys: tuple[str, ...]
    skipped: str | None

    def fields(self) -> dict[str, object]:
        _, _, _, *others = self._asdict().items()
        return {"path": self.path, **self.start.fields(), **self.end.fields("end_"), **dict(others)}


def run(arguments: Namespace) -> int:
    inputs = read_inputs(arguments, arguments.paths)
    if not inputs.drafts:
        return Status.FAILED
    for path in inputs.passed_over:
        console.warning(f"{path}: passed over")
    rows = [row for draft in inputs.drafts for row in _rows(draft)]
    entries = dict.fromkeys((reference.key, reference.title) for reference in inputs.references)
    if arguments.format == "json":
        listed = [{"key": key, "title": title} for key, title in entries]
        print(json_text({"sentences": [row.fields() for row in rows], "references": listed}))
    else:
        for row in rows:
            print(printable(f"{row.path}:{row.start}: [{_state(row)}] {row.text}"))
        cited, skipped = sum(row.cited and not row.skipped for row in rows), sum(bool(row.skipped) for row in rows)
        print(
            f"{counted(len(rows), 'sentence')}: {len(rows) - cited - skipped:,} uncited, {cited:,} cited, "
            f"{skipped:,} skipped. {counted(len(entries), 'reference')}."
        )
    return Status.FAILED if inputs.errors else Status.DONE


def _rows(draft: Draft) -> Iterator[_Row]:
    path, lines, dismissed = shown_path(draft.path), draft.lines(draft.path), set(draft.dismissed)
    for index, sentence in enumerate(draft.sentences):
        start, end = lines.position(sentence.start), lines.position(sentence.end)
        skipped = "dismissed" if index in dismissed else sentence.skipped
        yield _Row(path, start, end, sentence.text, sentence.section, sentence.cited, sentence.keys, skipped)


def _state(row: _Row) -> str:
    if row.skipped:
        return f"skipped: {row.skipped}"
    if row.keys:
        return f"cited: {', '.join(row.keys)}"
    return "cited" if row.cited else "uncited"
