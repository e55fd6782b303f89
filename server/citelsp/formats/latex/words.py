"""Commands that print words: accents, symbols, units, cross-references, links, code and styled text."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from citelsp.formats.latex import vocabulary
from citelsp.formats.latex.citations import NOT_CITATIONS
from citelsp.formats.latex.maths import numbers_in
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.prose.paragraph import MATHS, NO_BREAK, code_word

_ACCENTS = "`'^\"~=.uvHtcdbkr"
_LETTERS = frozenset({"ss", "o", "O", "l", "L", "aa", "AA", "ae", "AE", "oe", "OE", "i", "j"})
_JOINED = ("slash", "hyp", "harvardyear", "bibrangedash")  # to what follows, like a letter
_EMPTY_GROUP = re.compile(r"\{\}")
_AFTER_LETTER = re.compile(r"\{\}| ")
_LINE_BREAK = re.compile(r"\*?(?:[ \t]*\[[ \t]*-?[\d.]*[ \t]*\\?[a-zA-Z]+[ \t]*\])?")
_LENGTH = r"[-+]?[ \t]*(?:[\d.]+[ \t]*(?:true)?(?:pt|em|ex|cm|mm|in|bp|sp|fil+)\b|[\d.]*\\[a-zA-Z@]+|\d+)"
_GLUE = re.compile(rf"[ \t]*=?[ \t]*{_LENGTH}(?:[ \t]+(?:plus|minus)[ \t]*{_LENGTH})*")
_FULL_STOP = re.compile(r"\.")
_UNIT_PART = re.compile(r"\\([a-zA-Z]+)\s*|[\\{}^$]")
_UNCLOSED = re.compile(r"\{[^\s{}]*")
_ONLY_WORDS = re.compile(r"[\w\s.,;:'’“”!?()/–—-]*")
_NOT_ONLY_TEXT = re.compile(r"\\(?:\w*cite|footnote|texttt)")
_BOLD = ("textbf",)


@lru_cache(maxsize=4096)
def known_symbol(latex: str) -> str:
    """What pylatexenc makes of an accent or a symbol, or "" if it does not know it."""
    from pylatexenc import latex2text  # only when first needed: many manuscripts never do

    name = latex[1:].partition("{")[0]
    spec = _symbols().get_macro_spec(name)
    if spec is None or not (name in _ACCENTS or isinstance(spec.simplify_repl, str)):
        return ""
    if name not in _ACCENTS:
        return "" if "%" in spec.simplify_repl else str(spec.simplify_repl)
    return unicodedata.normalize("NFC", latex2text.LatexNodes2Text(_symbols()).latex_to_text(latex))


@lru_cache(maxsize=1)
def _symbols() -> Any:
    from pylatexenc import latex2text

    return latex2text.get_default_latex_context_db()


def _accent(reader: Reader, cursor: Cursor) -> None:
    accent, letters = cursor.command, reader.plain(cursor.argument("m"))
    if cursor.source.text.endswith(("\\i", "\\j"), 0, cursor.position):
        cursor.take(_AFTER_LETTER)
    first = letters[:1].replace("ı", "i")
    accented = known_symbol(f"\\{accent}{{{first}}}") if first.isalpha() else ""
    reader.out.atom((accented or first or accent.replace("~", "∼").strip("^")) + letters[1:], *cursor.span)


def write_symbol(reader: Reader, cursor: Cursor) -> bool:
    command = cursor.command
    if not (text := vocabulary.WORDS.get(command) or known_symbol(f"\\{command}")):
        return False
    cursor.take(_AFTER_LETTER if command in _LETTERS or command.startswith(_JOINED) else _EMPTY_GROUP)
    if text.endswith("."):
        cursor.take(_FULL_STOP)
    reader.out.atom(text, *cursor.span)
    return True


def _one_dot(reader: Reader, cursor: Cursor) -> None:
    if not cursor.peek(_FULL_STOP):
        reader.out.atom(".", *cursor.span)


def _space(reader: Reader, cursor: Cursor) -> None:
    if cursor.command == "\\":
        cursor.take(_LINE_BREAK)
    elif cursor.command == "hspace":
        cursor.arguments("sg")
    reader.out.atom(NO_BREAK if cursor.command in vocabulary.SPACES else " ", *cursor.span)


def _glue(reader: Reader, cursor: Cursor) -> None:
    cursor.take(_GLUE)


def _by_signature(signature: str) -> Handler:
    dropped, kept, dropped_after = (*re.split("([TFS])", signature), "", "")[:3]

    def handle(reader: Reader, cursor: Cursor) -> None:
        found = cursor.arguments(dropped)
        if not kept:
            if found and found[-1] is None and dropped[-1] in "glG":
                cursor.take(_UNCLOSED)
            elif cursor.command in vocabulary.NOTES and found and found[-1]:
                reader.out.remark(*cursor.span, found[-1].code, comment=False)
            return
        start, bold = cursor.start, cursor.command in _BOLD and reader.out.is_blank
        text, *_ = cursor.arguments("l" + dropped_after)
        if text and cursor.command in vocabulary.HIGHLIGHTS and reader.out.remark(*cursor.span, text.code, True):
            return
        if kept == "T":
            reader.read(text)
            reader.styled(cursor, start, bold)
        else:
            with (reader.out.fragile if kept == "F" else reader.out.raw)(*cursor.span):
                reader.read(text)

    return handle


def _superscript(reader: Reader, cursor: Cursor) -> None:
    text = cursor.argument("l")
    if text and (numbers := numbers_in(text.raw)):
        reader.out.raised(numbers, *cursor.span)
    else:
        reader.read(text)
        reader.out.group(*cursor.span, "style")


def _remark(reader: Reader, cursor: Cursor) -> None:
    """With a star, fixme's notes are on the text that follows."""
    star, _, note = cursor.arguments("soG")
    if star:
        reader.read(cursor.argument("G"))
        reader.out.group(*cursor.span, "style")
    elif note:
        reader.out.remark(*cursor.span, note.code, comment=False)


