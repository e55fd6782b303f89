import re
from pathlib import Path

import yaml

from citelsp.formats.registry import BY_SUFFIX

[HOOK] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())


def test_every_kind_of_manuscript_sets_it_off():
    assert all(re.search(HOOK["files"], f"paper{suffix}") for suffix in (*BY_SUFFIX, ".Rmd"))
    assert not re.search(HOOK["files"], "plot.py")


def test_it_fails_on_a_finding_and_leaves_the_readme_alone(citelsp, write, keyword_model):
    _, *arguments = HOOK["entry"].split()
    assert HOOK["pass_filenames"] is False
    write("README.md", "This folder is all about the moss.")
    write("paper.md", "We then wrote down what we saw.")
    assert citelsp(*arguments).status == 0
    write("paper.md", "The wall is covered with moss.")
    assert citelsp(*arguments).status == 1
