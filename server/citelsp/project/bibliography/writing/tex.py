"""Text as the value of a BibTeX field, which compiles and is never taken for a command."""

import re
import unicodedata
from functools import partial

from citelsp.formats.bib_reader import BibReader
from citelsp.project.bibliography.fields import balanced
from citelsp.record import rendered

_SPECIAL = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
_LONE_BRACES = {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}  # BibTeX counts escaped braces too
_IN_TEX = {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "’": "'", "‘": "`", "“": "``", "”": "''"}
_IN_TEX |= {"–": "--", "—": "---", "′": "'", "∼": r"$\sim$", "·": r"$\cdot$", "−": "$-$", "µ": r"$\mu$"}
_COMMANDS = {"i": "textit", "b": "textbf", "sub": "textsubscript", "sup": "textsuperscript"}
# What LaTeX can set without a package, and what it can with fontenc's T1.
_SYMBOLS = frozenset("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ±×÷≤≥≠≈≡≪≫∝∞→←↔⇒∈∂∇∘ℓ⊙°©®™§£€†")
_LETTERS = frozenset(map(chr, range(0xC0, 0x17F))) - frozenset("×÷ĦħĲĳĸĿŀŉŦŧĢģ")
_ONLY_T1 = frozenset("ÐðÞþĐđĄąĘęĮįŲųŊŋ")
_PIECE = re.compile(r"[\u0370-\u03ff]{4,}|[^ -~]|[&%$#_{}\\~^<>|]")  # a Greek word is no formula
_WORD = re.compile(r"(?<=<i>)[^<]+(?=</i>)|</?[ib]>|(?=\w)(?:</?su[bp]>|[^\s<]|<(?!/?[ib]>))+(?<![.,:;?!)])")
_OPEN, _CLOSE = "\ue000", "\ue001"  # stand for protecting braces; `cleaned` leaves no such character in a text


def value(text: str, reader: BibReader, keep_capitals: bool = False) -> str:
    """From the rich text of a `Record`."""
    marks = {} if reader.markup == "none" else {name: (f"\\{command}{{", "}") for name, command in _COMMANDS.items()}
    special = _SPECIAL if balanced(text.replace("\\", "")) else _SPECIAL | _LONE_BRACES
    # A straight quote would end a field in quotes, and is a shorthand to babel.
    text = re.sub(r'(?<![^\s(\[])"', "“", text).replace('"', "”")
    escape = partial(_PIECE.sub, lambda piece: special.get(piece[0]) or _character(piece[0], reader))
    written = rendered(_kept(text) if keep_capitals else text, marks, escape)
    # To BibTeX, a brace before a command opens a single letter, whose case it may change.
    return written.replace(_OPEN + "\\", "{{}\\").replace(_OPEN, "{").replace(_CLOSE, "}")


def link(address: str, reader: BibReader) -> str:
    """A DOI or URL."""
    unsafe = r'[{}\\^"\s]' if reader.verbatim_links else r'[{}\\^"\s~$]'
    address = re.sub(unsafe, lambda found: f"%{ord(found[0]):02X}", address)
    return address if reader.verbatim_links else re.sub("[_%#&]", r"\\\g<0>", address)


def respelt(text: str, reader: BibReader) -> str:
    """The letters that `value` spells in ASCII."""
    letters = (one for one in text if one.isalpha() and not (one.isascii() or one in _SYMBOLS or one in _IN_TEX))
    is_limited = reader.markup == "tex" and reader.letters != "any"
    return "".join(dict.fromkeys(letter for letter in letters if is_limited and not _is_in_font(letter, reader)))


def _is_in_font(letter: str, reader: BibReader) -> bool:
    return letter in _LETTERS and not (reader.letters == "OT1" and letter in _ONLY_T1)


def _kept(title: str) -> str:
    """Styles lower the case of all that is not in braces. In Title Case a name looks like any word, so all is kept."""
    words = [word for word in re.findall(r"[^\W\d_]{4,}", rendered(title, {})) if not word.isupper()]
    if not words and len(title.split()) > 3:
        return title  # ALL CAPITALS
    if len(words) > 1 and 3 * sum(word[0].isupper() for word in words[1:]) >= 2 * len(words[1:]):
        return _OPEN + title + _CLOSE

    def keep(word: re.Match[str]) -> str:
        opens = word.start() == 0 or title.endswith(": ", 0, word.start())
        return _OPEN + word[0] + _CLOSE if any(map(str.isupper, word[0][opens:])) else word[0]

    return _WORD.sub(keep, title)


def _character(piece: str, reader: BibReader) -> str:
    if reader.markup != "tex" or piece in (_OPEN, _CLOSE):
        return piece
    if piece in _IN_TEX:
        return _IN_TEX[piece]
    from anyascii import anyascii
    from pylatexenc.latexencode import unicode_to_latex

    if piece in _SYMBOLS:
        command = str(unicode_to_latex(piece, replacement_latex_protection="none"))
        maths = re.fullmatch(r"\\ensuremath\{(.*)\}", command)
        return f"${maths[1]}$" if maths else f"{{{command}}}"
    if _is_in_font(piece, reader):
        # BibTeX would cut a letter of two bytes in half for an initial.
        as_it_is = reader.dialect == "biblatex"
        return piece if as_it_is else f"{{{unicode_to_latex(piece, replacement_latex_protection='none')}}}"
    script = unicodedata.decomposition(piece[0]).partition(" ")[0]
    if reader.letters == "any" and script not in ("<sub>", "<super>") and unicodedata.category(piece[0]) != "Pd":
        return piece
    spelt = value(anyascii(piece).replace("{", "(").replace("}", ")"), reader)
    return f"\\text{script[1:-1]}script{{{spelt}}}" if script in ("<sub>", "<super>") else spelt
