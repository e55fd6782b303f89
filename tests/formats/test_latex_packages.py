"""What packages, classes and knitr add to LaTeX. Sentences are given with their keys after a bar."""

import pytest

from citelsp.formats.latex import LATEX
from tests.formats.test_latex import SILT, read

TERMS = r"""\newglossaryentry{w}{name={wadi}, plural=widyan, first={dry river (wadi)}, symbol={W},
    description={a bed, with name=value in it}}
    \longnewglossaryentry{o}{name=Oxbow, text={oxbow lake}}{A long text.

    Of two paragraphs.}
    \newacronym[longplural={degrees of freedom}]{d}{DoF}{degree of freedom}
    \DeclareAcronym{s}{short=ESS, long=erosion study, short-plural=es, long-plural-form=erosion studies}
    \acrodef{x}[IX]{index}\acrodefplural{x}{indices}
"""


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (
            TERMS + r"\gls{w}, \Glspl{w}, \glsfirst{w}, \glssymbol{w}, \GLS{w}",
            "wadi, Widyan, dry river (wadi), W, WADI",
        ),
        (
            TERMS + r"\glspl{o}, \glsentryname{o}, \gls{o}['s], \glsdisp{o}{bends}",
            "oxbow lakes, Oxbow, oxbow lake's, bends",
        ),
        (TERMS + r"\acrfullpl{d}, \acp{s}, \aclp{s}", "degrees of freedom (DoFs), ESSes, erosion studies"),
        (TERMS + r"\aclp{x}, \acsp{x}, \iac{x}, \glslink{w}{beds}", "indices, IXs, an IX, beds"),
        (r"\def\pair(#1,#2){#2 and #1}\pair({wet, red mud},sand)", "sand and wet, red mud"),
        (r"\def\upto#1\stop{\emph{#1}}\upto wet {mud}\stop", "wet mud"),
        (r"\def\opt[#1]#2{#2}\opt[old]{mud}", "mud"),
        (r"\def\Nile/{the Nile}\Nile/ mud", "the Nile mud"),
        (r"\def\word#1 {#1s }\word stone and mud", "stones and mud"),
        ("\\long\\def\\cut#1\\endcut{}mud\\cut Old.\n\nWords.\\endcut", "mud"),
        ("\\long\\def\\/*#1*/{}mud\\/* Old.\n\nWords. */", "mud"),
        (r"\AtBeginDocument{\def\wet{wet mud}Not prose here.}\wet{}", "wet mud"),
        (TERMS + r"\gls+{w}, \glshyperlink{o}", "wadi, oxbow lake"),
        (r"\SaveVerb{a}|%{|mud and \pyv{numpy}", "mud and numpy"),
        (r"\DeclareTotalTCBox{\code}{v}{colback=red}{\texttt{#1}}\code|a % b| too", "X too"),
        (r"\documentclass{agujournal2018}\replaced{sand}{mud}", "mud"),
        (r"\documentclass{agujournal2019}\replaced{mud}{sand}", "mud"),
        (r"\revised{wet mud}", "wet mud"),
        (r"\only <\thestep>{wet}\onslide<\value{step}->mud", "wet mud"),
        (r"\NewDocumentCommand{\pair}{r() m}{#1 #2}\pair(wet){mud}", "wet mud"),
        (r"\let\code\verb \code|a%{| too", "X too"),
        (r"\newcommand{\code}{\verb}\code+numpy+ too", "numpy too"),
        (r"\newcommand{\code}{\lstinline[style={a}]}\code!}%! and \code{numpy}", "X and numpy"),
        (r"\newcommand{\code}[1][]{\lstinline[#1]}\code[a=b]|$%| too", "X too"),
        (r"\def\cpp{\mintinline{c++}}\cpp|a % b| too", "X too"),
        (r"\newmintinline[py]{python}{}\py{a % b} too", "X too"),
        (r"\NewDocumentCommand{\code}{v}{\texttt{#1}}\code|a % b| too", "X too"),
        (r"\CustomVerbatimCommand{\code}{Verb}{fontsize=\small}\code|a % b| too", "X too"),
        (r"\DeclareUrlCommand\site{}\urldef{\home}\url{a%20b}\site{a%20b} or \home", "URL or URL"),
        (r"\lstMakeShortInline[columns=fixed]!!a % b! too", "X too"),
        (r"\replaced[id=A]{mud}{sand}\deleted[id=A]{ and clay}\comment[id=A]{Why so?}", "mud"),
        (r"\documentclass{aastex631}\replaced{sand}{wet} \edit1{mud}\explain{Why so?}\authorcomment2{Hm.}", "wet mud"),
        (r"\annote[A]{wet}{Is it so?} \change{sand}{mud}\note[A]{Why so?}\remove{ and clay}", "wet mud"),
        (r"\usepackage{easyReview}\comment{wet}{Is it so?} \replace{sand}{mud}", "wet mud"),
        (r"\DIFdelbegin \DIFdel{sand }\DIFdelend \DIFaddbegin \DIFadd{mud}\DIFaddend", "mud"),
        (r"\st{sand}\xout{clay}\hl{wet} \fxnote*{Is it so?}{mud}\fxwarning{Why so?}", "wet mud"),
        (r"\newcommand{\replaced}[2]{#2}\replaced{sand}{mud}", "mud"),
        (r"\only<2->{very} \textcolor<+->{red}{wet} \alt<2>{mud}{sand}\pause\onslide<3>", "very wet mud"),
        (r"\newcommand<>{\hot}[1]{\only#2{\color{red}}#1}\hot<2|handout:0>{wet} \visible{mud}<2>", "wet mud"),
        (r"\foreignquote{french}{la boue \textelp{} \textins{et}}", "“la boue … et”"),
        (r"3~m\textsuperscript{3}, R$^2$, $^{14}$C, 2\textsuperscript{nd}, 10$^{5}$", "3 m3, R2, 14C, 2nd, 105"),
        (r"\foreach \x in {1,...,3}{wet} mud", "wet mud"),
        (r"\entry{wet mud}{and sand}", "wet mud and sand"),
        (r"wet\\<2> mud", "wet mud"),
        (r"<<wet>> mud", "<<wet>> mud"),
    ],
    ids=lambda value: value[-30:],
)
def test_markup_reads_as_words(written, words):
    assert read(f"Rivers carry {written} downstream.") == [f"Rivers carry {words} downstream."]


