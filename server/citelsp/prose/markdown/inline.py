"""Finds where a block ends, and masks what is ours in its running text."""

import re
from collections.abc import Callable
from functools import lru_cache

from citelsp.prose.blocks import BLANK_LINE
from citelsp.prose.definitions import Macro
from citelsp.prose.document import Include
from citelsp.prose.events import Defined, Note
from citelsp.prose.inline_code import code_word
from citelsp.prose.latex.commands import read_fragment
from citelsp.prose.latex.maths import maths_word
from citelsp.prose.latex.source import SOFT_NEWLINE, Cursor
from citelsp.prose.markdown import citations
from citelsp.prose.markdown.lines import scan_line
from citelsp.prose.markdown.masking import NOTE_CLOSES, NOTE_OPENS, Masking
from citelsp.prose.paragraph import MATHS, NO_BREAK
from citelsp.prose.switches import read_switch

_TRIGGER = re.compile(r"\n|`|\$|@|\[|\]|<|\{|\\|\^|~|https?://|www\.|ftp://")
_INDENTED = re.compile(r"(?:[ \t]*\n)*+( {2}|\t)?")
_DISPLAY_NEXT = re.compile(r"\$\$|(?:```|:::)\{math\}|\\begin\{(?:equation|align|gather|multline|eqnarray)")
_WORD_NEXT = re.compile(r"[a-z](?![.)] )")
_R_PACKAGE = re.compile(r"\{([a-zA-Z][\w.]*)\}(?!`)")
_TICKS = re.compile(r"`+")
_CODE = re.compile(
    rf"(?:\{{(?P<role>[\w:.-]+)\}})?(?P<ticks>`++)(?P<code>(?:[^`\n]++|{SOFT_NEWLINE}|(?!(?P=ticks)(?!`))`++)*+)(?P=ticks)"
    r"(?P<raw>\{=\w+\})?"
)
_EMPTY_ROLE = re.compile(r"\{(?P<role>(?:foot)?cite[\w:]*)\}`(?P<code>)`(?!`)")
# Pandoc's rule, which leaves prices alone: no space inside either sign, and no digit after the second.
_INLINE_MATHS = re.compile(rf"\$(?!\s)((?:[^$\\\n]++|\\.|{SOFT_NEWLINE})++)(?<![\s(\[])\$(?!\d)")
_DISPLAY = re.compile(
    rf"\$\$((?:[^$\n]++|{SOFT_NEWLINE}|\$(?!\$))*+)\$\$(?:[ \t]*(?:\{{#[^{{}}\n]*\}}|\([\w:-]+\)$))?", re.MULTILINE
)
_LOOSE_DISPLAY = re.compile(
    r"\$\$([ \t]*\n(?:(?![^\n]*\$\$|[^\n]*[a-z]{2} [a-z]+ [a-z]+ [a-z]{2})[^\n]*\n){1,60}[ \t]*)\$\$"
)
_ESCAPED_MATHS = re.compile(
    rf"\\\(((?:[^\\\n]++|\\[^()\n]|{SOFT_NEWLINE})*+)\\\)|\\\[((?:[^\\\n]++|\\[^\[\]\n]|\\?{SOFT_NEWLINE})*+)\\\]"
)
_BOOKDOWN = re.compile(r"\\@ref\(([^()\s]*)\)")
_COMMAND = re.compile(r"\\([a-zA-Z]+)\*?")
_ARGUMENT_NEXT = re.compile(r"\{|\[(?![@^])")
_URL = re.compile(r"<(?:[a-z][\w+.-]+:|[\w.+-]+@)[^\s<>]*>|(?:[^\s<>()\[\]`*]++|\([^\s()]*+\))++")
_AUTOLINK = re.compile(r"<(?:[a-z][\w+.-]+:|[\w.+-]+@)[^\s<>]*>")
_DOI = re.compile(r"[(<]*(?:doi:|https?://(?:dx\.)?doi\.org/)")
_DESTINATION = re.compile(rf"\]\((?:[^()\n]++|{SOFT_NEWLINE}|\([^()\n]*+\))*+\)")
_REFERENCE = re.compile(r"\]\[(?![@^]|\d+\]\[)[^\[\]\n@]*\]")
_NOTE = re.compile(r"\[\^([^\s\[\]]+)\]")
_SETTING = r"""(?:[#.][\w:.-]+|[\w:-]+=(?:"[^"]{0,1000}"|'[^'\n]*'|[^\s{}"']*)|-)"""
_ATTRIBUTES = re.compile(rf"\{{:?\s*+(?:{_SETTING}\s*+)++\}}")
_IDENTIFIER = re.compile(r"[{\s]#([\w:.-]+)")
_SHORTCODE = re.compile(r"\{\{\{?[<%][ \t]*(/?[\w-]*)[ \t]*([^\n]{0,500}?)[ \t]*[>%]\}\}\}?")
_VARIABLE = re.compile(r"\{\{([^{}\n]{0,200})\}\}")
_EDITORIAL = re.compile(r"\{%[^\n]{0,500}?%\}|\{>>[^\n]{0,1000}?<<\}|\{--[^\n]{0,1000}?--\}")
_SCRIPT = re.compile(r"\^[^\s^\[\]]{1,30}\^|(?<!~)~[^\s~]{1,30}~(?!~)")
_RAISED_NUMBERS = re.compile(r"(?:\^|<sup>)\[?\d{1,3}(?:[,–-] ?\d{1,3})*\]?(?:\^|</sup>)")
_WORD_BEFORE = re.compile(r"(?:[a-z]{4}|[a-z)][.,;:])$")
_TAG = re.compile(r"""<(/?)([a-zA-Z][a-zA-Z\d-]*+)(?:\s++[\w:-]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))?)*+\s*+/?>""")
_OPAQUE_TAGS = re.compile(r"table|script|style|pre|svg|math|code|kbd|h[1-6]|head|video|iframe|summary")
_BLOCK_TAGS = re.compile(r"p|div|li|[uod]l|d[td]|hr|blockquote|figure|figcaption|section|details|center|aside|t[rdh]")
_COMMENTS = {"<!--": re.compile("-->|<!--"), "{##": re.compile(r"##\}|\{##")}
_REFERENCE_ROLES = ("ref", "numref", "eq", "doc", "prf:ref")


