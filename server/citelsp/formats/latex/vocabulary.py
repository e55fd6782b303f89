"""Commands that need no code of their own: what each takes, and what it prints.

A signature has a letter for each argument, as in `Cursor.argument`; "T" is the argument whose text is kept.
So is "F", but a bare citation within it does not compile; nor, even in a box, within "S".
"""


def by_name(names_by_value: dict[str, str]) -> dict[str, str]:
    return {name: value for value, names in names_by_value.items() for name in names.split()}


def pairs(listed: str) -> dict[str, str]:
    """From "name=value name=value"."""
    return dict(pair.split("=", 1) for pair in listed.split())


# These mean the same however the author has redefined them.
STANDARD = by_name(
    {
        "": """relax protect noindent indent centering raggedright raggedleft sloppy fussy xspace unskip ignorespaces
            leavevmode nobreak allowbreak clearpage cleardoublepage newpage onecolumn frontmatter mainmatter backmatter
            listoffigures listoftables makeatletter makeatother begingroup endgroup bgroup egroup global long
            expandafter noexpand phantomsection selectfont normalfont normalsize tiny scriptsize footnotesize small
            large Large LARGE huge Huge em it bf sf tt rm sc sl itshape bfseries mdseries upshape scshape slshape
            rmfamily sffamily ttfamily boldmath unboldmath strut null hline toprule midrule bottomrule qed qedhere
            FloatBarrier balance linenumbers nolinenumbers singlespacing onehalfspacing doublespacing frenchspacing
            printindex makeindex makeglossaries glsresetall acresetall today vfill hrule unless @ - / ! ) ]
            DIFaddbegin DIFaddend DIFdelbegin DIFdelend DIFaddbeginFL DIFaddendFL DIFdelbeginFL DIFdelendFL""",
        "o": """linebreak nolinebreak pagebreak nopagebreak footnotemark printbibliography printglossary printglossaries
            printacronyms twocolumn listofchanges""",
        "sog": """label index glossary vspace addvspace includegraphics includesvg includepdf
            verbatiminput VerbatimInput color pagecolor pagestyle thispagestyle pagenumbering enlargethispage phantom
            hphantom vphantom stepcounter refstepcounter selectlanguage linespread setstretch graphicspath includeonly
            theoremstyle urlstyle usetikzlibrary hyphenation cline markright newlength fontfamily fontseries fontshape
            glsadd noalign plotone epsscale epsfig psfig tnote tablenotemark SweaveOpts
            addeditor definechangesauthor glsreset glsunset acused acreset""",
        "sol": """title subtitle author date thanks affiliation affil institute todo missingfigure
            marginpar hypersetup captionsetup lstset tikzset pgfplotsset geometry sisetup setlist tcbset setminted
            AtEndDocument typeout message pdfinfo tikz xymatrix sout deleted pdfcomment tablehead
            tabletail tablefirsthead tablelasttail csvautotabular""",
        "ogg": """markboth addtocontents numberwithin fontsize nomenclature inputminted rule pdfbookmark plottwo
            PassOptionsToPackage counterwithin""",
        "mm": "setlength addtolength setcounter addtocounter settowidth settoheight",
        "go": "newcounter",
        "sml": "DeclareMathOperator DeclareUnicodeCharacter",
        "mll": "DeclarePairedDelimiter",
        "oggg": "addcontentsline definecolor crefname Crefname",
        "gol": "newcolumntype",
        "soT": """emph textit textsl textsc textsf textrm textup textmd textnormal text mbox hbox fbox underline
            textsubscript MakeUppercase MakeLowercase centerline added chadded""",
        "S": "uppercase lowercase",
        "F": "uline uuline uwave dashuline dotuline DIFadd DIFaddFL",
        "oG": "xout chdeleted chcomment DIFdel DIFdelFL pdfmargincomment strikeThrough",
        "oTG": "chreplaced pdfmarkupcomment pdftooltip",
        "ooT": "makebox framebox",
        "ogT": "textcolor colorbox rotatebox foreignlanguage hyperlink hypertarget adjustbox",
        "goT": "scalebox",
        "gooT": "raisebox",
        "sggT": "resizebox fcolorbox multicolumn",
        "ooogT": "parbox",
    }
)
# These are usual, but the author's own definition wins.
CONVENTIONAL = by_name(
    {
        "": """lsptoprule lspbottomrule z zl xe IEEEpeerreviewmaketitle iclrfinalcopy aclfinalcopy cvprfinalcopy
            BibitemOpen EOS mode""",
        "o": "largerpage togglepaper pause cbstart cbend cbdelete glsaddall",
        "sog": """is il ia iw orcid orcidlink inst altaffiliation shorttitle shortauthors titlerunning authorrunning
            correspondingauthor ccsdesc pacs received accepted published jambox ChapterDOI BibitemShut
            bibAnnoteFile icmltitle icmltitlerunning icmlkeywords column againframe usetheme usecolortheme
            BeginKnitrBlock EndKnitrBlock""",
        "sol": "comment fixme address email TODO FIXME ignore marginnote software facilities",
        "gg": "epigraph altaffiltext icmlaffiliation icmlcorrespondingauthor",
        "T": "isi ili iai natexlab bibnamefont bibfnamefont citenamefont",
        "gT": "bibinfo bibfield",
        # Revisions, as if all were accepted: AASTeX, A&A, changes, trackchanges, easyReview, fixme and soul.
        "oG": "remove note explain st LEt LEm",
        "oF": "add hl ul so caps",
        "oT": "highlight chhighlight highLight",
        "oTG": "replaced",
        "oFG": "annote",
        "oGF": "change replace substitute",
        "mT": "edit",
        "mG": "authorcomment",
    }
)
# Their last argument may ask for a citation. The first kind holds nothing but notes, and the second prose as well.
NOTES = frozenset(
    """todo TODO fixme FIXME comment note marginpar marginnote pdfcomment pdfmargincomment chcomment authorcomment
    explain""".split()
)
HIGHLIGHTS = frozenset({"textcolor", "colorbox", "hl", "highlight"})