def _typeset_or_plain(reader: Reader, cursor: Cursor) -> None:
    """A heading takes the plain form, which the author wrote for the PDF's bookmarks."""
    typeset, plain = cursor.arguments("lG")
    reader.read(plain if reader.out.is_capturing and plain and plain.code else typeset)
    reader.out.group(*cursor.span, "style")


def _drop_capital(reader: Reader, cursor: Cursor) -> None:
    _, initial, rest = cursor.arguments("ogg")
    reader.out.atom(reader.plain(initial) + reader.plain(rest).lower(), *cursor.span)


def reference_word(label: str) -> str:
    label = label.lower()
    return next((word for prefix, word in vocabulary.LABEL_PREFIXES.items() if label.startswith(prefix)), "Section")


def reference(reader: Reader, cursor: Cursor) -> None:
    command = cursor.command
    label = cursor.arguments("sogg" if command.endswith("range") else "sog")[-1]
    if label is None:
        cursor.take(_UNCLOSED)
    if command.lower() in ("eqref", "xref") or command == "REF":
        reader.out.symbol("(1)", *cursor.span)
        return
    word = vocabulary.REFERENCES.get(command, reference_word(command))
    if word is None:
        word = reference_word(label.code if label else "")
    reader.out.symbol(f"{word} 1".lstrip(), *cursor.span)


def _url(reader: Reader, cursor: Cursor) -> None:
    if cursor.argument("v") is None:
        cursor.take(_UNCLOSED)
    reader.out.symbol("URL", *cursor.span)


def _link(reader: Reader, cursor: Cursor) -> None:
    words = cursor.arguments("ovg" if cursor.command == "href" else "og")[-1]
    if words and re.match(r"\w+://|www\.", words.code):
        reader.out.symbol("URL", *cursor.span)
    else:
        reader.read(words)
    reader.out.group(*cursor.span, "sealed")


def _verbatim(reader: Reader, cursor: Cursor) -> None:
    command, text = cursor.command, cursor.source.text
    cursor.arguments({"verb": "s", "mintinline": "og", "mint": "og", "SaveVerb": "sog"}.get(command, "so"))
    if command == "verb" and cursor.position < cursor.end:  # any character at all may be its delimiter
        start = cursor.position + 1
        line_end = found if (found := text.find("\n", start - 1, min(start + 500, cursor.end))) >= 0 else cursor.end
        end = text.find(text[start - 1], start, min(line_end, start + 500))
        code = text[start:end] if end >= 0 else ""
        cursor.position = end + 1 if end >= 0 else min(line_end, start)
    else:
        code = argument.raw if (argument := cursor.argument("v")) else ""
    if command != "SaveVerb":
        reader.out.symbol(code_word(code), *cursor.span)


