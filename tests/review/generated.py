"""Random manuscripts, full of the markup that a fix could break."""

PLAIN = [
    "rivers",
    "carry",
    "fine",
    "silt",
    "slowly,",
    "(mostly)",
    "e.g. clay",
    "“mud”",
    "2.5",
    "déjà",
    "𝒳-ray",
    "U.S. soil",
    "as follows",
]
MARKUP = {
    "a.tex": r"""\emph{wet sand} ¦ \textbf{very \emph{deep}} ¦ $x_i$ ¦ \(a, b\) ¦ Fig.~\ref{f} ¦ na\"ive ¦ \ours{}
        ¦ \href{http://a.b/c}{a link} ¦ \url{a.b/c%20d} ¦ \verb|x{| ¦ ``so called'' ¦ 50\% ¦ silt---or ¦ \ours
        ¦ banks\index{bank} ¦ {\em old style} ¦ weirs\footnote{They slow the river down.} ¦ \LaTeX\ itself
        ¦ \begin{equation}y = 2\end{equation} ¦ \SI{3}{\metre} ¦ \textcolor{red}{red text} ¦ \unknown{kept words}
        ¦ \hl{marked words} ¦ \change{old}{new words} ¦ \pair(wet,mud) ¦ \gls{mud} ¦ \alert<2>{some words}
        ¦ \enquote{quoted words} ¦ 3~m\textsuperscript{2} ¦ \uppercase{loud words} ¦ ASIDE""",
    "a.md": r"""*wet sand* ¦ **very _deep_** ¦ $x_i$ ¦ `code` ¦ [a link](http://a.b/c) ¦ <http://a.b/c> ¦ @fig-map
        ¦ &amp; ¦ 50\% ¦ "so called" ¦ <!-- aside --> ¦ weirs^[They slow the river down.] ¦ H~2~O ¦ [span]{.mark}
        ¦ {ref}`sec` ¦ `r 1 + 1` ¦ silt---or ¦ [sic] ¦ <i>in situ</i> ¦ [a link](b){.c} ¦ `code`{.python}
        ¦ CO<sub>2</sub> ¦ \textsc{raw words} ¦ [old]{.deletion}[new words]{.insertion} ¦ [some remark]
        ¦ {++added words++} ¦ [[a note]] ¦ ==marked words== ¦ ![an icon](a.png){width=1em}""",
}
FRAMES = {
    "a.tex": [
        *("WORDS", "WORDS", r"\begin{itemize}\item WORDS\end{itemize}", r"\begin{figure}\caption{WORDS}\end{figure}"),
        *(r"\hl{WORDS}", r"\begin{description}\item[Delta] means land. WORDS\end{description}"),
    ],
    "a.md": ["WORDS", "WORDS", "- WORDS", "> WORDS", "::: note\nWORDS\n:::", "[WORDS]{.insertion}"],
}
MACROS = {"a.tex": "\\newcommand{\\ours}{Silt Net}\\def\\pair(#1,#2){#1 #2}\n", "a.md": ""}


def manuscript(chance, name):
    markup = [piece.strip().replace("ASIDE", "% aside\n") for piece in MARKUP[name].split("¦")]

    def sentence():
        words = [chance.choice(chance.choice([PLAIN, markup])) for _ in range(chance.randint(2, 4))]
        spaced = "".join(
            chance.choice(" " if "\n" in before else "   \n") + word
            for before, word in zip(["", *words], words, strict=False)
        )
        return "The delta shows" + spaced + chance.choice([".", ".", "?", "!", " here.", " (or so).", " “then.”"])

    paragraphs = [chance.choice(FRAMES[name]).replace("WORDS", f"{sentence()} {sentence()}") for _ in range(2)]
    return MACROS[name] + "\n\n".join(paragraphs) + "\n"
