"""What holds for a whole file: its declarations, what is skipped, its limits, and what a keystroke costs."""

import pytest

from citelsp.formats.latex import LATEX, commands
from citelsp.formats.markdown import MARKDOWN, reader
from citelsp.formats.registry import FORMATS
from citelsp.prose.definitions import Definitions
from citelsp.prose.document import Context, Package

SILT = "Rivers carry silt."


def reasons(source, language="latex", **options):
    return [sentence.skipped for sentence in FORMATS[language].parse(source.replace("SILT", SILT), **options).sentences]


def test_latex_declarations():
    source = r"""% !TeX root = "../my thesis.tex"
        \documentclass[11pt]{report}\usepackage[style = apa]{biblatex}\usepackage{a,% c
        b}\def\parts{text}\addbibresource[location=local]{a,b.bib}\bibliography{c, d}\bibliographystyle{plain}
        \begin{document}\input{\parts/one}\input two \subimport*{three/}{four}% \input{no}
        \iffalse\include{no}\fi\verb|\input{no}|\newcommand{\chap}[1]{\include{ch/#1}}\chap{five}
        \begin{thebibliography}{9}\bibitem[O(1)]{k} A.~Okoro. \newblock {\em Silt}.\end{thebibliography}"""
    found = LATEX.outline(source, LATEX.outline(source).definitions)
    assert (found.root, found.document_class, found.has_document) == ("../my thesis.tex", ("report", ("11pt",)), True)
    assert found.packages == (Package("biblatex", ("style=apa",)), Package("a"), Package("b"))
    assert [file.path for file in found.bibliographies] == ["a,b.bib", "c", "d"]
    assert [include.folder + include.path for include in found.includes] == ["text/one", "two", "three/four", "ch/five"]
    assert [item[1:3] for item in found.bibliography_items] == [("k", "A. Okoro. Silt.")]


def test_markdown_declarations():
    source = "\ufeff---\r\nbibliography: [a.bib, b.json]\r\nwhen: !r now()\r\n---\r\n{{< include a.qmd >}}\n\n"
    source += (
        "```{include} b.md\n```\n```{include} c.py\n```\n```{r child='d.Rmd'}\n```\n\n    {{< include no.qmd >}}\n\n"
    )
    found = MARKDOWN.outline(source + "`{{< include no.qmd >}}`\n\n[@tag:a]: doi:10.5/a\n")
    assert [file.path for file in found.bibliographies] == ["a.bib", "b.json"]
    assert [include.path for include in found.includes] == ["a.qmd", "b.md", "d.Rmd"]
    assert found.aliases == {"tag:a": "doi:10.5/a"}


def test_an_included_file_inherits_its_place():
    source = r"\input{a}\begin{document}\begin{abstract}\input{b}\end{abstract}\section{Rivers}\input{c}"
    preamble, abstract, body = LATEX.parse(source).contexts.values()
    assert reasons("SILT", context=preamble) == []
    assert reasons(r"SILT \section{Next} SILT", context=abstract) == ["abstract", None]
    assert body == Context("Rivers", "Rivers")


@pytest.mark.parametrize(
    ("source", "language", "reason"),
    [
        (r"\begin{abstract}SILT\end{abstract} SILT", "latex", "abstract"),
        (r"\abstract{SILT}\begin{document} SILT", "latex", "abstract"),
        (r"\begin{proof}[Sketch]SILT\end{proof} SILT", "latex", "proof"),
        (
            r"\section*{Acknowledgments}\subsection{People}SILT\section{Proof of concept}SILT",
            "latex",
            "acknowledgements",
        ),
        (r"\acknowledgments SILT \appendix SILT", "latex", "acknowledgements"),
        ("\\textbf{Funding:} SILT\n\nSILT", "latex", "funding"),
        ("\\textbf{How we trained it.} SILT", "latex", "heading"),
        ("See above. SILT", "latex", "too short"),
        ("# Abstract\nSILT\n\n## 1. Introduction\nSILT", "markdown", "abstract"),
        ("## 7 Data and code availability\nSILT\n\n## Appendix\nSILT", "markdown", "data availability"),
        ("::: {.proof}\n::: a\nSILT\n:::\n:::\nSILT", "markdown", "proof"),
        ('+++ {"part": "abstract"}\nSILT\n+++\nSILT', "markdown", "abstract"),
        ("% citelsp: ignore-next (it is ours)\n\nSILT SILT", "latex", "switched off"),
        ("<!-- citelsp: off -->\nSILT\n<!-- citelsp: on -->\nSILT", "markdown", "switched off"),
        ("Les fleuves portent du limon et le déposent dans la mer.\n\nSILT", "markdown", "not English"),
        ("Die Flüsse tragen den Schlamm bis zur Küste und lagern ihn ab.\n\nSILT", "latex", "not English"),
        ("Los ríos llevan el limo hasta la costa y lo depositan.\n\nSILT", "latex", "not English"),
        ("Реки несут ил к морю.\n\nSILT", "latex", "not English"),
    ],
)
def test_skipped(source, language, reason):
    assert reasons(source, language) == [reason, None]


@pytest.mark.parametrize(
    "english",
    [
        "LoRA, QLoRA, DoRA: de novo, in silico PEFT per layer, et al.",
        "Data: Los Angeles, Las Vegas, Rio de Janeiro, El Paso, La Paz.",
        "The word река means river, as does 河.",
        "α, β and γ rays ionise air.",
    ],
)
def test_odd_english_is_still_english(english):
    assert reasons(english) == [None]