def scan_block(scan: Masking) -> int:
    """Returns the block's end."""
    text, position = scan.text, scan_line(scan, scan.start)
    while trigger := _TRIGGER.search(text, position):
        start = trigger.start()
        if trigger[0] != "\n":
            position = _HANDLERS.get(trigger[0], _url)(scan, start) or trigger.end()
        elif scan.skips.get(start, start) > start:
            position = scan.skips[start]
        elif (blank := BLANK_LINE.match(text, start)) and _runs_on(scan, blank):
            scan.insert(start + 1, blank.end())
            position = scan_line(scan, blank.end())
        elif blank and start >= scan.held_until:
            if not (scan.in_list and (line := _indented_line(scan, blank.end()))):
                return blank.end()
            scan.brackets.clear()
            position = scan_line(scan, line)
        else:
            if blank:
                scan.brackets.clear()
            position = scan_line(scan, start + 1)
    return len(text)


def _runs_on(scan: Masking, blank: re.Match[str]) -> bool:
    """Displayed maths is often set off with blank lines, in the middle of a sentence."""
    last = scan.text[max(scan.start, blank.start() - 5) : blank.start()].rstrip()
    after_display = blank.start() - 2 <= scan.display_end
    if not after_display and not (last[-1:].isalnum() or last.endswith((":", ",", "$", ")", "]"))):
        return False
    scan.file.looked_at(blank.end() + 1)
    return bool(
        _DISPLAY_NEXT.match(scan.text, blank.end()) or (after_display and _WORD_NEXT.match(scan.text, blank.end()))
    )


def _indented_line(scan: Masking, position: int) -> int | None:
    """An indented paragraph belongs to the item or footnote above it."""
    indent = _INDENTED.match(scan.text, position)
    scan.file.looked_at(indent.end() + 1 if indent else None)
    return indent.start(1) if indent and indent[1] else None


