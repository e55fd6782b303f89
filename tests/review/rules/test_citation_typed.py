import pytest

from tests.review.rules.papers import BIBLATEX, PLAIN, Paper, entry

BIB = "".join(
    [
        entry("ober", "Obermeyer, Z and Powers, B and Vogeli, C", 2019, doi="10.1126/science.aax2342"),
        entry("bender", "Bender, E and Gebru, T and others", 2021),
        entry("tsne", "van der Maaten, L and Hinton, G", 2008),
        entry("mueller", r"M{\"u}ller, A", 2005),
        entry("who", "{World Health Organization}", 2020),
        entry("lee2019a", "Lee, A", 2019),
        entry("lee2019b", "Lee, A", 2019),
        entry("he", "He, K and Zhang, X and Ren, S", 2016, eprint="1512.03385"),
        entry("other", "Other, A", 1999),
    ]
)


def paper(folder, body, name="a.tex", keyed=r"\citep{other}", **more):
    keyed = keyed if name == "a.tex" else "[@other]"
    draft = Paper(folder, "citation-typed", f"{body}\n\nThis is known {keyed}.", BIB, name, **more)
    draft.fixed = lambda index=0: draft.after(draft.fixes[index]).rpartition("\n\n")[0]
    return draft


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It is biased (Obermeyer 2019).", r"It is biased \citep{ober}."),
        ("Bender et al. (2021) warn of it.", r"\citet{bender} warn of it."),
        (r"However, Bender \emph{et al.}~(2021, p.~3) warn.", r"However, \citet[p.~3]{bender} warn."),
        ("Following Bender et al. 2021, we warn.", r"Following \citet{bender}, we warn."),
        ("We map (e.g., van der Maaten \\& Hinton, 2008, p. 3).", r"We map \citep[e.g.,][p. 3]{tsne}."),
        ("Van der Maaten and Hinton (2008) map it.", r"\citet{tsne} map it."),
        ("It is so (Mueller, 2005; WHO, 2020; Bender\net al., 2021).", r"It is so \citep{mueller,who,bender}."),
        ("It is so [World Health Organization 2020].", r"It is so \citep{who}."),
        (r"It is so (M\"uller 2005).", r"It is so \citep{mueller}."),
        ("It is biased (doi:10.1126/science.aax2342).", r"It is biased \citep{ober}."),
        (r"It is biased, DOI: \url{https://doi.org/10.1126/SCIENCE.aax2342}.", r"It is biased, \citep{ober}."),
        (r"Nets (see \href{https://arxiv.org/abs/1512.03385}{arXiv:1512.03385}).", r"Nets \citep[see][]{he}."),
        ("Nets are deep https://arxiv.org/pdf/1512.03385v2.pdf.", r"Nets are deep \citep{he}."),
        (
            r"\begin{tabular}{ll} He et al. (2016) & 3 \end{tabular}",
            r"\begin{tabular}{ll} \citet{he} & 3 \end{tabular}",
        ),
    ],
)
def test_latex_fixes_that_need_no_judgement(tmp_path, before, after):
    draft = paper(tmp_path, before)
    assert (draft.fixed(), [fix.safe for fix in draft.fixes]) == (after, [True])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It is biased (see Obermeyer et al., 2019, pp. 3-5).", "It is biased [see @ober, pp. 3-5]."),
        ("Bender *et al.* (2021) warn of it.", "@bender warn of it."),
        ("It is biased (<https://doi.org/10.1126/science.aax2342>).", "It is biased [@ober]."),
        ("| a | b |\n|---|---|\n| Nets (He et al. 2016) | 3 |", "| a | b |\n|---|---|\n| Nets [@he] | 3 |"),
    ],
)
def test_markdown_fixes(tmp_path, before, after):
    assert paper(tmp_path, before, "a.md").fixed() == after


