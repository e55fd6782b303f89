"""Each example is some Markdown and the sentences that it should give, with their keys after a bar."""

import pytest

from citelsp.formats.markdown import MARKDOWN

SILT = "Rivers carry silt."


def read(source):
    return [f"{s.text}|{','.join(s.keys)}" if s.cited else s.text for s in MARKDOWN.parse(source).sentences]


@pytest.mark.parametrize(
    ("citation", "keys"),
    [
        ("[@a]", "a"),
        ("[see @a, pp. 3-4;\nalso -@b]", "a,b"),
        ("[@doi:10.5/a.b; @https://a.org/b?c=d; @{x.}]", "doi:10.5/a.b,https://a.org/b?c=d,x."),
        ("[@a; @fig-b]", "a"),
        ("{cite:p}`a, b`", "a,b"),
        ("{cite}`{see}a{p. 3}`", "a"),
        ("\\citep[p.~3]{a}", "a"),
        ("`\\cite{a}`{=latex}", "a"),
        ("[](doi:10.5/a)", ""),
    ],
)
def test_citations(citation, keys):
    assert read(f"Rivers carry silt {citation}.") == [f"{SILT}|{keys}"]


@pytest.mark.parametrize("citation", ["[@]", "{cite:p}``", "[@TODO]", "[@a; @]"])
def test_unfinished_citations(citation):
    (sentence,) = MARKDOWN.parse(f"Rivers carry silt {citation}.").sentences
    assert sentence.text == SILT
    assert [citation.unfinished for citation in sentence.citations] == [True]


@pytest.mark.parametrize("citation", ["[12]", "\\[12\\]", "[3][4]", "(Okoro et al., 2020)", "^3,4^", "<sup>3</sup>"])
def test_citations_typed_by_hand(citation):
    space = " " if citation[0] not in "^<" else ""
    assert [sentence.cited for sentence in MARKDOWN.parse(f"Rivers carry silt{space}{citation}.").sentences] == [True]


def test_a_narrative_citation_takes_its_locator():
    assert read("As @a [p. 3] says, rivers carry silt.") == ["As Author says, rivers carry silt.|a"]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("mail to a.b@c.org or [@ann](https://a.org/@ann)", "mail to a.b@c.org or @ann"),
        ("<https://a.org/@b> or https://a.org/_@b", "URL or URL"),
        ("@fig-a, [@sec-b], {@tbl:c}, Fig. @fig:d, \\@ref(e)", "Figure 1, Section 1, Table 1, Fig. 1, 1"),
        ("{numref}`fig-a`, [](#b), {term}`wet mud`, {math}`x^2`", "Figure 1, Section 1, wet mud, X"),
        ("$5 or $7", "$5 or $7"),
        ("$a @b$, $20$, \\(c_1\\)", "X, 20, X"),
        ("`numpy`, `@a`, ``f(`x`)``, `r mean(x)`", "numpy, X, X, X"),
        ("*café* &amp; **mud**\\* ~~sand~~", "café & mud*"),
        ("[wet mud]{.smallcaps}, [a map][ref], m^2^", "wet mud, a map, m2"),
        ("<b>mud</b><!-- @a --> if x<y and z>w", "mud if x<y and z>w"),
        ("{{< var river >}} {% if a %}mud{% endif %}", "X mud"),
        ("\n% a comment\nmud", "mud"),
        ("\n$$\nx,\n$$ {#eq-a}\nof mud", "X, of mud"),
        ("\n\n$$x$$\n\nof mud", "X of mud"),
        ("\n\n```{math}\nx\n```\n\nof mud", "X of mud"),
    ],
)
def test_markup_reads_as_words(written, words):
    assert read(f"Rivers carry {written} downstream.") == [f"Rivers carry {words} downstream."]


