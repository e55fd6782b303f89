import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from citelsp.errors import CitelspError
from citelsp.formats.bib_reader import BibReader
from citelsp.project.bibliography import csl
from citelsp.project.bibliography.reading import read_bibliography
from citelsp.project.bibliography.writing import tex
from citelsp.project.bibliography.writing.insertion import insertion
from citelsp.project.bibliography.writing.keys import new_key
from citelsp.record import rich_text
from citelsp.reference import Reference

ITEM = {"id": "new", "type": "article-journal", "title": "On fog", "container-title": "Air", "issued": "2020-03"}
(NEW,) = csl.from_items([ITEM], Path())
BIBTEX = BibReader(dialect="bibtex")
UNKNOWN = BibReader()


def added(name, text, reference=NEW, reader=UNKNOWN):
    offset, new = insertion(Path(name), text, reference, reader)
    return text[:offset] + new + text[offset:]


def entries(name, text):
    return read_bibliography(((Path(name), text),)).references


@pytest.mark.parametrize(
    "layout",
    [
        "@article{KEY,\n  title={TITLE},\n  journal={Air},\n  year={2020}\n}\n",
        "@Article{KEY,\n\tYear = 2020,\n\tTitle = {TITLE},\n\tJournal = {Air}}\n",
        '@ARTICLE{KEY,\n    title   = "TITLE",\n    journal = "Air",\n    year    = "2020",\n}\n',
        "@ARTICLE{KEY,\n        title = {TITLE},\n      journal = {Air},\n         year = 2020\n}\n",
        "@article{KEY, title={TITLE}, journal={Air}, year={2020}}\n",
        "@article{KEY,\n  title = {TITLE},\n  date = {2020-03},\n  journaltitle = {Air},\n}\n",
    ],
)
@pytest.mark.parametrize("gap", ["\n", ""])
def test_an_entry_looks_like_its_neighbours(layout, gap):
    a, b, new = (layout.replace("KEY", key).replace("TITLE", "On fog") for key in ("a", "b", "new"))
    assert added("r.bib", a + gap + b) == a + gap + b + gap + new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("weber1998", "muller2020"),
        ("Weber1998b", "Muller2020"),
        ("weber1998northern", "muller2020deep"),
        ("weber1998coastbook", "muller2020deep"),
        ("weber_northern_1998", "muller_deep_2020"),
        ("weberNorthernCoastRevisited1998", "mullerDeepFogBanks2020"),
        ("Weber:98", "Muller:20"),
        ("WeberLund1998", "MullerEtAl2020"),
        ("thatbook", "muller2020"),
    ],
)
def test_a_key_follows_the_others(old, new):
    neighbour = Reference(old, "The northern coast revisited", ("Weber", "Lund"), "1998")
    assert new_key(Reference("", "On deep fog banks", ("Müller", "Li", "Ito"), "2020"), [neighbour], ()) == new


@pytest.mark.parametrize(
    ("title", "written"),
    [
        ("The mRNA of <i>E. coli</i> in Norway: A survey", r"The {mRNA} of \textit{{E. coli}} in {Norway}: A survey"),
        ("Bayesian Methods for Norway", "{Bayesian Methods for Norway}"),
        ("<jats:p>R&amp;amp;D, 5% of List<T></jats:p>", r"{R\&D}, 5\% of {List\textless{}T\textgreater{}}"),
        ("an <i>open \\input{x} tag", r"an \textit{open \textbackslash{}input\{x\} tag}"),
        ("β-decay\x1b of CO<sub>2</sub>", r"$\beta$-decay of {CO\textsubscript{2}}"),
    ],
)
def test_a_title_keeps_its_capitals_and_stays_text(title, written):
    assert tex.value(rich_text(title), BIBTEX, keep_capitals=True) == written


OLD = {"id": "old", "title": "On rain"}