def _code(scan: Masking, start: int) -> int | None:
    if not (match := _EMPTY_ROLE.match(scan.text, start) or _CODE.match(scan.text, start)):
        ticks = _TICKS.match(scan.text, start)  # left open, or TeX's quotation marks
        return scan.insert(*ticks.span(), lambda first, last: scan.out.atom("“", first, last)) if ticks else None
    role, code = match["role"] or "", match["code"]
    if role.startswith(("cite", "footcite")):
        return citations.role(scan, match, role)
    if match["raw"] in ("{=latex}", "{=tex}"):
        return _latex(scan, match.span(), match.span("code"))
    if match["raw"] or role == "index":
        return scan.insert(*match.span())
    if code.startswith("r ") and re.match(r"r (?:\w+::)?(?:cite[pt]?|Cite[pt]?|AutoCite)\(", code):
        return _supports(scan, *match.span())
    titled = re.fullmatch(r"([^<%{]+?) ?(?:<.*>|\(.*\))", code[:300]) if role else None
    if role in _REFERENCE_ROLES and not titled:
        word = citations.cross_reference(scan, start, role if role == "eq" else code.rpartition("<")[2])
    elif role == "math":
        word = maths_word(code)
    elif role and role != "code" and re.fullmatch(r"[\w\s,'-]+", titled[1] if titled else code):
        word = titled[1] if titled else code
    else:
        word = code_word(code)
    return scan.word(*match.span(), word or MATHS)


def _supports(scan: Masking, start: int, end: int) -> int:
    """A citation that has no key: the sentence counts as cited."""
    return scan.insert(start, end, lambda first, last: scan.out.footnote(first, last, cited=True))


def _dollar(scan: Masking, start: int) -> int | None:
    if not scan.text.startswith("$$", start):
        match = _INLINE_MATHS.match(scan.text, start)
        return _maths(scan, match.span(), match[1], displayed=False) if match else None
    match = _DISPLAY.match(scan.text, start)
    if match is None:
        match = _LOOSE_DISPLAY.match(scan.text, start)  # with blank lines in it
        scan.file.looked_at(None)
    end = match.end() if match else scan.paragraph_end(start)
    return _maths(scan, (start, end), match[1] if match else "", displayed=True)


def _maths(scan: Masking, span: tuple[int, int], formula: str, displayed: bool) -> int:
    if not displayed:
        return scan.word(*span, maths_word(formula) or MATHS)
    return scan.display(*span, formula)


def _backslash(scan: Masking, start: int) -> int | None:
    text = scan.text
    if reference := _BOOKDOWN.match(text, start):
        return scan.word(*reference.span(), "1")
    if (maths := _ESCAPED_MATHS.match(text, start)) and re.search(r"[\\^_=]|^\w$", maths[1] or maths[2] or ""):
        return _maths(scan, maths.span(), maths[1] or maths[2], displayed=maths[1] is None)
    if text.startswith(("\\\n", "\\ \n"), start):
        return scan.insert(start, start + 1)
    if text.startswith("\\ ", start):
        return scan.insert(start, start + 2, lambda first, last: scan.out.atom(NO_BREAK, first, last))
    if not (command := _COMMAND.match(text, start)):
        return start + 2
    cursor = Cursor(scan.file, command.end(), len(text))
    while cursor.peek(_ARGUMENT_NEXT) and cursor.argument("g" if text[cursor.position] == "{" else "o"):
        pass
    end = cursor.position
    if end == command.end() and start > scan.start and (text[start - 1].isalnum() or text[start - 1] == ":"):
        return end  # a Windows path
    if command[1] == "begin" and (name := re.match(r"\{[\w*]+\}", text[command.end() : end])):
        closer = scan.file.partner(_environment(name[0]), start, end)
        end = closer[1] if closer else scan.paragraph_end(end)
        if _DISPLAY_NEXT.match(text, start):
            return scan.display(start, end, text[start:end])
    return _latex(scan, (start, end), (start, end))


