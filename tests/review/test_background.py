import pytest

from citelsp.formats.latex import LATEX
from citelsp.predict.background import background_among
from citelsp.project.workspace import Workspace
from citelsp.prose.typed_asides import as_if_keyed
from citelsp.review.background import background_of
from citelsp.review.draft import prepare
from tests.project.layouts import document, lay_out


def test_the_model_is_told_of_the_other_files_and_of_the_bibliography_once_that_is_ready(tmp_path):
    files = {
        "main.tex": r"\documentclass{book}\begin{document}\input{a}\input{b}\input{c}\bibliography{r}\end{document}",
        "a.tex": "Rye comes first.",
        "b.tex": "Oats come next.",
        "c.tex": "Maize comes last.",
        "r.bib": "@book{rye, title={Rye}}",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    draft = prepare(Workspace(folders=(tmp_path,)), tmp_path / "b.tex")
    before, after, library, _ = background_of(draft)
    assert ([one.text for one in before], [one.text for one in after]) == ([files["a.tex"]], [files["c.tex"]])
    assert library.size == 1
    draft.bibliography_ready = False
    assert background_of(draft).library is None


def test_a_list_counts_as_cited_where_all_citations_are_typed(tmp_path):
    def in_use(body):
        items = r"\begin{thebibliography}{9}\bibitem{rye} A. Lee. Rye. 2020.\end{thebibliography}"
        workspace = lay_out(tmp_path, {"a.tex": document(f"{body}\n\n{items}")})
        return background_of(prepare(workspace, tmp_path / "a.tex")).far_keys

    assert in_use("Rye is hardy (Lee 2020). Oats are not (ref).") == {"rye"}
    assert in_use("Rye is hardy.") == in_use(r"Rye is hardy (Lee 2020). Oats are not~\cite{oats}.") == set()


@pytest.mark.parametrize(
    ("typed", "keyed"),
    [
        ("(Lee et al., 2020; Kim 2001)", r"\citep{a}"),
        ("[3, 4]", r"\citep{a}"),
        ("as Lee et al. (2020) do", r"as \citet{a} do"),
    ],
)
def test_typed_citations_round_a_sentence_are_shown_as_if_they_had_keys(typed, keyed):
    def seen(citation):
        (sentence,) = map(as_if_keyed, LATEX.parse(rf"We sow Rye {citation} and Oats~\cite{{b}} in May.").sentences)
        return sentence.text, [(one.word, one.grammatical) for one in sentence.citations]

    assert seen(typed) == seen(keyed)


def test_of_a_books_far_chapters_only_the_keys_are_kept():
    cited, plain = LATEX.parse(r"Rye is hardy~\cite{rye}. It is sown late.").sentences
    background = background_among([[cited, *[plain] * 5000], [plain]], 1, None)
    assert (len(background.before), background.far_keys) == (1500, {"rye"})