@pytest.mark.parametrize(
    ("keyed", "preamble", "after"),
    [
        (r"\cite{other}", PLAIN, r"Bender et al. \cite{bender} warn."),
        (r"\citep{other}", r"\usepackage[numbers]{natbib}" + PLAIN, r"Bender et al. \citep{bender} warn."),
        (r"\parencite{other}", BIBLATEX, r"\textcite{bender} warn."),
    ],
)
def test_a_narrative_citation_uses_only_commands_that_exist(tmp_path, keyed, preamble, after):
    assert paper(tmp_path, "Bender et al. (2021) warn.", keyed=keyed, preamble=preamble).fixed() == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It is so (Lee 2019b).", r"It is so \citep{lee2019b}."),
        ("It is so (Lee 2019a,b).", r"It is so \citep{lee2019a,lee2019b}."),
        ("Nets are deep (He et al. 2015).", r"Nets are deep \citep{he}."),
        ("It is so (Okafor et al. 2001; Mueller 2005).", r"It is so \citep{mueller} (Okafor et al. 2001)."),
        ("Nets are deep (ResNet; He et al. 2016).", r"Nets are deep (ResNet; \citet{he})."),
        (r"\href{https://doi.org/10.1000/x}{Mueller (2005)} says so.", r"\citet{mueller} says so."),
        (r"\begin{abstract}So (WHO 2020).\end{abstract}", r"\begin{abstract}So \citep{who}.\end{abstract}"),
        ("It is so (CI [1, 2], Mueller 2005).", r"It is so (CI [1, 2], \citet{mueller})."),
        ("Mueller's (2005) idea holds.", r"Mueller's \citep{mueller} idea holds."),
        (
            r"See \href{https://arxiv.org/abs/1512.03385}{this}.",
            r"See \href{https://arxiv.org/abs/1512.03385}{this} \citep{he}.",
        ),
    ],
)
def test_fixes_that_are_for_the_author_to_judge(tmp_path, before, after):
    draft = paper(tmp_path, before)
    assert (draft.fixed(), any(fix.safe for fix in draft.fixes)) == (after, False)


@pytest.mark.parametrize(
    ("body", "typed"),
    [
        ("It is so (Okafor 2001).", "(Okafor 2001)"),
        (r"It is \hl{so, as Mueller (2005) says}.", "Mueller (2005)"),
        ("Okafor (2001) showed it.", "Okafor (2001)"),
        ("However, Okafor and McKay (2001) differ.", "Okafor and McKay (2001)"),
        ("It is so (Bender and Okafor 2021).", "(Bender and Okafor 2021)"),
        ("It is so, by arXiv:2001.00001 at least.", "arXiv:2001.00001"),
        (r"It is so (Mueller 2005\footnote{A note.}).", r"(Mueller 2005\footnote{A note.})"),
        (r"It is so (Mueller 2005; \citealp{he}).", r"(Mueller 2005; \citealp{he})"),
    ],
)
def test_found_without_a_fix(tmp_path, body, typed):
    draft = paper(tmp_path, body)
    assert (draft.underlined, draft.fixes) == ([typed], [])


@pytest.mark.parametrize(
    "body",
    [
        "We train on it (ImageNet 2012), as at the contest (NeurIPS, 2020) and in Tulum (2019).",
        "We met (March 2019; Nairobi, Kenya, 2020) after the Paris Agreement (2015) (Census 2010).",
        "Tulum is warm. We dug there (Tulum, 2019) with Excel (Microsoft Corporation, 2018).",
        r"Bender et al. (2021)~\cite{bender} warn, and Okafor (2001) \cite{other} showed it.",
        r"Mueller (2005) showed that it is so \citep{mueller}, as (\citeauthor{he}, 2016) did.",
        "They say ``it is biased (Obermeyer 2019)'' there. % (Mueller 2005) doi:10.1000/x",
        r"The data are available at \url{https://doi.org/10.1126/science.aax2342}. Our code (doi:10.5281/zenodo.1).",
        "\\section*{Data availability}\nSee doi:10.1000/x for it.",
        r"It is biased \citep{ober} (doi:10.1126/science.aax2342). It is so \cite{10.1000/x}.",
    ],
)
def test_what_is_no_typed_citation(tmp_path, body):
    assert paper(tmp_path, body).underlined == []


def test_a_manuscript_without_keys_is_left_alone(tmp_path):
    assert paper(tmp_path, "It is biased (Obermeyer 2019).", keyed=r"\cite{TODO}").found == []
