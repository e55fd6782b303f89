"""Seeded, so that a failure can be replayed. CITELSP_FUZZ_SEEDS=20000 turns these into a fuzzing run."""

import os
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from citelsp.formats.latex.commands import latex_to_text
from citelsp.formats.registry import FORMATS
from citelsp.prose.blocks import block_cache
from citelsp.prose.placement import place_after

SEEDS = range(int(os.environ.get("CITELSP_FUZZ_SEEDS", "250")))
COMMON = ["Rivers carry silt", " and it settles", ". ", ".", " ", "\n", "\n\n", "\n\n", "é😀", ", ", "{", "}", "[", "]"]
COMMON += ["$", "$$", "\\", "\t", "\r\n", "\x0c", "\u2028", "\0", "(", ")", "~", "`", "%", "#", "x", "1", "\ue000", "|"]
LATEX = r"""\cite \cite{a} \citep[x][y]{a,b} \parencites(a)[b]{c}{d} \citet{ \emph{ \textbf{ \footnote{ \caption{ \item
    \item[ \section{ \section[ \begin{ \begin{equation} \end{equation} \begin{figure} \end{figure} \begin{verbatim}
    \end{verbatim} \begin{tabular} \end{tabular} \begin{proof} \end{proof}
    \begin{document} \end{document} \iffalse
    \iftrue \else \fi \ifx \ifnum1<2 \newif\ifa \ifa \atrue \verb \verb| \url{ \href{a}{ \[ \] \( \) \\
    \" \c \m \n \m{
    \newcommand{\m}[1]{a.#1b} \newcommand{\n}{\m\n} \def\n{\cite} \let\m\n \newcommand{\m}[2][z]{\footnote{#2}#1#2}
    \newcommand{ \def \newenvironment{q}{\[}{\]} \begin{q} \end{q} \input \input{a} \endinput \bibitem{k} \SI{1}{
    \gls{a} \texttt{ \enquote{ \textcquote{a}{ \citetext{ \ifthenelse{a}{ \abstract{ \ea \z
    \ref{ \unknown{ $^{\cite{a}}$
    \begin{thebibliography} \end{thebibliography} \begin{theorem}[\cite{a}] \def\m{\begin{equation}} \subfloat[
    \newacronym{a}{\gls{a}}{b} %citelsp:off %citelsp:ignore-next
    <<a>>= @ <<fig.cap='a'>>= \def\m(#1,#2){#2} \def\n#1\stop{#1} \stop \hl{ \change{a}{ \only<1>{ \alt<2>{ \bib{a}{b}{
    \entry{a}{b}{} \endentry \foreach\x in{1,...,3}{ \begin{displaycquote}{a} \end{displaycquote} \textsuperscript{1}
    \begin{longtblr}[caption= \newglossaryentry{a}{name= \MakeShortVerb! ! = \def\m{\lstinline}"""
MARKDOWN = r"""[@a] [@ @b @{ [-@a;@b] @fig-a [@] ``` ```{r} ```{note} ```{figure} ```{math}
    ::: :::{note} ::::{.a} ~~~ <!--
    --> * ** _ ^[ [^1] [^1]: ![ ](u) ]{.a} ][r] {#a} {{<include_a>}} {{ }} {% %} {## ##} <div> </div> <table> </table>
    <b> <http://a> http://a.b/c {cite}`a` {cite:p}` {ref}`a` --- +++ +--+ -_ >_ 1._ a._ :_ Table:_ #_ ____ |a|b| |-|-|
    &amp; &#0; \begin{align} \end{align} \cite{a} \footnote{ \( \) \[ \] (a)= (@a)_ a:_b :name:_a ^1^ ~~ [@tag:a]:_b
    [a](doi:1) ---_--- === \@ref(a) <sup>1</sup> `a`{=latex} [!NOTE]
    %% == {++ ++} {-- --} {~~ ~> ~~} [[a]] [[@a]] ![[a]] ]{.deletion} (ref:a) ```{r,fig.cap=" " #|_fig-cap:_
    ```{lemma,a} <caption> </caption> </b> ```{=latex} ```{list-table}_a"""
TYPST = r"""@ @a @a[ @fig-a <a> <b #cite( #cite(<a>) #cite(label("a")) #ref( #footnote[ #figure( caption: abstract:
    #f[ #f( ) ] #let~f(k)~=~cite(k) #let~a~=~[ #let #show: #set #if~false~[ else #for~x~in~("a",)~{ #include
    #include~"a" x #import~"a" " ' * _ =~ -~ +~ /~a: ``` // /* */ \u{d800} \u{ => ; #{ #( #context #link("a")[
    #link() #heading(level:~2)[ #super[1] #quote(attribution:~<a>,~block:~true)[ #table( #todo[cite] #a #sym.a
    http://a.b -- ... .a #bibliography("a.bib" #raw()"""
