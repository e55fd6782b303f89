import json
from pathlib import Path

import pytest

from citelsp.project.bibliography.reading import read_bibliography

ITEM = {
    "id": "bees",
    "type": "article-journal",
    "title": "Foraging in <i>Bombus</i> &amp; kin: 50% {faster}",
    "author": [{"family": "Dijk", "given": "Els", "non-dropping-particle": "van"}, {"literal": "Bee and Wasp Trust"}],
    "issued": {"date-parts": [[2019, 3]]},
    "container-title": "Insect Notes",
    "URL": "https://example.org/a_b}",
}


def read(name, text):
    return read_bibliography(((Path(name), text),))


def test_json():
    (reference,) = read("a.json", json.dumps([ITEM])).references
    assert reference.title == "Foraging in Bombus & kin: 50% {faster}"
    assert reference.authors == ("van Dijk", "Bee and Wasp Trust")
    assert (reference.year, reference.venue) == ("2019", "Insect Notes")


@pytest.mark.parametrize(
    "issued", ["2004-05-01", "\n    - year: 2004", "\n    date-parts: [[2004]]", "{raw: May 2004}"]
)
@pytest.mark.parametrize("head", ["", "---\nreferences:\n"])
def test_yaml(head, issued):
    text = f"{head}- id: 007\n  title: '[Oslo]{{.nocase}} fog'\n  author:\n  - family: No\n  issued: {issued}\n...\n"
    (reference,) = read("a.yaml", text).references
    assert (reference.key, reference.title, reference.authors, reference.year) == ("007", "Oslo fog", ("No",), "2004")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.json",
            '[\n  {"id": "a"},\n  {"id": "x", "title": "open},\n  {\n   "id": "b", "author": [\n    "Li"]}\n]',
        ),
        ("a.yml", "references:\n- id: a\n- id: x\n  title: a: b: [\n- id: b\n  author:\n  - family: Li\n"),
    ],
)
def test_a_broken_item_loses_only_itself(name, text):
    found = read(name, text)
    assert [reference.key for reference in found.references] == ["a", "b"]
    assert [problem.line for problem in found.problems] == [3]


def test_values_of_the_wrong_type_are_passed_over():
    items = [3, None, {"title": "no id"}, {"id": 5, "title": {"a": 1}, "author": "Li, Bo", "issued": [[]], "note": 1}]
    (reference,) = read("a.json", json.dumps(items)).references
    assert (reference.key, reference.title, reference.authors) == ("5", "", ("Li",))


@pytest.mark.parametrize("text", ['{"name": "a package"}', "[" * 100_000, "plain words"], ids=range(3))
def test_what_is_not_csl_is_named_as_such(text):
    found = read("a.json", text)
    assert not found.references
    assert "not a list of CSL items" in found.problems[0].message


def test_manubot_items_are_known_by_their_identifier():
    items = [{"id": "Zx81kQ", "note": "Made by Manubot.\nstandard_id: doi:10.5555/fog"}]
    assert read("a.json", json.dumps(items)).references[0].key == "doi:10.5555/fog"


def test_the_id_is_the_key_as_in_pandoc_but_a_library_lends_the_better_name():
    files = ((Path("a.json"), json.dumps([{"id": "http://zotero.org/users/1/items/A", "citation-key": "fog"}])),)
    assert read_bibliography(files).references[0].key == "http://zotero.org/users/1/items/A"
    assert read_bibliography(files, as_library=True).references[0].key == "fog"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_ris(newline):
    lines = ["TY  - JOUR", "ID  - fog", "AU  - Li, Bo", "TI  - Fog over", " Oslo", "PY  - 2004///", "JO  - Air"]
    lines += ["ER  -", "TY  - BOOK", "AU  - Li, Bo", "AU  - Berg, A.", "T1  - Haze", "PY  - 1999", "ER  - "]
    assert [(r.key, r.title, r.authors, r.year, r.venue) for r in read("a.ris", newline.join(lines)).references] == [
        ("fog", "Fog over Oslo", ("Li",), "2004", "Air"),
        ("Li_Berg_1999", "Haze", ("Li", "Berg"), "1999", ""),
    ]
    assert "no RIS record" in read("a.ris", "plain words").problems[0].message