def _short_verbatim(reader: Reader, cursor: Cursor) -> None:
    r"""Code between two signs, after \MakeShortVerb or its like."""
    sign = cursor.source.text[cursor.start]
    if reader.out.lookup(f"short verb:{sign}") and (code := cursor.take(re.compile(rf"([^{sign}\n]*)[{sign}]"))):
        reader.out.symbol(code_word(code[1]), *cursor.span)
    else:
        reader.out.atom(sign, *cursor.span)


def _computed(reader: Reader, cursor: Cursor) -> None:
    cursor.argument("v")
    reader.out.symbol(MATHS, *cursor.span)


def _typewriter(reader: Reader, cursor: Cursor) -> None:
    if (content := cursor.argument("g")) is None:
        return
    is_prose = len(content.raw) > 200 or _NOT_ONLY_TEXT.search(content.raw)
    words = "" if is_prose else reader.plain(content)
    if not is_prose and not (" " in words and _ONLY_WORDS.fullmatch(words)):
        reader.out.symbol(code_word(words), *cursor.span)
    else:
        reader.read(content)
        reader.out.group(*cursor.span, "style")


def _unit_text(unit: Cursor | None) -> str:
    text = _UNIT_PART.sub(lambda part: vocabulary.UNITS.get(part[1], part[1] or ""), unit.code if unit else "")
    return text.replace("~", " ").replace(".", " ")


def _quantity(reader: Reader, cursor: Cursor) -> None:
    command = cursor.command.lower()
    count = 0 if command in ("si", "unit") and cursor.command != "SI" else 2 if command.endswith("range") else 1
    numbers = [
        re.sub(r"[\\{}$^ ]", "", number.code.replace("\\pm", "±"))
        for number in cursor.arguments("o" + "g" * count)[1:]
        if number
    ]
    text = " to ".join(numbers).replace(";", ", ") + "°" * (command == "ang")
    if command.startswith(("si", "qty", "unit")):
        unit = _unit_text(cursor.arguments("og")[-1])
        text += unit if unit in ("%", "°") or not text else f" {unit}"
    reader.out.symbol(text.strip() or MATHS, *cursor.span)


def _chemical(reader: Reader, cursor: Cursor) -> None:
    formula = re.sub("[_^{}]", "", argument.code) if (argument := cursor.arguments("og")[-1]) else ""
    reader.out.symbol(formula if re.fullmatch(r"[\w()+-]{1,20}", formula) else MATHS, *cursor.span)


_QUANTITIES = "SI si num qty unit ang SIrange qtyrange numrange SIlist qtylist numlist numprint"
_REGISTERS = "vskip hskip kern penalty looseness parindent parskip baselineskip tabcolsep itemsep hangindent tolerance"
HANDLERS: dict[str, Handler] = {
    **{name: _by_signature(signature) for name, signature in {**vocabulary.STANDARD, **NOT_CITATIONS}.items()},
    "textbf": _by_signature("T"),
    **dict.fromkeys((accent for accent in _ACCENTS if not accent.isalpha()), _accent),
    **dict.fromkeys((*vocabulary.SPACES, *vocabulary.WIDE_SPACES, "\\", "hspace"), _space),
    **dict.fromkeys(_REGISTERS.split(), _glue),
    **dict.fromkeys((*vocabulary.REFERENCES, "eqref"), reference),
    **dict.fromkeys(("url", "nolinkurl", "doi"), _url),
    **dict.fromkeys(("href", "hyperref"), _link),
    **dict.fromkeys(("verb", "Verb", "lstinline", "mintinline", "mint", "spverb", "UseVerb"), _verbatim),
    "textsuperscript": _superscript,
    "texorpdfstring": _typeset_or_plain,
    "texttt": _typewriter,
    "||": _short_verbatim,
    "onedot": _one_dot,
}
CONVENTIONS: dict[str, Handler] = {
    **{name: _by_signature(signature) for name, signature in vocabulary.CONVENTIONAL.items()},
    **dict.fromkeys((accent for accent in _ACCENTS if accent.isalpha()), _accent),
    **dict.fromkeys(("fxnote", "fxwarning", "fxerror", "fxfatal"), _remark),
    **dict.fromkeys(_QUANTITIES.split(), _quantity),
    **dict.fromkeys(("ce", "ch"), _chemical),
    **dict.fromkeys(("IEEEPARstart", "lettrine", "PARstart"), _drop_capital),
    **dict.fromkeys(("py", "sage", "variable", "pgfmathprintnumber", "arabic", "roman"), _computed),
    **dict.fromkeys(("path", "fverb", "pyv", "pyb", "SaveVerb"), _verbatim),
    "code": _typewriter,
}