@lru_cache(maxsize=64)
def _environment(name: str) -> re.Pattern[str]:
    return re.compile(rf"\\begin{re.escape(name)}(?P<open>)|\\end{re.escape(name)}(?P<close>)")


def _latex(scan: Masking, span: tuple[int, int], code: tuple[int, int]) -> int:
    return scan.insert(*span, lambda *_: read_fragment(Cursor(scan.file, *code), scan.out))


def _open_bracket(scan: Masking, start: int) -> int | None:
    if note := _NOTE.match(scan.text, start):
        scan.out.events.append(Note(start - scan.start, note[1]))
        return scan.insert(*note.span(), lambda first, last: scan.out.footnote(first, last, cited=False))
    if not scan.text.endswith("^", scan.start, start) and (end := citations.bracketed(scan, start)):
        return end
    scan.brackets.append(start)
    return None


def _close_bracket(scan: Masking, start: int) -> int | None:
    if not scan.brackets:
        return None
    text, opener = scan.text, scan.brackets.pop()
    if destination := _DESTINATION.match(text, start):
        return _link(scan, opener, start, destination.end())
    if text.endswith("^", scan.start, opener):
        scan.insert(opener - 1, opener + 1, NOTE_OPENS)
        return scan.insert(start, start + 1, NOTE_CLOSES)
    reference = None if text[opener + 1 : opener + 2].isdigit() else _REFERENCE.match(text, start)
    if not (rest := reference or _ATTRIBUTES.match(text, start + 1)):
        return None
    first = opener - text.endswith("!", scan.start, opener)
    scan.insert(first, opener + 1)
    return scan.insert(
        start, rest.end(), lambda _, end: scan.out.group(first - scan.start, end, "sealed" if reference else "style")
    )


def _link(scan: Masking, opener: int, closer: int, end: int) -> int:
    """pyromark reads the link, once its address can no longer be taken for anything else."""
    target, is_image = scan.text[closer + 2 : end - 1], scan.text.endswith("!", scan.start, opener)
    if _DOI.match(target) and not is_image:
        if opener + 1 == closer:
            return _supports(scan, opener, end)
        scan.supporting_links.add(end - scan.start)
    elif opener + 1 == closer and not is_image:
        return scan.word(opener, end, citations.cross_reference(scan, opener, target.lstrip("#")))
    elif scan.text.endswith("%s", opener, closer):  # MyST prints the target's number there
        scan.word(closer - 2, closer, "1")
    if not is_image and scan.text.startswith("[@", opener) and citations.KEY.fullmatch(scan.text, opener + 1, closer):
        scan.inserts.pop()  # someone's handle, not a key
    scan.overwrite(closer + 2, "x" * len(target))
    return end


def _url(scan: Masking, start: int) -> int | None:
    if not (match := _URL.match(scan.text, start)):
        return None
    end = start + len(match[0].rstrip(".,;:!?'\"”’_"))

    def write(first: int, last: int) -> None:
        scan.out.symbol("URL", first, last)
        if _DOI.match(match[0]):
            scan.out.footnote(first, last, cited=True)

    return scan.insert(start, end, write)


def _angle(scan: Masking, start: int) -> int | None:
    text = scan.text
    if text.startswith("<!--", start):
        return _comment(scan, start, "<!--")
    if _AUTOLINK.match(text, start):
        return _url(scan, start)
    if end := _superscript_citation(scan, start):
        return end
    tag = _TAG.match(text, start)
    if not tag or BLANK_LINE.search(tag[0]) or (" " in tag[0].rstrip(" />") and "=" not in tag[0] and len(tag[2]) < 3):
        return scan.overwrite(start, "=")  # so that pyromark sees no HTML of its own
    name = tag[2].lower()
    if not tag[1] and _OPAQUE_TAGS.fullmatch(name) and (closer := scan.file.partner(_element(name), *tag.span())):
        if name in ("code", "kbd", "math"):
            return scan.word(start, closer[1], code_word(text[tag.end() : closer[0]]))
        if name == "table":
            citations.note_citations(scan, start, closer[0])
        return scan.insert(start, closer[1], lambda *_: scan.out.end_paragraph())
    if _BLOCK_TAGS.fullmatch(name):
        return scan.insert(*tag.span(), lambda *_: scan.out.end_paragraph())
    return scan.insert(*tag.span(), (lambda first, last: scan.out.atom(" ", first, last)) if name == "br" else None)


