import pytest

from citelsp.errors import CitelspError
from citelsp.formats.registry import FORMATS
from tests.project.layouts import document, lay_out


def style(folder, text, name="main.tex", others=None, **settings):
    manuscript = lay_out(folder, {name: text, **(others or {})}, **settings).manuscript(folder / name)
    return str(manuscript.style(manuscript.format(folder / name)))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"Ice floats~\citep{a}. Salt sinks~\citep[p.~3]{b}. Oil spreads \cite{c}.", r"~\citep{}"),
        (r"\citet{a} agree. \citet{b} do not. \citeauthor{c} wait. Ice floats \cite{d}.", r" \cite{}"),
        (r"As in \cite{a}, it melts. We follow \cite{b} here. Ice floats \citep{c}.", r" \citep{}"),
        ("Ice floats\n\\autocites{a}{b}.", r" \autocite{}"),
        (r"Ice floats.\cite{a} Salt sinks,\cite{b} as we know.", r".\cite{}"),
        (r"Ice floats\footcite{a}.", r"\footcite{}"),
        (r"Only \citet{a} saw it.", r" \citep{}"),
        (r"Ice floats (\cite{a}). Salt sinks (\cite{b}; \cite{c}). Oil spreads \cite{d}.", r" (\cite{})"),
        (r"Ice floats.\footnote{\cite[3]{a}.} Salt sinks.\footnote{See \cite{b}.}", r".\footnote{\cite{}.}"),
        (r"Ice floats\footnote{\cite{a}}. As \cite{b} says, it melts.", r"\footnote{\cite{}}"),
        (r"Ice floats\footnote{Salt sinks~\cite{a}.} (as oil does~\cite{b}).", r"~\cite{}"),
        (r"Only \textcite{a} saw it.", r"~\cite{}"),
        ("% Ice floats \\citep{a}.\nIce floats (\\citealp{b}) and sinks~\\cite{c}. It melts [4].", r"~\cite{}"),
        (r"\newcommand{\src}[1]{~\citep{#1}} Ice floats\src{a}.", r"~\citep{}"),
    ],
)
def test_latex_style_is_learned_from_citations(tmp_path, body, expected):
    assert style(tmp_path, document(body)) == expected


@pytest.mark.parametrize(
    ("kind", "preamble", "expected"),
    [
        ("{article}", "", r"~\cite{}"),
        ("{article}", r"\usepackage{url,natbib}", r"~\citep{}"),
        ("{article}", r"\usepackage[super]{natbib}", r".\cite{}"),
        ("{article}", r"\usepackage[style=apa]{biblatex}", r" \autocite{}"),
        ("{article}", r"\usepackage[review]{acl}", r"~\citep{}"),
        ("{article}", r"\usepackage[nonatbib]{neurips_2024}", r"~\cite{}"),
        ("{achemso}", "", r".\cite{}"),
        ("{article}", r"\usepackage[super]{nth}\usepackage{natbib}", r"~\citep{}"),
        ("{article}", r"\usepackage[super]{nth}\usepackage{biblatex}", r" \autocite{}"),
        ("{article}", r"\usepackage[nonatbib]{other}\usepackage{natbib}", r"~\citep{}"),
        ("[super]{article}", r"\usepackage{cite}", r".\cite{}"),
    ],
)
def test_without_citations_the_packages_decide(tmp_path, kind, preamble, expected):
    assert style(tmp_path, document("Ice floats.", preamble, kind)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ice floats.", " [@]"),
        ("Ice floats {cite:p}`a`.", " {cite:p}``"),
        ("Only {cite:t}`a` saw it.", " {cite:p}``"),
        ("Ice floats.[@a] Salt sinks.[@b]", ".[@]"),
    ],
)
def test_a_markdown_chapter_takes_the_style_of_the_others(tmp_path, text, expected):
    assert (
        style(tmp_path, "Salt sinks.", "02.md", {"01.md": text, "README.md": "Run it {cite}`x` {cite}`y`."}) == expected
    )


def test_the_setting_wins_in_its_own_language(tmp_path):
    assert style(tmp_path, r"Ice floats~\cite{a}.", citationStyle=r" \parencite{}") == r" \parencite{}"
    assert style(tmp_path, "Ice floats.", "a.md", citationStyle="citep") == " [@]"


@pytest.mark.parametrize(
    ("setting", "keys", "expected"),
    [
        ("citep", ["2015A&A...1a", "müller_x:y"], r"~\citep{2015A&A...1a,müller_x:y}"),
        ("[@]", ["doi:10.1/x", "2015A&A...1a", "end."], " [@doi:10.1/x; @{2015A&A...1a}; @{end.}]"),
        ("{cite:p}", ["a", "b.c"], " {cite:p}`a,b.c`"),
    ],
)
def test_keys_are_quoted_where_the_syntax_needs_it(setting, keys, expected):
    assert read_style(setting).citation(keys) == expected


@pytest.mark.parametrize("setting", ["cite", "[@]", "{cite:p}"])
@pytest.mark.parametrize("key", ["", "two words", r"x}\input{y", "a\nb", "a\u202eb"])
def test_a_key_that_would_break_out_is_refused(setting, key):
    with pytest.raises(CitelspError, match="cannot be written"):
        read_style(setting).citation([key])


def read_style(setting):
    return next(filter(None, (format.style.from_setting(setting) for format in FORMATS.values())))
