import pytest

from citelsp.prose.sentence import Span
from citelsp.review.anywhere import cite_here
from citelsp.review.draft import prepare
from tests.project.layouts import lay_out

BIB = "@article{holm2009, title={Kestrel: a solver for shallow flows}, author={Holm, Ida}, year=2009}"


def results(folder, name, marked):
    """The text after each fix, with | for the cursor. One | in `marked` is a cursor, and two are a selection."""
    text = marked.replace("|", "")
    draft = prepare(lay_out(folder, {name: text, "refs.bib": BIB}), folder / name)
    for fix in cite_here(draft, Span(marked.index("|"), marked.rindex("|") - marked.count("|") + 1)):
        ((_, start, end, new),) = fix.edits
        yield text[:start] + (new if fix.key else f"{new[: fix.cursor]}|{new[fix.cursor :]}") + text[end:]


@pytest.mark.parametrize(
    ("name", "marked", "empty"),
    [
        ("a.tex", "|Reeds filter the water.", r"Reeds filter the water~\cite{|}."),
        ("a.tex", "Reeds fil|ter the water.", r"Reeds filter the water~\cite{|}."),
        ("a.tex", "Reeds| filter the water.", r"Reeds~\cite{|} filter the water."),
        ("a.tex", "The |Penn Treebank is old.", r"The Penn Treebank~\cite{|} is old."),
        ("a.tex", r"|Tall \emph{reeds} |filter water.", r"Tall \emph{reeds}~\cite{|} filter water."),
        ("a.tex", "|Reeds filter water.\n|Sedges do too.", "Reeds filter water~\\cite{|}.\nSedges do too."),
        ("a.tex", r"Ree|ds filter water~\citep{a, b}.", r"Reeds filter water~\citep{a,b,|}."),
        ("a.tex", r"Ree|ds filter water~\cite[p.~3]{a}.", r"Reeds filter water~\cite{|}~\cite[p.~3]{a}."),
        ("a.md", "Ree|ds filter water [@a].", "Reeds filter water [@a; @|]."),
        ("a.md", "Ree|ds filter water.", "Reeds filter water [@|]."),
    ],
)
def test_the_citation_goes_where_the_author_means(tmp_path, name, marked, empty):
    assert list(results(tmp_path, name, marked)) == [empty]


def test_a_sure_reference_comes_first_and_joins_the_citation_that_is_there(tmp_path):
    first, *_ = results(tmp_path, "a.md", "Shallow flows are solved by |Kestrel| [@a].")
    assert first == "Shallow flows are solved by Kestrel [@a; @holm2009]."


@pytest.mark.parametrize("marked", ["\\section{Re|eds}\nThey filter water.", "Reeds fil|ter water~\\cite{}.", "|"])
def test_nothing_outside_prose_or_beside_an_unfinished_citation(tmp_path, marked):
    assert list(results(tmp_path, "a.tex", marked)) == []