# What these print is LaTeX again.
WORDS = {character: character for character in "%$&#_{}"} | {"etal": "et al."}
WORDS |= {"harvardand": "and", "harvardyearleft": "(", "harvardyearright": ")", "bibrangedash": "–"}
WORDS |= pairs(
    r"""TeX=TeX LaTeX=LaTeX LaTeXe=LaTeX2e BibTeX=BibTeX XeLaTeX=XeLaTeX slash=/ hyp=- textbackslash=\ textunderscore=_
    textasciitilde=∼ textless=< textgreater=> textbar=| textmu=μ S=§ P=¶ pounds=£ euro=€ degree=° dots=… ldots=…
    eg=e.g. Eg=E.g. ie=i.e. Ie=I.e. cf=cf. etc=etc. vs=vs. wrt=w.r.t."""
)
SPACES = (" ", "\n", "\t", ",", ";", ":", ">", "nobreakspace", "thinspace")  # after which no sentence starts
WIDE_SPACES: tuple[str, ...] = (
    "quad",
    "qquad",
    "enspace",
    "enskip",
    "space",
    "hfill",
    "hfil",
    "newline",
    "newblock",
    "and",
    "break",
)
WIDE_SPACES += tuple(f"bibnamedelim{letter}" for letter in "abcdi")

# The word that a cross-reference prints before its number; "" where it prints none, and None where the label tells.
REFERENCES: dict[str, str | None] = {
    **dict.fromkeys(("ref", "pageref", "subref", "vpageref", "labelcref", "ref*"), ""),
    **dict.fromkeys(("autoref", "Autoref", "cref", "Cref", "vref", "Vref", "nameref", "prettyref", "zcref"), None),
    **dict.fromkeys(("crefrange", "Crefrange", "cpageref"), None),
}
LABEL_PREFIXES = pairs(
    """fig=Figure tab=Table tbl=Table eq=Equation math=Equation ch=Chapter app=Appendix alg=Algorithm thm=Theorem
    theo=Theorem lem=Lemma prop=Proposition cor=Corollary def=Definition lst=Listing ex=Example"""
)

UNITS = pairs(
    """femto=f pico=p nano=n micro=μ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T peta=P
    metre=m meter=m gram=g kilogram=kg second=s minute=min hour=h day=d ampere=A kelvin=K mole=mol
    candela=cd hertz=Hz newton=N pascal=Pa joule=J watt=W coulomb=C volt=V farad=F ohm=Ω siemens=S
    tesla=T henry=H litre=L liter=L electronvolt=eV dalton=Da angstrom=Å celsius=°C degreeCelsius=°C
    degree=° percent=% decibel=dB byte=B tonne=t hectare=ha radian=rad molar=M gray=Gy sievert=Sv
    becquerel=Bq per=/ squared=² cubed=³ square= cubic= um=μm"""
)