@pytest.mark.parametrize(
    "raised",
    [
        r"\textsuperscript{3}.",
        r".\textsuperscript{[1, 4--6]}",
        "$^{12}$.",
        r".$^{\text{3,4}}$",
        r" \(^{7}\).",
        ".¹²",
        "³.",
    ],
)
def test_raised_numbers_are_a_citation(raised):
    assert read(f"Rivers carry silt{raised} Lakes trap it.") == [f"{SILT}|", "Lakes trap it."]


def test_a_number_raised_after_a_short_word_cites_unless_that_is_a_unit():
    assert read(r"Rivers carry mud\textsuperscript{3}.") == ["Rivers carry mud.|"]
    assert read(r"It covers ten deg\textsuperscript{2}.") == ["It covers ten deg2."]


@pytest.mark.parametrize(
    "hidden",
    [
        "<<a, echo=FALSE>>=\n# HIDDEN $ {\n\nx %in% y@z\n@ % def",
        "  <<>>=\n# HIDDEN\n<<b>>=\n<<a>>\n# HIDDEN\n  @",
        "\\let\\code\\verbatim\\let\\endcode\\endverbatim\\begin{code}HIDDEN\\end{code}",
        "\\NewTCBListing{code}{O{}}{listing only}\\begin{code}HIDDEN\\end{code}",
        "<<a>>=\n# HIDDEN\n@ HIDDEN",
        "\\mode<presentation>\\usetheme{HIDDEN}\\againframe<2>{HIDDEN}",
        "<<left open>>=\n# HIDDEN",
        "\\begin{frame}<2>[t]{Why are they hidden?}{HIDDEN}\\begin{block}<2->{HIDDEN}\\end{block}\\end{frame}",
        "\\frametitle<1>{HIDDEN}\\note<2>[item]{HIDDEN}",
        "\\begin{btSect}[plain]{some files here}\\end{btSect}\\putbib[more files here]",
        "\\newcites{web}{HIDDEN}\\nociteweb{a b c}\\bibliographystyleweb{HIDDEN}",
    ],
)
def test_what_is_not_prose(hidden):
    assert read(f"{SILT}\n\n{hidden.replace('HIDDEN', 'These words are hidden.')}\n\n{SILT}") == [SILT, SILT]


@pytest.mark.parametrize(
    "table",
    [
        r"\begin{deluxetable*}{l}\tablecaption{CAPTION}\startdata CELL \enddata\end{deluxetable*}",
        r"\begin{deluxetable}{l}\startdata CELL \enddata\tablenotetext{a}{CAPTION}\end{deluxetable}",
        r"\begin{talltblr}[entry=Short, caption={CAPTION}]{l} CELL \end{talltblr}",
        r"\begin{longtblr}[note{a} = {CAPTION}]{l} CELL \end{longtblr}",
        r"\begin{NiceTabular}{l}[caption={CAPTION}] CELL \end{NiceTabular}",
        r"\ctable[caption={CAPTION}, pos=h]{l}{}{CELL}",
        r"\begin{table}\tbl{CAPTION}{\begin{tabular}{l}CELL\end{tabular}}\end{table}",
        r"\topcaption{CAPTION}\begin{supertabular}{l}CELL\end{supertabular}",
        r"\begin{lstlisting}[caption={[Short]CAPTION}] CELL \end{lstlisting}",
        r"\begin{table}\begin{tabular}{l}CELL\end{tabular}\tablefoot{CAPTION}\end{table}",
        r"\begin{NiceTabular}{l} CELL\tabularnote{CAPTION} \end{NiceTabular}",
        "<<a>>=\nkable(head(x), caption = 'Rivers carry silt~\\\\cite{a}.') # CELL\n@",
        r"\lstinputlisting[caption={CAPTION}]{a.c}",
        "<<a, fig.cap='Rivers carry silt~\\\\cite{a}.', echo=FALSE>>=\n# CELL\n@",
    ],
)
def test_a_caption_is_read_and_the_cells_are_not(table):
    document = LATEX.parse(
        table.replace("CAPTION", r"Rivers carry silt~\cite{a}.").replace("CELL", "Cells are not prose.")
    )
    assert [(s.text, s.keys, s.wording.kind) for s in document.sentences] == [(SILT, ("a",), "caption")]
    assert len(document.citations) == 1


