import pytest

from tests.review.rules.papers import Paper, entry

BIB = "".join(
    [
        entry("smith", "Smith, A and Reed, B and Moss, C", 2019),
        entry("jones", "Jones, A and Fern, B and others", 2020),
        entry("tsne", r"van der Maaten, L and M{\"u}ller, G and Garc{\'i}a M{\'a}rquez, G", 2008),
        entry("atlas", "{The ATLAS Collaboration}", 2012),
        entry("loose", "Peat A, Sedge B, Rush C", 2001),
    ]
)


def paper(folder, body, name="a.tex"):
    return Paper(folder, "citation-mismatch", body, BIB, name)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.tex", r"Smith et al.~\cite{jones} showed it."),
        ("a.tex", r"It was shown by Smith \textit{et al}.\ (2019) \citep{jones}."),
        ("a.tex", r"Smith et al. \citeyearpar{jones} showed it."),
        ("a.tex", r"\begin{tabular}{ll} Smith et al.~\cite{jones} & 0.9 \end{tabular}"),
        ("a.tex", r"Smith (2019)~\cite{jones} showed it."),
        ("a.md", "Smith and colleagues [-@jones] showed it."),
    ],
)
def test_either_the_key_or_the_name_is_changed(tmp_path, name, body):
    draft = paper(tmp_path, body, name)
    assert draft.found[0].message == "Smith is not an author of jones, whose first author is Jones."
    assert list(map(draft.after, draft.fixes)) == [body.replace("jones", "smith"), body.replace("Smith", "Jones")]
    assert not any(fix.safe for fix in draft.fixes)


@pytest.mark.parametrize(
    "body",
    [
        r"Smith et al.~\cite{jones,smith} and Reed et al.~\cite{smith} and Smith et al.~\cite{jones}\cite{smith} do.",
        r"Van der Maaten et al.~\cite{tsne}, Mueller et al.~\cite{tsne} and Marquez et al.~\cite{tsne} do.",
        r"Aad et al.~\cite{atlas} and Sedge et al.~\cite{loose} and Smith et al.~\cite{unknown} do.",
        r"Smith et al. showed it~\cite{jones}. Adam~\cite{jones} is used. Smith et al. \citep[see][]{jones} do.",
        r"Adam and Dropout~\cite{jones}, ImageNet (2012)~\cite{jones} and Smith and Sons~\cite{jones} are used.",
        r"Smith and Reed~\cite{smith} do, and so do Smith and Jones~\cite{jones}.",
        r"Unlike Smith et al., \citet{jones} showed it. So did \citeauthor{jones} et al.~\cite{jones}.",
    ],
)
def test_names_that_fit_or_say_nothing_of_the_key(tmp_path, body):
    assert paper(tmp_path, body).underlined == []


def test_two_names_that_fit_another_entry_get_its_key(tmp_path):
    draft = paper(tmp_path, r"Smith and Reed~\cite{jones} showed it.")
    assert list(map(draft.after, draft.fixes)) == [r"Smith and Reed~\cite{smith} showed it."]