@lru_cache(maxsize=32)
def _element(name: str) -> re.Pattern[str]:
    return re.compile(rf"<{name}\b(?P<open>)|</{name}>(?P<close>)", re.IGNORECASE)


def _comment(scan: Masking, start: int, opener: str) -> int:
    position, paragraph_end = start + len(opener), None
    while (edge := scan.search(_COMMENTS[opener], position)) and edge[0] == opener:
        paragraph_end = paragraph_end or scan.paragraph_end(start)
        if edge.start() > paragraph_end:
            edge = None  # this one was left open
            break
        position = edge.end()
    end = edge.end() if edge else scan.paragraph_end(start)
    if switch := read_switch(scan.text[start + len(opener) : end].removesuffix("-->").lstrip("-"), start - scan.start):
        scan.out.events.append(switch)
    alone = start == scan.start and not scan.text[end : scan.line_end(end)].strip()
    return scan.blank(start, end) if alone else scan.insert(start, end)


def _brace(scan: Masking, start: int) -> int | None:
    text = scan.text
    if text.startswith("{##", start):
        return _comment(scan, start, "{##")
    if shortcode := _SHORTCODE.match(text, start):
        name, argument = shortcode[1], shortcode[2].strip("\"'")
        if name == "include" and not shortcode[0].startswith("{{{"):
            return scan.insert(*shortcode.span(), lambda first, _: _include(scan, first, argument))
        if name in ("var", "meta", "env", "param"):
            return _variable(scan, shortcode.span(), argument)
        return (_supports if name == "cite" else Masking.insert)(scan, *shortcode.span())
    if variable := _VARIABLE.match(text, start):
        return _variable(scan, variable.span(), variable[1].strip())
    if editorial := _EDITORIAL.match(text, start):
        return (_supports if editorial[0].startswith("{% cite") else Masking.insert)(scan, *editorial.span())
    if (attributes := _ATTRIBUTES.match(text, start)) and not BLANK_LINE.search(attributes[0]):
        scan.attributes[start - scan.start] = attributes[0]
        for label in _IDENTIFIER.findall(attributes[0]):
            scan.out.events.append(Defined(start - scan.start, f"label:{label}", Macro("")))
        return scan.insert(*attributes.span())
    if package := _R_PACKAGE.match(text, start):
        return scan.word(*package.span(), package[1])
    return _code(scan, start)


def _include(scan: Masking, offset: int, path: str) -> None:
    scan.out.end_paragraph()
    if path:
        scan.out.events.append(Include(offset, "quarto", path))


def _variable(scan: Masking, span: tuple[int, int], name: str) -> int:
    value = scan.out.lookup(f"variable:{name}")
    return scan.word(*span, value.body if value and value.body else MATHS)


def _superscript_citation(scan: Masking, start: int) -> int | None:
    """Numbers raised after a word or its full stop; after a unit or a digit they are a power."""
    raised = _RAISED_NUMBERS.match(scan.text, start)
    if raised and _WORD_BEFORE.search(scan.text, max(scan.start, start - 4), start):
        return _supports(scan, *raised.span())
    return None


def _script(scan: Masking, start: int) -> int | None:
    if end := _superscript_citation(scan, start):
        return end
    script = _SCRIPT.match(scan.text, start)
    return scan.word(*script.span(), script[0][1:-1]) if script and "@" not in script[0] else None


_HANDLERS: dict[str, Callable[[Masking, int], int | None]] = {
    "`": _code,
    "$": _dollar,
    "@": citations.bare,
    "[": _open_bracket,
    "]": _close_bracket,
    "<": _angle,
    "{": _brace,
    "\\": _backslash,
    "^": _script,
    "~": _script,
}
