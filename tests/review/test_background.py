from citelsp.formats.latex import LATEX
from citelsp.predict.background import background_among
from citelsp.project.workspace import Workspace
from citelsp.review.background import background_of
from citelsp.review.draft import prepare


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


def test_of_a_books_far_chapters_only_the_keys_are_kept():
    cited, plain = LATEX.parse(r"Rye is hardy~\cite{rye}. It is sown late.").sentences
    background = background_among([[cited, *[plain] * 5000], [plain]], 1, None)
    assert (len(background.before), background.far_keys) == (1500, {"rye"})
