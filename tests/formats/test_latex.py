"""Each example is some LaTeX and the sentences that it should give, with their keys after a bar."""

import pytest

from citelsp.formats.latex import LATEX
from citelsp.formats.latex.commands import latex_to_text
from citelsp.prose.placement import place_after

SILT = "Rivers carry silt."


def read(source):
    return [f"{s.text}|{','.join(s.keys)}" if s.cited else s.text for s in LATEX.parse(source).sentences]


@pytest.mark.parametrize(
    "citation",
    r"""\cite{a,b}; \citep*[see][p.~3]{a, b}; \Citep{a,b}; \citealp{a,b}; \autocite[{[3]}]{a,b}; \cite {a,b}
    ; \cite [p] {a,b}; \parencites(see)(too)[1]{a}[cf.][2]{b}; \footcites{a}{b}; \Smartcite{a,b}; \supercite{a,b}
    ; \cite<see>[too]{a,b}; \shortcite{a,b}; \citeNP{a,b}; \pvolcite[see]{2}[3]{a,b}; \cite{a,*b}; \cite{a,b}*{Thm 2}
    ; \citeaffixed{a,b}{see}; \parencitetv{a,b}; \citetext{see \citealp{a}, \citealp{b}}; \cite{[See ][]a,b}
    ; $^{\cite{a,b}}$; \textsuperscript{\cite{a,b}}; \mbox{\cite{a,b}}; \protect\cite{a,b,}""".split(";"),  # noqa: SIM905
)
def test_citation_commands(citation):
    assert read(f"Rivers carry silt{citation.rstrip()}.") == [f"{SILT}|a,b"]


@pytest.mark.parametrize("command", ["citet", "textcite", "citeA", "newcite", "citeauthor", "onlinecite", "Citet*"])
def test_narrative_citations_are_part_of_the_sentence(command):
    (citation,) = LATEX.parse(rf"As \{command}{{a}} found, rivers carry silt.").sentences[0].citations
    assert citation.narrative
    assert citation.keys == ("a",)


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"\newcommand{\see}[1]{\citep[see][]{#1}}", r"\see{a}"),
        (r"\newcommand\see[2][1]{\cite[p.~#1]{#2}}", r"\see[a longer note]{a}"),
        (r"\def\see#1#2{\cite[#2]{#1}}", r"\see{a}{17}"),
        (r"\let\see=\citep", r"\see[3]{a}"),
        (r"\newcommand{\see}{\citep[see][]}", r"\see{a}"),
        (r"\newcommand{\see}{\cite{a}}", r"\see{}"),
        (r"\NewDocumentCommand{\see}{s O{} m}{\parencite[#2]{#3}}", r"\see*{a}"),
        (r"\newcommand{\inner}[1]{\cite{#1}}\newcommand{\see}[1]{\inner{#1}}", r"\see{a}"),
        (r"\let\old\cite\renewcommand{\cite}[1]{\old{#1}}", r"\cite{a}"),
        (r"\newcommand{\ycite}[2]{\cite[#1]{#2}}", r"\ycite{3}{a}"),
        (r"\DeclareCiteCommand{\source}{}{\printfield{year}}{,}{}", r"\source{a}"),
    ],
)
def test_macros_that_wrap_a_citation(definition, use):
    assert read(f"{definition}\nRivers carry silt {use}.") == [f"{SILT}|a"]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (r"Erd\H{o}s, G\"odel, Fran\c cois, na\"\i ve {\AA}se, Stra\ss e", "Erdős, Gödel, François, naïve Åse, Straße"),
        (r"5\% of \$3 \& a--b ``c''", "5% of $3 & a–b “c”"),
        (r"\SI{3.5}{\kilo\metre\per\second} or \qtyrange{1}{2}{\percent}", "3.5 km/s or 1 to 2%"),
        (r"$25^\circ$C, CO$_2$, $95\%$, \(k\)-means, $a \text{ if $b$}$", "25°C, CO2, 95%, X-means, X"),
        (r"\cref{fig:a}, Eq.~\eqref{b}, \tabref{c}, \ref{d}", "Figure 1, Eq. (1), Table 1, 1"),
        (r"\verb|\cite{x}%| or \lstinline{a%b} or \mintinline{c}{f(){}} or \texttt{numpy}", "X or X or X or numpy"),
        (r"\MakeShortVerb{\|}|a{%| too", "X too"),
        (r"\href{http://a/b%20c#d}{a map} at \url{a/~b%20c}", "a map at URL"),
        (r"\newacronym{g}{GPU}{graphics unit}\glspl{g}, \acrlong{g}", "GPUs, graphics unit"),
        (r"\DeclareAcronym{m}{short=ML, long={machine learning}}\acf{m}", "machine learning (ML)"),
        (r"\newcommand{\ours}{\textsc{Reef}\xspace}\ours{} and \ours too", "Reef and Reef too"),
        (r"\odd[x=1]{very slow} \tint{red}{deep water}\mark{sec:a}", "very slow deep water"),
        (r"mud\index{mud!wet}\label{a}\todo[inline]{Check this.}\nocite{z}\citestyle{z}\vspace{1em}", "mud"),
        (r"\newcommand{\gone}[1]{}mud\gone{Old words.}", "mud"),
        (r"\newcommand{\ann}[1]{{\color{red}[Ann: #1]}}mud\ann{Is that so?}", "mud"),
        (r"\newcommand{\new}[1]{\ifmarked\emph{#1}\else#1\fi}\new{wet mud}", "wet mud"),
        (r"\let\plain\name\renewcommand{\name}[1]{\plain{#1}}\name{wet mud}", "wet mud"),
        ("m%\n  ud\\\\% gone\nand\\\\[2mm] sand", "mud and sand"),
        ("\n\\[ x = \\left\\{ y \\right. \\]\nof mud", "X of mud"),
        ("\n\n\\begin{equation}\nx,\n\\end{equation}\n\nof mud", "X, of mud"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be x_1 \ee of mud", "X of mud"),
        (r"\newenvironment{law}{\begin{equation}}{\end{equation}}\begin{law}x_1\end{law} of mud", "X of mud"),
        (r"\input{share.tex} of mud", "X of mud"),
    ],
)
def test_markup_reads_as_words(written, words):
    assert read(f"Rivers carry {written} downstream.") == [f"Rivers carry {words} downstream."]