@pytest.mark.parametrize(
    "hidden",
    [
        "```{r, echo=FALSE}\nHIDDEN\n\nHIDDEN\n```",
        "~~~\nHIDDEN\n```\n~~~",
        "````md\n```{note}\nHIDDEN\n```\n````",
        ":::{code-block} text\nHIDDEN\n:::",
        "```{list-table}\n* - HIDDEN\n```",
        "    HIDDEN",
        "<!-- HIDDEN\n\nHIDDEN -->",
        "{## HIDDEN ##}",
        "<table><tr><td>\n\nHIDDEN</td></tr></table>",
        "a | b\n--|--\nHIDDEN | c",
        "+---+\n| HIDDEN |\n+---+",
        "Head words  Other\n----------  -----\nHIDDEN  1",
        "-----------\n A    B\n----- -----\nHIDDEN\n\nHIDDEN\n-----------",
        "# HIDDEN {#a}",
        "HIDDEN\n===",
        "---\nnote: HIDDEN\n---",
        '[a]: https://a.org "HIDDEN"\n[@tag:a]: doi:10.5/a',
        "$$\nx\n\ny\n$$",
        "\\begin{tabular}{l}\nHIDDEN\n\nHIDDEN\\end{tabular}",
        "(a-label)=\n{{< pagebreak >}}\n\\newpage",
        # Left open while typing.
        "```python\nHIDDEN",
        "<!-- HIDDEN",
        "$$ HIDDEN",
    ],
)
def test_what_is_not_prose(hidden):
    hidden = hidden.replace("HIDDEN", "These words are hidden [@a].")
    assert read(f"{SILT}\n\n{hidden}\n\n{SILT}\n\n```{{r}}\nx\n```\n<!-- a -->") == [SILT, SILT]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("::: {.callout-note title='A b c'}\nSILT\n:::", "body"),
        ("```{note}\n:class: wide\n\nSILT\n```", "body"),
        (":::{tip} SILT\n:::", "body"),
        ("````{admonition} A title here\nSILT\n```\ncode\n```\n````", "body"),
        ("<div>\nSILT\n</div>", "body"),
        ("> [!NOTE]\n> SILT", "body"),
        ("```{figure} a.png\n---\nname: a\n---\nSILT\n```", "caption"),
        ("![SILT](a.png){#fig-a width=50%}", "caption"),
        ("Table: SILT {#tbl:a}", "caption"),
        ("-\n  <!-- a -->\n\n    SILT", "item"),
        ("(a) SILT", "item"),
        ("[^a]: SILT", "footnote"),
    ],
)
def test_where_prose_is_found(source, kind):
    sentences = MARKDOWN.parse(source.replace("SILT", SILT)).sentences
    assert [(sentence.text, sentence.wording.kind) for sentence in sentences] == [(SILT, kind)]


def test_a_sentence_is_cited_if_its_footnote_is():
    source = "Rivers^[Most do [@a].] carry silt. Lakes trap it.[^1] Dams do too[^2].\n\n# References\n\n"
    source += "[^1]: Only the deep ones.\n\n    They settle it [@b].\n\n[^2]: Or so we think."
    assert [(s.text, s.cited, s.skipped) for s in MARKDOWN.parse(source).sentences if s.wording.kind == "body"] == [
        (SILT, True, None),
        ("Lakes trap it.", True, None),
        ("Dams do too.", False, None),
    ]
    assert MARKDOWN.parse(source).sentences[-1].skipped is None


def test_a_label_of_the_manuscript_is_not_a_key():
    assert read("```{figure} a.png\n:name: delta\n```\n\nThe coast in @delta grows.") == [
        "The coast in Figure 1 grows."
    ]


def test_offsets_count_code_points():
    source = "😀 é *Rivers* carry silt [@a].\r\nLakes trap it."
    document = MARKDOWN.parse(source)
    assert [source[s.start : s.end] for s in document.sentences] == source.split("\r\n")
    assert source[slice(*document.citations[0].keys_span)] == "a"