PIECES = {
    "typst": COMMON * 2 + [piece.replace("~", " ") for piece in TYPST.split()],
    "latex": COMMON * 3 + LATEX.split(),
    "markdown": COMMON * 2 + ["\n"] * 20 + ["_"] + [piece.replace("_", " ") for piece in MARKDOWN.split()],
}
WELL_FORMED = {
    "typst": r"""silt|clay|the delta|_very fine sand_|*mud*|$x_1$|`a_b`|#link("http://a.b")[a gauge]
        |http://a.b/c|naïve|@fig-a
        |(mostly loam)|"quoted words"|#emph[slow water]|bank#footnote[It floods each spring.]
        |H#sub[2]O|\*|$ a = b $|#qty(3)""",
    "latex": r"""silt|clay|the delta|\emph{very fine sand}|\textbf{mud}|$x_1$
        |\ours{}|\ours|\rev{wet and heavy soil}|na\"ive
        |\href{a%b}{a gauge}|\url{a%b}|\verb+a_b+|(mostly loam)|``quoted words''|Figure~\ref{a}|{\em slow water}|\see{a}
        |bank\footnote{It floods each spring.}|\SI{3}{\metre}|rock\index{rock}
        |\gls{a}|\unknown{deep pools}|\(y\)|caf\'e
        |\[ a = b \]|\textcolor{red}{a red bed}|\texttt{numpy}|\enquote{a weir}|\twice{salt marsh}|\LaTeX|10\%|\AA""",
    "markdown": r"""silt|clay|the delta|*very fine sand*|**mud**|$x_1$|`a_b`|[a gauge](http://a.b)|<http://a.b>|naïve
        |(mostly loam)|"quoted words"|@fig-a|[slow water]{.smallcaps}|bank^[It floods each spring.]|&amp;|<b>rock</b>
        |[a weir][ref]|{term}`salt marsh`|H~2~O|\*|{{< var a >}}|$$a = b$$|http://a.b/c|\emph{deep pools}|[^1]|_wet_""",
}
MACROS = r"""\newcommand{\ours}{Deep Delta}\newcommand{\rev}[1]{\textcolor{blue}{#1}}
\newcommand{\see}[1]{Table~\ref{#1}}\newcommand{\twice}[1]{the #1 or #1 there}
"""

pytestmark = pytest.mark.parametrize("language", PIECES)


def soup(rng, language, pieces=40):
    return "".join(rng.choices(PIECES[language], k=rng.randint(1, pieces)))


def manuscript(rng, language):
    words = [word.strip() for word in WELL_FORMED[language].split("|")]
    sentences = (f"Rivers carry {' '.join(rng.choices(words, k=rng.randint(1, 4)))}." for _ in range(3))
    text = "".join(sentence + rng.choice([" ", "\n", "\n\n"]) for sentence in sentences)
    return MACROS + text if language == "latex" else text


def summary(source, language):
    document = FORMATS[language].parse(source)
    sentences = [(s.start, s.end, s.text, s.keys, s.cited, s.skipped, s.section) for s in document.sentences]
    return sentences, document.warnings, document.citations, document.contexts, FORMATS[language].outline(source)


def test_nothing_raises_and_every_offset_lies_in_the_source(language):
    for seed in SEEDS:
        rng = random.Random(seed)
        source = soup(rng, language)
        document, declared = FORMATS[language].parse(source), FORMATS[language].outline(source)
        spans = [(problem.offset,) * 2 for problem in (*document.warnings, *declared.includes)]
        spans += [span for citation in document.citations for span in (citation[:2], citation.keys_span)]
        spans.append(FORMATS[language].key_at(source, rng.randint(0, len(source))) or (0, 0))
        for sentence in document.sentences:
            spans.append((sentence.start, sentence.end))
            spans += [(place_after(sentence, word).insert_at,) * 2 for word in range(len(sentence.text.split()))]
        assert all(0 <= start <= end <= len(source) for start, end in spans), (seed, source)
        starts = [sentence.start for sentence in document.sentences]
        assert starts == sorted(starts), (seed, source)
        assert isinstance(latex_to_text(source), str)


def test_a_fix_makes_its_sentence_cited_and_changes_nothing_else(language):
    fix = {"latex": "~\\cite{new}", "markdown": " [@new]", "typst": " #cite(<new>);"}[language]
    for seed in SEEDS:
        rng = random.Random(seed)
        source = manuscript(rng, language)
        before = FORMATS[language].parse(source).sentences
        index = rng.randrange(len(before))
        at = place_after(before[index], rng.randrange(len(before[index].text.split()))).insert_at
        fixed = source[:at] + fix + source[at:]
        after = FORMATS[language].parse(fixed).sentences
        # A citation that ends up as part of the grammar is read as a word.
        texts = [[re.sub(" Author", "", sentence.text) for sentence in sentences] for sentences in (before, after)]
        assert texts[0] == texts[1], (seed, fixed)
        assert [sentence.keys for sentence in after] == [("new",) * (i == index) for i in range(len(after))], fixed


def test_the_cache_never_changes_a_result(language):
    for seed in SEEDS[: len(SEEDS) // 3]:
        rng = random.Random(seed)
        versions = ["\n\n".join(soup(rng, language, 6) for _ in range(6))]
        for _ in range(5):
            at = rng.randint(0, len(versions[-1]))
            versions.append(versions[-1][:at] + soup(rng, language, 2) + versions[-1][at + rng.choice([0, 0, 5, 99]) :])
        cached = [summary(source, language) for source in versions]
        for source, result in zip(versions, cached, strict=True):
            block_cache.cache_clear()
            assert summary(source, language) == result, (seed, versions)


def test_a_byte_order_mark_and_crlf_change_only_offsets(language):
    for seed in SEEDS:
        rng = random.Random(seed)
        source = manuscript(rng, language) + soup(rng, language, 15).replace("\r", "")
        saved = "\ufeff" + source.replace("\n", "\r\n")
        clean, windows = (
            [
                (s.text, s.keys, s.skipped, text[s.start : s.end].split())
                for s in FORMATS[language].parse(text).sentences
            ]
            for text in (source, saved)
        )
        assert clean == windows, (seed, source)


def test_threads_agree(language):
    sources = [manuscript(random.Random(seed % 20), language) for seed in range(100)]
    expected = [summary(source, language) for source in sources]
    block_cache.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda source: summary(source, language), sources)) == expected