def test_sections_to_skip_can_be_chosen():
    source = r"\begin{abstract}SILT\end{abstract}\begin{remark}SILT\end{remark}\section{2. Our Results}SILT"
    assert reasons(source, skip_sections=["remark", "our results"]) == [None, "remark", "our results"]


@pytest.mark.parametrize(
    ("source", "language"),
    [("\ufeff% !TEX root = a.tex\r\nSILT", "latex"), ("---\ntitle: A\n---\nSILT", "markdown"), ("SILT", "markdown")],
)
def test_switching_a_file_off_keeps_what_it_declares(source, language):
    offset, comment = FORMATS[language].switch_off(source)
    off = source[:offset] + comment + source[offset:]
    assert reasons(off, language) == ["switched off"]
    assert FORMATS[language].outline(off) == FORMATS[language].outline(source)


@pytest.mark.parametrize(
    ("trouble", "language", "message"),
    [
        ("word " * 11_000, "latex", "more than 50,000 characters"),
        ("word " * 11_000, "markdown", "more than 50,000 characters"),
        ("\\emph{" * 999 + "a" + "}" * 999, "latex", "40 deep"),
        (">" * 999 + " a", "markdown", "40 deep"),
        ("^[" * 999 + "a" + "]" * 999, "markdown", "40 deep"),
        (r"\def\loop{\loop\loop}\loop", "latex", "40 deep"),
        (r"\def\grow#1{\grow{#1#1#1}}\grow{a}", "latex", "without end"),
        (
            "".join(rf"\def\x{a}{{" + rf"\x{b}" * 9 + "}" for a, b in zip("abcdefghi", "bcdefghij", strict=True))
            + r"\xa",
            "latex",
            "without end",
        ),
        ("---\ntitle: [open\n---", "markdown", "not valid YAML"),
        ("---\ndate: 2020-13-45\n---", "markdown", "not valid YAML"),
        ("---\na: " + "[" * 600 + "\n---", "markdown", "not valid YAML"),
        ("---\ntitle: Silt", "markdown", "no closing"),
        ("% citelsp: of", "latex", "ignore-next"),
    ],
    ids=lambda value: value[:20],
)
def test_trouble_is_a_warning_and_the_rest_is_read(trouble, language, message):
    document = FORMATS[language].parse(f"{trouble}\n\n{SILT}")
    assert [sentence.text for sentence in document.sentences] == [SILT]
    assert [message in warning.message for warning in document.warnings] == [True]


@pytest.mark.parametrize("language", ["latex", "markdown"])
def test_an_edit_reads_one_block_again(language, monkeypatch):
    paragraphs = [f"River {number} carries \\emph{{silt}}." for number in range(50)]
    FORMATS[language].parse("\n\n".join(paragraphs))
    module = commands if language == "latex" else reader
    read, blocks = module.read_block, []
    monkeypatch.setattr(module, "read_block", lambda *arguments: blocks.append(1) or read(*arguments))
    paragraphs[20] += f" So does {language} \\newcommand{{\\unused}}{{a}}"
    assert len(FORMATS[language].parse("\n\n".join(paragraphs)).sentences) == 51
    assert len(blocks) == 2  # once for the outline, and once for the sentences


def test_a_changed_definition_reaches_a_cached_paragraph():
    for name in ("Reef", "Atoll"):
        definitions = Definitions.merged([LATEX.outline(rf"\def\ours{{{name}}}").definitions])
        assert LATEX.parse(r"We built \ours today.", definitions).sentences[0].text == f"We built {name} today."


@pytest.mark.parametrize(
    ("marked", "language", "key"),
    [
        (r"\cite{¦}", "latex", ""),
        (r"\citep[see][]{a, ok¦oro:20,b}", "latex", "okoro:20"),
        (r"\autocite{ok¦ and more", "latex", "ok"),
        (r"\parencites(a)[1]{b}[2]{ok¦}", "latex", "ok"),
        (r"\newcommand{\at}[2]{\cite[#1]{#2}}\at{3}{ok¦}", "latex", "ok"),
        (r"\newcommand{\at}[2]{\cite[#1]{#2}}\at{3¦}{ok}", "latex", None),
        (r"\cite{a}¦", "latex", None),
        (r"\cite[p¦]{a}", "latex", None),
        (r"\ref{a¦}", "latex", None),
        (r"% \cite{a¦}", "latex", None),
        ("[see @a; @ok¦oro20].", "markdown", "okoro20"),
        ("As @¦ says", "markdown", ""),
        ("{cite:p}`a,ok¦`", "markdown", "ok"),
        ("```{note}\n[@ok¦", "markdown", "ok"),
        ("me@ok¦", "markdown", None),
        ("@fig-a¦", "markdown", None),
        ("```python\n\n@ok¦", "markdown", None),
    ],
)
def test_the_key_being_typed(marked, language, key):
    source = marked.replace("¦", "")
    span = FORMATS[language].key_at(source, marked.index("¦"), FORMATS[language].outline(source).definitions)
    assert (span and source[span.start : span.end]) == key


def test_the_sentence_at_an_offset_is_the_innermost():
    source = "Rivers\\footnote{Some are dry.} carry silt.\n\n\\section{Next}"
    document = LATEX.parse(source)
    offsets = [0, source.index("dry"), source.index("silt"), source.index("\n"), source.index("Next")]
    assert [document.sentence_at(offset) for offset in offsets] == [0, 1, 0, 0, None]
    assert document.sentence_at(offsets[-1], or_before=True) == 0