@pytest.mark.parametrize(
    "hidden",
    [
        *(
            f"\\begin{{{name}}}\nHIDDEN {{ $\n\nHIDDEN\n\\end{{{name}}}"
            for name in ("verbatim", "lstlisting", "minted", "comment", "tikzpicture", "algorithmic", "tabular*", "exe")
        ),
        "\\begin{verbatim}\n\\end{document} % HIDDEN \\end{verbatim}",
        "\\begin{tabular}{l}\\begin{tabular}{l}a\\end{tabular} HIDDEN\n% \\end{tabular}\nHIDDEN\\end{tabular}",
        "\\lstnewenvironment{py}{}{}\\begin{py}HIDDEN\\end{py}",
        "\\excludecomment{old}\\begin{old}HIDDEN\\end{old}",
        "\\iffalse $a \\iff b$ \\ifx a b \\fi \\newif\\ifx % \\fi\n\nHIDDEN \\ifthenelse{a}{b}{c}\\fi",
        "\\iftrue\\else HIDDEN\n\nHIDDEN \\fi",
        "\\if0\nHIDDEN\n\\fi",
        "\\def\\blind{0}\\ifnum\\blind=1 HIDDEN\\fi",
        "\\newif\\ifdraft\\ifdraft HIDDEN\\fi",
        "\\newif\\ifdraft\\drafttrue\\ifdraft\\else HIDDEN\\fi",
        "\\newtoggle{long}\\iftoggle{long}{HIDDEN}{}",
        "\\newcommand{\\unused}{HIDDEN\n\nHIDDEN}\\def\\other#1.{HIDDEN}",
        "\\title{HIDDEN}\\author{A\\thanks{HIDDEN}}\\section[HIDDEN]{HIDDEN}",
        "\\postal{Some Street, Some Town}",
        "\\ea \\gll HIDDEN\\\\ \\ea HIDDEN \\z\n\nHIDDEN \\z",
        "\\pex HIDDEN\n\nHIDDEN \\xe",
        "\\ex. HIDDEN",
        "\\begin{thebibliography}{9}\\bibitem{a} HIDDEN\n\nHIDDEN\\end{thebibliography}",
        # Left open while typing.
        "\\begin{equation} HIDDEN",
        "\\begin{verbatim} HIDDEN",
        "\\begin{tabular}{l} HIDDEN",
        "\\iffalse HIDDEN",
        "\\[ HIDDEN",
        "\\section{HIDDEN",
        "\\newcommand{\\a}{HIDDEN",
    ],
)
def test_what_is_not_prose(hidden):
    hidden = hidden.replace("HIDDEN", "These words are hidden.")
    assert read(f"{SILT}\n\n{hidden}\n\n{SILT}\n\\begin{{equation}}x\\end{{equation}}")[:2] == [SILT, SILT]


