import pytest

from tests.review.rules.papers import Paper

LONG = "The river is slow and wide. It takes the colour of all the peat that it has passed."


def underlined(folder, body, name="a.tex"):
    return Paper(folder, "quotation-unsourced", body, "", name).underlined


@pytest.mark.parametrize(
    ("name", "body", "quoted"),
    [
        (
            "a.tex",
            "She wrote this:\n\\begin{quote}\nReeds bend.\n\nOaks break.\n\\end{quote}",
            "Reeds bend.\n\nOaks break.",
        ),
        ("a.tex", f"She wrote that ``{LONG}'' So it is.", f"``{LONG}''"),
        ("a.md", "She wrote this:\n\n> Reeds bend, oaks break.\n\nSo it is.", "Reeds bend, oaks break."),
        ("a.md", f'She wrote: "{LONG}"', f'"{LONG}"'),
    ],
)
def test_quotations_without_a_citation(tmp_path, name, body, quoted):
    assert underlined(tmp_path, body, name) == [quoted]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.tex", "\\citet{a} wrote this:\n\\begin{quote}\nReeds bend, oaks break.\n\\end{quote}"),
        ("a.tex", f"She wrote that ``{LONG}''~\\cite{{a}}. It is ``a short one'' too."),
        ("a.tex", f"She wrote that \\blockcquote{{a}}{{{LONG}}}"),
        ("a.md", "She wrote this:\n\n> Reeds bend, oaks break.\n\nSo it is (Reed 2001)."),
        ("a.md", "> [!NOTE]\n> Reeds bend, oaks break."),
    ],
)
def test_quotations_with_a_source_and_what_is_none(tmp_path, name, body):
    assert underlined(tmp_path, body, name) == []
