"""Macros and bibliography entries that reach a file from elsewhere in its project."""

import pytest

from citelsp.project.bibliography.reading import references
from tests.project.layouts import document, lay_out, prose, selected

BIBER = r"""\refsection{0}\datalist[entry]{nty}
\entry{fog}{article}{}
  \name{author}{2}{}{%
    NAMES
  }
  \field{title}{Fog over {Oslo}}\field{year}{2004}\field{journaltitle}{Air}

  \verb{doi}
  \verb 10.5555/a%b
  \endverb
\endentry
\enddatalist\endrefsection"""


def read(folder, files, name="main.tex"):
    return prose(selected(lay_out(folder, files), folder / name))


def test_a_class_lends_its_words_but_not_its_layout_or_switches(tmp_path):
    files = {
        "main.tex": document(
            r"The \site{} is \depth. \funding{Nobody paid us.} \ifdraft It may flood.\fi\oath", "", "{lab}"
        ),
        "lab.cls": r"\LoadClass{base}\input{terms}\newif\ifdraft\newcommand{\funding}[1]{Funding: #1}",
        "base.cls": r"\newcommand{\site}{lagoon}\def\oath{%s}" % ("I wrote all of this myself. " * 9),
        "terms.tex": r"\def\depth{shallow}",
    }
    assert read(tmp_path, files) == ["The lagoon is shallow.", "Nobody paid us.", "It may flood."]


@pytest.mark.parametrize(
    "body",
    [
        r"\def\here{a}\input{\here/text} \def\here{b}\input{\here/text}",
        r"\def\here{a}\input{load} \input{other}",
        r"\newcommand{\load}[1]{\renewcommand{\here}{#1}\input{\here/text}}\load{a}\load{b}",
    ],
)
def test_a_folders_macro_has_the_value_that_it_had_at_the_include(tmp_path, body):
    files = {"main.tex": document(body), "a/text.tex": "Fog is wet.", "b/text.tex": "Haze is dry."}
    files |= {
        "load.tex": r"\input{\here/text}",
        "other.tex": r"\def\here{b}\providecommand{\here}{c}\input{\here/text}",
    }
    assert read(tmp_path, files) == ["Fog is wet.", "Haze is dry."]


@pytest.mark.parametrize(
    ("front", "files"),
    [
        ("---\noutput:\n  pdf_document:\n    includes:\n      in_header: head.tex\n---\n", {}),
        ("", {"_quarto.yml": "format:\n  pdf:\n    include-in-header: head.tex"}),
        ("", {"metadata.yaml": "header-includes:\n- \\def\\site{lagoon}"}),
    ],
)
def test_markdown_takes_macros_from_its_latex_header(tmp_path, front, files):
    files = {"a.md": front + r"The \site{} is shallow.", "head.tex": r"\def\site{lagoon} Not prose here.", **files}
    assert read(tmp_path, files, "a.md") == ["The lagoon is shallow."]


@pytest.mark.parametrize(
    ("body", "files"),
    [
        (
            r"\begin{biblist}\bib{fog}{article}{author={Li, Bo}, author={Berg, A.}, title={Fog over {O}slo},"
            r" journal={Air}, date={2004-05}}\end{biblist}",
            {},
        ),
        (
            r"\begin{biblist}\bibselect{all}\end{biblist}",
            {
                "all.ltb": r"\bib{fog}{article}{author={Li, Bo}, author={Berg, A.}, title={Fog over Oslo},"
                r" journal={Air}, date={2004}}"
            },
        ),
        (
            r"\bibliography{gone}",
            {
                "main.bbl": r"\begin{thebibliography}{9}\harvarditem[Li]{Li \harvardand\ Berg}{2004}{fog} Li, B. "
                r"\harvardand\ Berg, A. \harvardyearleft 2004\harvardyearright . Fog over Oslo. Air."
                r"\end{thebibliography}"
            },
        ),
        (
            "",
            {
                "main.bbl": BIBER.replace(
                    "NAMES", "{{hash=1}{%\nfamily={Li},given={Bo}}}%\n{{un=0,hash=2}{family={Berg}}}"
                )
            },
        ),
        ("", {"main.bbl": BIBER.replace("NAMES", "{{hash=1}{Li}{L\\bibinitperiod}{Bo}}%\n{{hash=2}{Berg}{B}{A}}")}),
    ],
)
def test_entries_written_for_tex(tmp_path, body, files):
    manuscript = lay_out(tmp_path, {"main.tex": document(body), **files}).manuscript(tmp_path / "main.tex")
    assert [(one.key, one.title, one.authors, one.year, one.venue) for one in references(manuscript)] == [
        ("fog", "Fog over Oslo", ("Li", "Berg"), "2004", "Air")
    ]
    assert not manuscript.sentences(tmp_path / "main.tex")


@pytest.mark.parametrize(
    ("front", "files"),
    [
        ("bibliography: a.bib", {"a.bib": "@book{tip:2000,}\n@book{ Sol-2005,}"}),
        ("bibliography: a.json", {"a.json": '[{"id": "tip:2000"}, {"id":"Sol-2005"}]'}),
        ("bibliography: a.ris", {"a.ris": "TY  - BOOK\nID  - tip:2000\nER  -\nTY  - BOOK\nID  - Sol-2005\nER  -"}),
        ("references:\n- id: tip:2000\n- id: 'Sol-2005'", {}),
    ],
)
def test_a_key_that_looks_like_a_label_is_a_key_if_the_bibliography_has_it(tmp_path, front, files):
    path, text = tmp_path / "a.md", f"---\n{front}\n---\nFog is wet [@tip:2000; @Sol-2005], as @tip-fog says."
    manuscript = lay_out(tmp_path, {"a.md": text, **files}).manuscript(path)
    assert manuscript.sentences(path)[0].keys == ("tip:2000", "Sol-2005")
    assert [reference.key for reference in references(manuscript)] == ["tip:2000", "Sol-2005"]
    assert manuscript.notices_in(path) == []


def test_a_bibliography_in_another_format_is_not_called_missing(tmp_path):
    files = {"a.md": "---\nbibliography: a.enl\n---\n", "a.enl": ""}
    (notice,) = lay_out(tmp_path, files).manuscript(tmp_path / "a.md").notices_in(tmp_path / "a.md")
    assert "a.enl is not read: export it" in notice.message
