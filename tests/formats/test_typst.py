"""Each example is some Typst and the sentences that it should give, with their keys after a bar."""

import pytest

from citelsp.formats.typst import TYPST, reader
from citelsp.project.bibliography.reading import bibliography
from citelsp.review.draft import prepare
from tests.project.layouts import lay_out, names, notices, prose, selected

SILT = "Rivers carry silt."


def read(source):
    return [f"{s.text}|{','.join(s.keys)}" if s.cited else s.text for s in TYPST.parse(source).sentences]


@pytest.mark.parametrize(
    ("citation", "keys"),
    [
        ("@a", "a"),
        ("@a[p. 7] @b:2-x", "a,b:2-x"),
        ("#cite(<a>, supplement: [p. 7])", "a"),
        ('#cite(label("10.5/a"))', "10.5/a"),
        ('#cite("a", "b")', "a,b"),
        ("#citep(<a>, <b>)", "a,b"),
        ("#ref(<a>)", "a"),
        ("#[@a]", "a"),
        ("#footnote[As @a shows.]", ""),
        ("#super[3,4]", ""),
    ],
)
def test_citations(citation, keys):
    assert read(f"Rivers carry silt {citation}.")[0] == f"{SILT}|{keys}"


@pytest.mark.parametrize(
    ("definition", "words"),
    [
        ("#let see(key) = [(#cite(key))]", "Rivers, says Ann, carry silt."),
        ('#let see(key) = cite(key, form: "prose")', "Rivers, says Ann Author, carry silt."),
        ('#let see = cite.with(form: "prose")', "Rivers, says Ann Author, carry silt."),
        ('#let inner = k => cite(k, form: "year")\n#let see(k) = inner(k)', "Rivers, says Ann Author, carry silt."),
    ],
)
def test_the_authors_own_wrappers(definition, words):
    assert read(f"{definition}\nRivers, says Ann #see(<a>), carry silt.") == [f"{words}|a"]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("@map", "Section 1"),
        ("@fig-1", "Figure 1"),
        ("Table~@map", "Table 1"),
        ("#citefig(<map>)", "Section 1"),
        ("@dem and @dem:pl", "DEM and DEM"),
        ("*very _fine_* snake_case", "very fine snake_case"),
        ("$x_1$ or $plus.minus 5$", "X or ±5"),
        ("$ a = b $ <eq>", "X"),
        ('("_so_" called) "mud"', "(“so” called) “mud”"),
        ("`numpy` or `a @b`", "numpy or X"),
        ('#link("https://a.b")[a gauge] or https://a.b/c_d//e', "a gauge or URL"),
        (r"ann\@a.org, \$5 \u{3b1} -- 3 @ 20", "ann@a.org, $5 α – 3 @ 20"),
        ('#text(red, size: 8pt)[red] #smallcaps("Mud") H#sub[2]O', "red Mud H2O"),
        ('#ours and #qty(3, "m") and #data.at(0)', "Silt Net and 3 m and X"),
        ("/* a /* b */ @c */ mud // @d\n", "mud"),
        ("#todo[Shorten this.]#strike[not] mud#sym.dash.en;sand", "mud–sand"),
        ("#if true [mud] else [sand] [sic]", "mud [sic]"),
    ],
)
def test_words(written, words):
    definitions = '#let ours = [_Silt_ Net]\n#let terms = ((key: "dem", short: "DEM"),)\n#figure([]) <map>\n\n'
    assert read(f"{definitions}We saw {written} in it.") == [f"We saw {words} in it."]


@pytest.mark.parametrize(
    "source",
    [
        "#set page(header: [The header says this.])",
        "#show heading: it => [A heading looks like this. #it]",
        "#let note(body) = {\n  [Templates say the same thing.]\n\n  body\n}",
        "```py\nprint('Code says this.')\n\n@decorator\n```",
        "$\n  a = b\n\n  c\n$",
        "#table(columns: 2, [A cell says this.], [So does this one.])",
        "#if false [\n  An old draft said this.\n\n  And this too.\n]",
        "= A heading says this",
        "#chapter([A title says this], short: [A title])",
        "#align(center)[A name and an address stand here]",
        "#heading(level: 2)[A heading says this]",
        '#import "@preview/a:0.1.0": b, c\n#show: b.with(title: [A title says this.], authors: ("a@b.org",))',
    ],
)
def test_what_is_not_prose(source):
    assert read(f"{source}\n\n{SILT}") == [SILT]


def test_prose_in_content_blocks():
    source = f"""#show: paper.with(abstract: [The abstract says this.])
= Rivers
- The first item
  goes on here
+ The second item
Then the text goes on.
#figure(table([A cell cites @a]), caption: [The caption says this.])
#figure(image("a.png"), caption: "No fix fits in a string.")
#theorem("Name")[The theorem says this.]
#proof[The proof says this.]
#quote(block: true, attribution: <b>)[The source says this.]
// citelsp: ignore-next
{SILT}"""
    document = TYPST.parse(source)
    assert [(s.text, s.wording.kind, s.skipped, s.cited) for s in document.sentences] == [
        ("The abstract says this.", "body", "abstract", False),
        ("The first item goes on here", "item", None, False),
        ("The second item", "item", None, False),
        ("Then the text goes on.", "body", None, False),
        ("The caption says this.", "caption", None, False),
        ("No fix fits in a string.", "caption", "raw code", False),
        ("The theorem says this.", "body", None, False),
        ("The proof says this.", "body", "proof", False),
        ("The source says this.", "body", None, True),
        (SILT, "body", "switched off", False),
    ]
    assert [citation.keys for citation in document.citations] == [("a",), ("b",)]
    assert len(document.quotations) == 1