@pytest.mark.parametrize("options", [{"indent": 2}, {"indent": "\t"}, {}, {"separators": (",", ":")}])
@pytest.mark.parametrize("holder", [list, lambda items: {"references": items, "more": [1]}])
def test_json_is_as_if_it_had_been_written_whole(options, holder):
    item = {"id": "new", "type": "article-journal", "title": "On fog", "container-title": "Air"}
    item["issued"] = {"date-parts": [[2020, 3]]}
    assert added("r.json", json.dumps(holder([OLD]), **options)) == json.dumps(holder([OLD, item]), **options)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "references: []\n",
        "references:\n",
        "- id: old\n  title: On rain",
        "---\nreferences:\n  - id: old\n    title: >\n      On rain\n\n# Settings\nlang: en\n...\n",
        "references:\r\n- id: old\r\n  issued:\r\n    - year: 2001 # checked\r\n---\r\n",
        "- {id: old, note: &n text}\n- id: older\n  note: *n\n",
        "[{id: old}]",
    ],
)
def test_yaml_of_any_shape_gains_the_item_and_keeps_the_rest(text):
    after = entries("r.yaml", added("r.yaml", text))
    assert after[:-1] == entries("r.yaml", text)
    assert (after[-1].key, after[-1].title, after[-1].year) == ("new", "On fog", "2020")


def test_hayagriva():
    text = "old:\n    type: book\n    title: On rain\n"
    after = added("r.yml", text, replace(NEW, item=ITEM | {"title": "Fog at $5", "DOI": "10.5555/a", "volume": "3"}))
    assert after.startswith(text + "new:\n    type: article\n")
    assert yaml.safe_load(after)["new"] == {
        "type": "article",
        "title": r"Fog at \$5",
        "date": "2020-03",
        "serial-number": {"doi": "10.5555/a"},
        "parent": {"type": "periodical", "title": "Air", "volume": 3},
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [("r.bib", "@misc{a, title={x}"), ("r.json", '[{"id": "a"},'), ("r.yaml", "a: [1"), ("r.yml", "a: 1")],
)
def test_a_broken_file_is_left_alone(name, text):
    with pytest.raises(CitelspError, match=f"Nothing can be added to {name}"):
        added(name, text)


LIBRARY = r"""
@online{web, title={Tide tables}, date={2021-06-02}, url={https://example.org/t}}
@article{art, title={Fog}, subtitle={a {UK} study}, journaltitle={Air}, date={2019}, author={van Dam, Jr, J{\"o}rg}}
@inproceedings{talk, title={Mist}, crossref={volume}}
@proceedings{volume, title={Weather 9}, crossref={series}}
@mvproceedings{series, date={2018}, location={Oslo}, publisher={Sky}}
@thesis{thesis, type={mathesis}, institution={Bergen}, year={2001}}
"""


def test_a_librarys_biblatex_is_converted_for_bibtex_and_only_for_that():
    web, art, talk, _, _, thesis = entries("all.bib", LIBRARY)
    copies = [" ".join(added("r.bib", "", entry, BIBTEX).split()) for entry in (web, art, talk, thesis)]
    assert copies == [
        "@misc{web, title = {Tide tables}, year = {2021}, month = jun, "
        r"howpublished = {\url{https://example.org/t}}, }",
        r"@article{art, title = {Fog: a {UK} study}, journal = {Air}, year = {2019}, "
        r"author = {van Dam, Jr, J{\"o}rg}, }",
        "@inproceedings{talk, title = {Mist}, booktitle = {Weather 9}, year = {2018}, address = {Oslo}, "
        "publisher = {Sky}, }",
        "@mastersthesis{thesis, school = {Bergen}, year = {2001}, }",
    ]
    assert added("r.bib", "", art, BibReader(dialect="biblatex")) == art.raw + "\n"
    (item,) = json.loads(added("r.json", "[]", art))
    assert (item["container-title"], item["author"]) == (
        "Air",
        [{"family": "van Dam", "given": "Jörg", "suffix": "Jr"}],
    )
