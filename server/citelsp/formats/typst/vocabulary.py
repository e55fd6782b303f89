"""What Typst's functions, and those of well-known packages, do with their arguments."""

import re

from citelsp.formats.latex.vocabulary import pairs
from citelsp.prose.splitting import after_run_in_heading

NEW_SENTENCE = after_run_in_heading(r"\\?\n\s*", r"\\ ", r"#h\([^()\n]*\)\n?")
_ROLES = {
    "cite": "cite",
    "reference": "ref",
    "footnote": "footnote sidenote endnote",
    "heading": "heading",
    "link": "link",
    "quote": "quote blockquote",
    "list": "list enum terms",
    "raised": "super",
    "code": "raw",
    "maths": "math.equation mi mitex mimath equation",
    "style": "emph strong text smallcaps underline overline highlight box upper lower sub figure.caption",
    "space": "h linebreak",
    "break": "parbreak pagebreak colbreak v line divider",
    "remark": "todo fixme comment margin-note inline-note",
    # Only their captions, footnotes and citations are read.
    "display": """figure subfigure subpar.grid table tablex tablem gridx tbl diagram canvas cetz.canvas lq.diagram
        fletcher.diagram algorithm algo algorithm-figure pseudocode pseudocode-list sourcecode zebraw gloss""",
    "silent": """image lorem outline counter state metadata index index-main hide strike assert panic label title
        bibliography bibliographyx print-glossary register-glossary make-glossary print-index init-acronyms abbr.make
        abbr.add abbr.list codly read json yaml toml csv""",
}
ROLES = {name: role for role, names in _ROLES.items() for name in names.split()}
# What the author's own function becomes, if calling one of these is about all that it does.
INHERITED = ("cite", "reference", "footnote", "heading", "code", "remark", "display")

NARRATIVE_FORMS = ("prose", "author", "year", "full")
NARRATIVE_NAME = re.compile(r"text|prose|cite-?(?:t|a|al[pt]|author|year)$", re.IGNORECASE)
CITING_NAME = re.compile(r"(?<!ex)(?<!in)(?<!re)cite", re.IGNORECASE)
# Arguments that hold no sentences, however long they are.
NOT_PROSE = re.compile(
    r"title|author|affil|institut|depart|address|e-?mail|date|header|footer|supplement|alt$|label|keyword|numbering"
    r"|copyright|licen[sc]e|supervis|advis|thanks|separator|marker",
    re.IGNORECASE,
)

SHORTHANDS = {"~": "\u00a0", "--": "–", "---": "—", "-?": "", "...": "…"}
SIGNS = pairs(
    """plus.minus=± times=× approx=≈ tilde=∼ tilde.op=∼ tilde.basic=∼ degree=° percent=% lt.eq=≤ gt.eq=≥ lt=< gt=>
    minus=− dash.en=– dash.em=— hyph=- hyph.nobreak=- dots=… dots.h=… section=§ arrow=→ arrow.r=→ dot=· dot.c=·
    copyright=© trademark=™ amp=& prime=′ alpha=α beta=β gamma=γ delta=δ epsilon=ε theta=θ kappa=κ lambda=λ mu=μ pi=π
    rho=ρ sigma=σ tau=τ phi=φ chi=χ omega=ω Delta=Δ Omega=Ω"""
)
