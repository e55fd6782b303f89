import pytest

from tests.review.rules.papers import Paper, entry


def messages(folder, bib, **more):
    draft = Paper(folder, "reference-incomplete", r"Reeds filter water \cite{a}.", bib, **more)
    assert set(draft.underlined) <= {"a"}
    return [one.message for one in draft.found]


@pytest.mark.parametrize(
    ("bib", "lacking"),
    [
        (entry("a", "Reed, A", ""), "year"),
        (entry("a", "", 2001, ""), "title and no author or editor"),
        (entry("a", "Reed, A", 2001, "", "inproceedings", booktitle="Peat"), "title"),
        ("@book{a, author = {Reed, A}, title = {{}}, year = {}}", "title and no year"),
    ],
)
def test_what_the_type_needs(tmp_path, bib, lacking):
    assert messages(tmp_path, bib) == [f"a has no {lacking}."]


@pytest.mark.parametrize(
    "bib",
    [
        entry("a", "", "", "", "misc", note="Personal communication"),
        entry("a", "", "", kind="online", url="https://example.org"),
        entry("a", "", "", kind="book", editor="Reed, A", date="2001-05"),
        entry("a", "Reed, A", "in press"),
        entry("a", "Reed, A", "", kind="inproceedings", crossref="p") + entry("p", "", 2001, kind="proceedings"),
        entry("a", "Reed, A", 2001) + entry("uncited", "", ""),
    ],
)
def test_entries_that_print_well(tmp_path, bib):
    assert messages(tmp_path, bib) == []


def test_csl_entries_too(tmp_path):
    files = {"refs.json": '[{"id": "a", "type": "article-journal", "title": "Reeds", "author": [{"family": "Reed"}]}]'}
    assert messages(tmp_path, "", preamble=r"\addbibresource{refs.json}", files=files) == ["a has no year."]