@pytest.mark.parametrize(
    "typed", ["#cite(<a", "#footnote[a", "$x", "`a", "```", "*a", '#f("a', "#{", "#let a = (", "]"]
)
def test_what_is_half_typed_spoils_its_own_paragraph_only(typed):
    assert read(f"We saw {typed}\n\n{SILT} Then 1) $y$ fell.\n\n{SILT}")[-3:] == [SILT, "Then 1) X fell.", SILT]


@pytest.mark.parametrize("citation", ["@", "@TODO", "#cite()", "#cite(<>)"])
def test_unfinished_citations(citation):
    assert [one.unfinished for one in TYPST.parse(f"Rivers carry silt {citation}.").citations] == [True]


def test_a_keystroke_in_a_templates_long_body_reads_one_paragraph(monkeypatch):
    body = "".join(f"Paragraph {number} says that rivers carry silt.\n\n" for number in range(200))
    source, lengths = f"#thesis(title: [T])[\n#abstract[\n{body}]\n{SILT}\n]\n", []
    assert [sentence.skipped for sentence in TYPST.parse(source).sentences] == ["abstract"] * 200 + [None]
    read_block = reader.read_block
    monkeypatch.setattr(reader, "read_block", lambda *given: lengths.append(block := read_block(*given)) or block)
    TYPST.parse(source.replace("Paragraph 150", "Typed 150"))
    assert 0 < sum(block.length for block in lengths) < 200


@pytest.mark.parametrize(
    ("typed", "key"),
    [("a @re|ed.", "reed"), ("a @|", ""), ("#parencite(<re|>)", "re"), ("// @a|", None), ("`@a|", None), ("<a|", None)],
)
def test_where_a_key_goes(typed, key):
    span = TYPST.key_at(source := typed.replace("|", ""), typed.index("|"))
    assert (span and source[slice(*span)]) == key


HAYAGRIVA = """# kept by hand
fig-2020:
  type: article
  title: {value: "{DNA} in Figs", short: Figs}
  author: ["van Reed, Ann", {name: Lund, given-name: Bo}, Cy de Vries]
  date: 2020-05
  serial-number: {doi: 10.5555/fig}
  parent:
    - {type: proceedings, title: Fruit}
"""


def test_a_citation_in_any_argument_counts():
    assert read("Rivers carry silt #see[@a][and more].") == ["Rivers carry silt and more.|"]


def test_a_chapter_knows_its_root_its_labels_and_its_bibliography(tmp_path):
    files = {
        "main.typ": '#import "lib.typ": *\n#show: paper.with(bib: "data/works.yml", people: yaml("people.yml"))\n'
        '#let parts = ("a", "b")\n#for name in parts { include "parts/" + name + ".typ" }\n// #include "old.typ"',
        "lib.typ": "#let see(key) = cite(key)",
        "parts/a.typ": "Figs hold DNA @fig-2020. It is shown in @map. Figs are fruit #see(<x>).",
        "parts/b.typ": '#figure([]) <map>\n#for n in ("c",) { include "/parts/" + n + ".typ" }\n#include "gone.typ"',
        "parts/c.typ": SILT,
        "old.typ": "This is not included.",
        "data/works.yml": HAYAGRIVA,
    }
    workspace = lay_out(tmp_path, files)
    draft = prepare(workspace, tmp_path / "parts/a.typ")
    assert [sentence.keys for sentence in draft.sentences] == [("fig-2020",), (), ("x",)]
    assert names(tmp_path, draft.manuscript.bibliography_paths) == ["data/works.yml"]
    whole = selected(workspace, tmp_path / "main.typ")
    assert prose(whole)[-1] == SILT
    assert [notice.message for notice in notices(whole)] == ["The included file gone.typ was not found."]


def test_the_csl_json_that_pandoc_names_is_read_and_other_data_is_not(tmp_path):
    files = {
        "a.typ": '#let rows = json("rows.json")\n#bibliography(("works.json"))',
        "rows.json": "[]",
        "works.json": "[]",
    }
    manuscript = lay_out(tmp_path, files).manuscript(tmp_path / "a.typ")
    assert names(tmp_path, manuscript.bibliography_paths) == ["works.json"]


@pytest.mark.parametrize(("more", "faults"), [("", []), ("bad:\n  title: [\n", [10])])
def test_hayagriva(tmp_path, more, faults):
    workspace = lay_out(tmp_path, {"a.typ": SILT, "refs.yaml": HAYAGRIVA + more})
    (entry,), problems = (found := bibliography(workspace.manuscript(tmp_path / "a.typ"))).references, found.problems
    assert (entry.key, entry.title, entry.year, entry.venue) == ("fig-2020", "DNA in Figs", "2020", "Fruit")
    assert (entry.authors, entry.doi, entry.kind) == (("van Reed", "Lund", "de Vries"), "10.5555/fig", "inproceedings")
    assert [problem.line for problem in problems] == faults