@pytest.mark.parametrize(
    "quotation",
    [
        "\\begin{displaycquote}[see][3]{a}WORDS\\end{displaycquote}",
        "\\begin{foreigndisplaycquote}{english}{a}[.]WORDS\\end{foreigndisplaycquote}",
        "\\begin{displayquote}[{\\cite[3]{a}}]WORDS\\end{displayquote}",
        "\\blockcquote[3]{a}{WORDS}",
        "\\hyphenblockcquote{english}[3]{a}{WORDS}",
        "\\foreignblockquote{english}[\\cite{a}]{WORDS}",
    ],
)
def test_every_sentence_of_a_quotation_with_its_source_is_cited(quotation):
    words = "Rivers carry silt. Lakes trap it.\n\nDams do too."
    document = LATEX.parse(quotation.replace("WORDS", words) + "\n\nWe doubt all that.")
    assert [sentence.cited for sentence in document.sentences] == [True, True, True, False]
    assert [key for sentence in document.sentences for key in sentence.keys] == ["a"]
    assert [citation.keys for citation in document.citations] == [("a",)]


@pytest.mark.parametrize(
    "citation",
    [
        r"\def\at[#1]#2{\cite[#1]{#2}}\at[3]{a,b}",
        r"\citelist{\cite{a}*{3} \cite{b}}",
        r"\newbibliography{x}\cite{x}{a,b}",
    ],
)
def test_citations(citation):
    assert read(f"Rivers carry silt {citation}.") == [f"{SILT}|a,b"]


@pytest.mark.parametrize(
    ("source", "paths"),
    [
        (r"\newcites{a,b}{A,B}\bibliographya{one}\bibliographyb{two,three}", "one two three"),
        (r"\defaultbibliography{one}\putbib\putbib[two,three]", "one two three"),
        (r"\begin{refsection}[one.bib, two.bib]\end{refsection}\newrefsection[three.bib]", "one.bib two.bib three.bib"),
        (r"\begin{btSect}[plain]{one,two}\end{btSect}", "one two"),
        (r"\newbibliography{x}\bibliography{x}{one}{Title}", "one"),
    ],
)
def test_several_bibliographies(source, paths):
    outline = LATEX.outline(source, LATEX.outline(source).definitions)
    assert [bibliography.path for bibliography in outline.bibliographies] == paths.split()


@pytest.mark.parametrize(
    ("source", "paths"),
    [
        (r"\foreach \n in {1,...,3} {\include{part\n}}", "part1 part2 part3"),
        (r"\foreach[count=\i] \n in {2,4,...,8} \input{\n};", "2 4 6 8"),
        ("\\foreach \\f/\\t in {a/One,%\n b/{Two}}{\\section{\\t}\\input{x/\\f.tex}}", "x/a.tex x/b.tex"),
        (r"\def\all{a, b}\def\load#1{\input{x/#1}}\foreach \f in \all {\load{\f}}", "x/a x/b"),
        (r"\@for\f:=a,b\do{\input{\f}}\forcsvlist{\input}{c,d}", "a b c d"),
        ("<<a, child=c('a.Rnw', \"b.Rnw\"), echo=TRUE>>=\n@\n<<child='c.Rnw', eval=FALSE>>=\n@", "a.Rnw b.Rnw"),
        (
            "<<child=file.path('x', 'a.Rnw')>>=\n@\n\\Sexpr{knit_child('b.Rnw')}\\SweaveInput{c.Rnw}",
            "x/a.Rnw b.Rnw c.Rnw",
        ),
        (r"\foreach \n in {a,...,c} {\def\file{x/\n}\input{\file}}", "x/a x/b x/c"),
        (r"\pgfplotsforeachungrouped \n in {1,2} {\input{\n}}", "1 2"),
        (r"\forloop{n}{1}{\value{n} < 4}{\input{part\arabic{n}}}", "part1 part2 part3"),
        (r"\def\load#1{\IfFileExists{#1}{\input{#1}}{There is no such file as that.}}\load{a}", "a"),
        (r"\loadglsentries[main]{terms}", "terms"),
    ],
)
def test_includes(source, paths):
    outline = LATEX.outline(source, LATEX.outline(source).definitions)
    assert [include.path for include in outline.includes] == paths.split()


def test_a_quotation_may_take_its_full_stop_as_an_option():
    assert read(r"They say \textcquote{a}[.]{it is mud} We doubt it.") == ["They say “it is mud”.|a", "We doubt it."]
