"""What bookdown, knitr, Obsidian and tools for revision add to Markdown."""

import pytest

from citelsp.formats.markdown import MARKDOWN
from citelsp.prose.placement import place_after
from citelsp.prose.skipping import RAW_CODE
from tests.formats.test_markdown import SILT, read


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("{~~sand~>wet~~} {==mud==}{>>Is it\nso? [@a]<<}{++ too++}{-- or\nclay--}", "wet mud too"),
        ("mud{-- and sand.\n\nThey carry clay--}", "mud"),
        ('[sand [@a]]{.deletion author="A"}[mud]{.insertion author="A"}', "mud"),
        ('[Is it so?]{.comment-start id="0" author="A"}mud[]{.comment-end id="0"}', "mud"),
        ("<del>sand</del><ins>mud</ins>", "mud"),
        ("%%Is it\nso? [@a]%% ==very *wet*== mud", "very wet mud"),
        ("[[Wet mud]], [[notes/Sand#Grains]], [[Clay|fine clay]]![[map.png]]", "Wet mud, Sand, fine clay"),
        ("C++, a == b or 5%% more", "C++, a == b or 5%% more"),
        ("(ref:mud) [or so we think]", "X [or so we think]"),
        ("3 m<sup>3</sup>, R^2^, <sup>14</sup>C", "3 m3, R2, 14C"),
        ("\\newcommand\\wet[1]{wet #1}\\def\\mud{mud}\\wet{\\mud}", "wet mud"),
    ],
)
def test_markup_reads_as_words(written, words):
    assert read(f"Rivers carry {written} downstream.") == [f"Rivers carry {words} downstream."]


@pytest.mark.parametrize(
    "hidden",
    [
        *("%%\nHIDDEN\n\nHIDDEN\n%%", "%% HIDDEN\nHIDDEN %%", "%% HIDDEN", "^block-1", "![[Another note]]"),
        "::: {.content-hidden}\nHIDDEN\n\n::: note\nHIDDEN\n:::\n\nHIDDEN\n:::",
    ],
)
def test_what_is_not_prose(hidden):
    hidden = hidden.replace("HIDDEN", "These words are hidden [@a].")
    assert read(f"{SILT} ^a1\n\n{hidden}\n\n{SILT}\n\n%% A comment of MyST.") == [SILT, SILT]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("```{lemma, a, name='A name'}\nSILT\n```", "body"),
        ("```{conjecture a}\nSILT\n```", "body"),
        ("```{block2, type='note'}\nSILT\n```", "body"),
        ("[SILT]{.insertion}", "body"),
        ('::: {.content-hidden when-format="pdf"}\nSILT\n:::', "body"),
        ('```{r}\nknitr::kable(head(x), caption = "SILT")\n```', "caption"),
        ("Rivers carry silt [[@a|Okoro 2020]].", "body"),
        ("(ref:a-b) SILT", "caption"),
        ("Table: (\\#tab:a) SILT", "caption"),
        ('```{r a, fig.cap="SILT", echo=FALSE}\n# Code is not prose.\n\nx@y\n```', "caption"),
        ("```{python}\n#| tbl-cap: SILT\n#| label: tbl-a\nx\n```", "caption"),
        ("```{r}\n#| fig-cap: |\n#|   Rivers carry\n#|   silt [@a].\n#| echo: false\nx\n```", "caption"),
        ("```{list-table} SILT\n* - Cells are not prose.\n```", "caption"),
        ("<table>\n<caption>SILT</caption>\n\n<tr><td>Cells are not prose.</td></tr></table>", "caption"),
    ],
)
def test_where_prose_is_found(source, kind):
    document = MARKDOWN.parse(source.replace("SILT", "Rivers carry silt [@a].") + "\n\nLakes trap it.")
    found = [(sentence.text, sentence.keys, sentence.wording.kind) for sentence in document.sentences]
    assert found == [(SILT, ("a",), kind), ("Lakes trap it.", (), "body")]
    assert len(document.citations) == 1


def test_a_doubled_backslash_in_a_chunks_caption_is_one():
    assert read('```{r, fig.cap="Silt as in Table \\\\@ref(tab:a)."}\n```') == ["Silt as in Table 1."]


@pytest.mark.parametrize(
    "raised",
    [
        "$^{3,4}$",
        "{sup}`3`",
        "^[12]^",
        "<sup>3--5</sup>",
        "^3,\\ 4^",
        "^[3](#a),[4](#b)^",
        '<sup><a href="#a">3</a></sup>',
    ],
)
def test_raised_numbers_are_a_citation(raised):
    assert read(f"Rivers carry silt.{raised} Lakes trap it.") == [f"{SILT}|", "Lakes trap it."]


@pytest.mark.parametrize(
    "header",
    [
        "---\nheader-includes: |\n  ```{=latex}\n  MACRO\n  ```\n---",
        "---\nformat:\n  pdf:\n    include-in-header:\n      - text: |\n          MACRO\n---",
        "```{=latex}\nMACRO\n```",
    ],
)
def test_macros_for_latex(header):
    header = header.replace("MACRO", r"\newcommand{\load}[1]{silt \cite{#1}}")
    assert read(f"{header}\n\nRivers carry \\load{{a}}.") == [f"{SILT}|a"]


def test_children_and_bibliographies():
    outline = MARKDOWN.outline(
        "---\nbibliography: {main: a.bib, more: b.json}\nbibliography_web: c.bib\nbibliography_style: plain\n---\n"
        "```{r}\n#| child:\n#|   - a.qmd\n#|   - b.qmd\n```\n\n`r knitr::knit_child('c.Rmd')`\n\n![[d]]\n\n"
        "```{bibliography} d.bib\n```"
    )
    assert [include.path for include in outline.includes] == ["a.qmd", "b.qmd", "c.Rmd", "d.md"]
    assert [bibliography.path for bibliography in outline.bibliographies] == ["a.bib", "b.json", "c.bib", "d.bib"]


@pytest.mark.parametrize(
    "marked",
    [
        "We use [deep nets](a){.b target=c}¦ here.",
        "We use `numpy`{.python}¦ here.",
        "We use <https://a.org>{.b}¦ here.",
        "We use CO<sub>2</sub>¦ here.",
        "We use <a href='b'>deep nets</a>¦ here.",
        "We use [deep nets]¦ here.",
        "We use ==deep nets==¦ here.",
        "We use \\textsc{deep nets}¦ here.",
        "We use `\\textsc{deep nets}`{=latex}¦ here.",
    ],
)
def test_a_citation_goes_where_it_breaks_nothing(marked):
    sentence = MARKDOWN.parse(marked.replace("¦", "")).sentences[0]
    assert place_after(sentence, 2).insert_at == marked.index("¦")


def test_prose_in_raw_latex_is_not_checked_since_pandoc_cites_nothing_there():
    source = f"\\begin{{quote}}\n{SILT}\n\n{SILT}\n\\end{{quote}}\n\nLakes trap it\\footnote{{{SILT}}}."
    assert [sentence.skipped for sentence in MARKDOWN.parse(source).sentences] == [RAW_CODE, RAW_CODE, None, RAW_CODE]


@pytest.mark.parametrize("shown", ["", "(Reed, 2020)"])
def test_a_citation_for_nbconvert(shown):
    assert read(f'Rivers carry silt <cite data-cite="a">{shown}</cite>.') == [f"{SILT}|"]


def test_a_note_in_the_margin_is_a_sentence_of_its_own():
    assert read("Rivers carry silt.[Lakes trap it.]{.aside} Dams do too.") == [SILT, "Lakes trap it.", "Dams do too."]
