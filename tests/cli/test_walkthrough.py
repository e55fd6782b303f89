"""docs/walkthrough.md, followed step by step with the shipped model."""

import re
import shutil
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
PAGE = (REPOSITORY / "docs/walkthrough.md").read_text(encoding="utf-8")


def follow(citelsp, step):
    runs = re.findall(r"^\$ citelsp (.*)\n((?:(?![$`]).*\n)*)", step, re.MULTILINE)
    for command, shown in runs:
        outcome = citelsp(*command.split())
        assert re.fullmatch("(?s:.*)".join(map(re.escape, shown.split("...\n"))), outcome.out), outcome.out
    return outcome


def take_a_first_fix(citelsp, draft):
    report = citelsp("check", "--format", "json").json
    for found in (*report["findings"], *report["unfinished"], *report["problems"]):
        lines = draft.read_text().split("\n")
        for edit in sorted(found["fixes"][0]["edits"], key=lambda edit: -edit["column"]):
            line = lines[edit["line"] - 1]
            lines[edit["line"] - 1] = line[: edit["column"] - 1] + edit["text"] + line[edit["end_column"] - 1 :]
        return draft.write_text("\n".join(lines))


def test_the_draft_ends_correctly_cited_and_clean(citelsp, write, tmp_path):
    shutil.copytree(REPOSITORY / "examples/draft", tmp_path, dirs_exist_ok=True)
    draft, (_, seeing, fixing, choosing, submitting) = tmp_path / "draft.tex", PAGE.split("\n## ")
    assert follow(citelsp, seeing).status == follow(citelsp, fixing).status == 1

    rows = re.findall(r"^\| `(.*)` \| `(.*)` \|$", choosing, re.MULTILINE)
    expected = draft.read_text()
    for before, after in rows:
        expected = expected.replace(before, after)
    taken = sum(bool(take_a_first_fix(citelsp, draft)) for _ in range(7))
    assert (taken, draft.read_text()) == (6, expected)

    assert follow(citelsp, submitting).status == 0