@pytest.mark.parametrize("opener", ["$", "\\(", "{", "\\emph{", "\\cite{a", "\\cite[", "\\footnote{", "\\begin{proof}"])
def test_something_unclosed_spoils_one_paragraph(opener):
    last = LATEX.parse(f"It starts {opener} here\n\nRivers carry {{silt}} at $x$~\\cite{{b}}.").sentences[-1]
    assert (last.text, last.keys, last.skipped) == ("Rivers carry silt at X.", ("b",), None)


def test_only_the_document_is_prose():
    assert read(f"\\documentclass{{a}}\nSome stray words.\\begin{{document}}{SILT}\\end{{document}}\n\nOld notes.") == [
        SILT
    ]
    assert read(f"\\ifx\\a\\b\\endinput\\fi {SILT}\n\\endinput\n\nOld notes.") == [SILT]


def test_both_branches_are_read_when_the_condition_is_not_known():
    assert read(f"\\ifarxiv {SILT} \\else Lakes trap it. \\fi") == [SILT, "Lakes trap it."]


def test_captions_footnotes_and_items_stand_alone():
    source = r"""Rivers\footnote{Most of them do \cite{a}.} carry
        \begin{figure}\includegraphics{a} (a) Left side\caption[Short]{A delta from above.}\end{figure}
        silt. \begin{longtable}{l}\caption{Loads by river.}\\ The Nile in flood \cite{b}\end{longtable}
        \begin{description}\item[Deltas] grow at the coast \item[Note:] Dams stop that\end{description}"""
    document = LATEX.parse(source)
    assert [(s.text, s.wording.kind, s.cited) for s in document.sentences] == [
        (SILT, "body", True),
        ("Most of them do.", "footnote", True),
        ("A delta from above.", "caption", False),
        ("Loads by river.", "caption", False),
        ("Deltas grow at the coast", "item", False),
        ("Dams stop that", "item", False),
    ]
    assert [source[c.start : c.end] for c in document.citations] == [r"\cite{a}", r"\cite{b}"]


def test_acronyms_are_defined_by_their_list():
    assert read(r"\begin{acronym}\acro{g}[GPU]{graphics unit}\end{acronym} We use a \ac{g} here.") == [
        "We use a GPU here."
    ]


def test_a_citation_in_a_theorems_title_supports_it():
    assert read(rf"\begin{{theorem}}[{{\cite[p.~2]{{a}}}}] {SILT} \end{{theorem}}") == [f"{SILT}|a"]


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        (r"\newcommand{\ours}{Deep Reef}We built \ours{}¦ last year.", 2),
        (r"\newcommand{\new}[1]{\emph{#1}}\new{Rivers carry silt¦. Lakes trap it.}", 2),
        (r"\newcommand{\fig}[1]{Figure~\ref{#1}}Look at \fig{a}¦ now.", 2),
        (r"Look at \href{a}{the new map}¦ now.", 3),
        (r"Look at {\em the new map}¦ now.", 3),
    ],
)
def test_a_citation_goes_where_it_breaks_nothing(marked, word):
    sentence = LATEX.parse(marked.replace("¦", "")).sentences[0]
    assert place_after(sentence, word).insert_at == marked.index("¦")


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("The {DNA} of\n  rivers", "The DNA of rivers"),
        (r"M{\"u}ller's \emph{in vivo} 5% \& more & so---on", "Müller's in vivo 5% & more & so—on"),
        (r"The $\alpha$-helix of {CO}$_2$ in $O(n^2)$", "The α-helix of CO2 in O(n2)"),
    ],
)
def test_bibliography_fields(field, text):
    assert latex_to_text(field) == text


@pytest.mark.parametrize(
    ("maths", "after", "expected"),
    [
        (r"\[ q = a v \]", "Note that it varies.", ["The flow is X", "Note that it varies."]),
        (r"\[ q = a v \]", "Manning aside.", ["The flow is X Manning aside."]),
        (r"\[ q = a v, \]", "The area being fixed.", ["The flow is X, The area being fixed."]),
        ("$q$", "A per day.", ["The flow is X A per day."]),
    ],
)
def test_displayed_maths_without_a_full_stop_ends_a_sentence_if_another_plainly_begins(maths, after, expected):
    assert read(f"The flow is {maths}\n{after}") == expected
