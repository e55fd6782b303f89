"""Finds where a block ends, and masks what is ours in its running text."""

import re
from collections.abc import Callable
from functools import lru_cache

from citelsp.formats.latex.chunks import children
from citelsp.formats.latex.commands import read_fragment
from citelsp.formats.latex.maths import maths_word, raised_numbers
from citelsp.formats.latex.source import SOFT_NEWLINE, Cursor
from citelsp.formats.markdown import annotations, citations, embedded
from citelsp.formats.markdown.lines import scan_line
from citelsp.formats.markdown.masking import NOTE_CLOSES, NOTE_OPENS, Masking
from citelsp.prose.blocks import BLANK_LINE
from citelsp.prose.events import Note
from citelsp.prose.paragraph import MATHS, NO_BREAK, code_word

_TRIGGER = re.compile(r"\n|`|\$|@|\[|\]|<|\{|\\|\^|~|%%|==|\+\+|\((?=ref:|\\#)|https?://|www\.|ftp://")
_INDENTED = re.compile(r"(?:[ \t]*\n)*+( {2}|\t)?")
_DISPLAY_NEXT = re.compile(r"\$\$|(?:```|:::)\{math\}|\\begin\{(?:equation|align|gather|multline|eqnarray)")
_WORD_NEXT = re.compile(r"[a-z](?![.)] )")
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
_BOOKDOWN_LABEL = re.compile(r"\((ref:|\\#)[\w:/.-]+\)")
_COMMAND = re.compile(r"\\([a-zA-Z]+)\*?")
_DEFINED_NAME = re.compile(r"\\[a-zA-Z]+(?:=?\\[a-zA-Z]+|[^{}\[\n]{0,30}(?=\{))?")
_ARGUMENT_NEXT = re.compile(r"\{|\[(?![@^])")
_DESTINATION = re.compile(rf"\]\((?:[^()\n]++|{SOFT_NEWLINE}|\([^()\n]*+\))*+\)")
_REFERENCE = re.compile(r"\]\[(?![@^]|\d+\]\[)[^\[\]\n@]*\]")
_NOTE = re.compile(r"\[\^([^\s\[\]]+)\]")
_IN_MARGIN = re.compile(r"[{\s]\.(?:aside|column-margin|sidenote|marginnote)[\s}]")
_REFERENCE_ROLES = ("ref", "numref", "eq", "doc", "prf:ref")


def scan_block(scan: Masking) -> int:
    """Returns the block's end."""
    text, position = scan.text, scan_line(scan, scan.start)
    while trigger := _TRIGGER.search(text, position):
        start = trigger.start()
        if scan.skips and (masked := min(scan.skips)) <= start:
            position = max(position, scan.skips.pop(masked))
        elif trigger[0] != "\n":
            position = _HANDLERS.get(trigger[0], embedded.url)(scan, start) or trigger.end()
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
        return scan.supports(*match.span())
    if code.startswith("r ") and (included := list(children(code, start - scan.start))):
        scan.out.events += included
        return scan.insert(*match.span())
    if role in ("sup", "superscript") and (end := embedded.raised(scan, match.span(), code)):
        return end
    if role in ("del", "delete", "strike"):
        return scan.insert(*match.span())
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
        return embedded.raised(scan, span, raised_numbers(formula)) or scan.word(*span, maths_word(formula) or MATHS)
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
    if text.startswith(("\\[", "\\("), start):  # what replaces these brackets must take the backslash too
        return scan.insert(start, start + 2, lambda first, last: scan.out.atom(text[start + 1], first, last))
    if not (command := _COMMAND.match(text, start)):
        return start + 2
    cursor = Cursor(scan.file, command.end(), len(text))
    if command[1].endswith(("def", "command", "let")):
        cursor.take(_DEFINED_NAME)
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
    def write(start: int, end: int) -> None:
        with scan.out.raw(start, end):
            read_fragment(Cursor(scan.file, *code), scan.out)

    return scan.insert(*span, write)


def _bookdown_label(scan: Masking, start: int) -> int | None:
    """A text reference is defined where it starts a line, mostly for a caption, and stands for its words elsewhere."""
    if not (label := _BOOKDOWN_LABEL.match(scan.text, start)):
        return None
    if scan.begins_line(start):
        scan.captions.append((start - scan.start, scan.paragraph_end(start) - scan.start))
    elif label[1] == "ref:" and not scan.text.endswith("![", scan.start, start):
        return scan.word(*label.span(), MATHS)
    return scan.insert(*label.span())


def _open_bracket(scan: Masking, start: int) -> int | None:
    if end := annotations.open_bracket(scan, start):
        return end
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
    if not (rest := reference or embedded.ATTRIBUTES.match(text, start + 1)):
        return _words_in_brackets(scan, opener, start)
    if _IN_MARGIN.search(rest[0]):
        scan.insert(opener, opener + 1, NOTE_OPENS)
        return scan.insert(start, rest.end(), NOTE_CLOSES)
    first = opener - text.endswith("!", scan.start, opener)
    scan.insert(first, opener + 1)
    return scan.close(first, start, rest.end(), "sealed" if reference else "style")


def _words_in_brackets(scan: Masking, opener: int, closer: int) -> int | None:
    """They may be a link that is defined elsewhere, and a citation among them would make them its note."""
    if scan.brackets or len(scan.text[opener + 1 : closer].split()) < 2 or scan.text.startswith("]:", closer):
        return None

    def write(start: int, end: int) -> None:
        scan.out.text("]", start)
        scan.out.group(opener - scan.start, end, "style")

    return scan.insert(closer, closer + 1, write)


def _link(scan: Masking, opener: int, closer: int, end: int) -> int:
    """pyromark reads the link, once its address can no longer be taken for anything else."""
    target, is_image = scan.text[closer + 2 : end - 1], scan.text.endswith("!", scan.start, opener)
    if embedded.DOI.match(target) and not is_image:
        if opener + 1 == closer:
            return scan.supports(opener, end)
        scan.supporting_links.add(end - scan.start)
    elif opener + 1 == closer and not is_image:
        return scan.word(opener, end, citations.cross_reference(scan, opener, target.lstrip("#")))
    elif scan.text.endswith("%s", opener, closer):  # MyST prints the target's number there
        scan.word(closer - 2, closer, "1")
    if not is_image and scan.text.startswith("[@", opener) and citations.KEY.fullmatch(scan.text, opener + 1, closer):
        scan.inserts.pop()  # someone's handle, not a key
    scan.overwrite(closer + 2, "x" * len(target))
    return end


_HANDLERS: dict[str, Callable[[Masking, int], int | None]] = {
    "`": _code,
    "$": _dollar,
    "@": citations.bare,
    "[": _open_bracket,
    "]": _close_bracket,
    "<": embedded.angle_bracket,
    "(": _bookdown_label,
    "%%": annotations.comment,
    "==": annotations.highlight,
    "++": annotations.critic_markup,
    "{": lambda scan, start: (
        annotations.critic_markup(scan, start) or embedded.brace(scan, start) or _code(scan, start)
    ),
    "\\": _backslash,
    "^": lambda scan, start: embedded.script_marks(scan, start) or annotations.block_id(scan, start),
    "~": lambda scan, start: annotations.critic_markup(scan, start) or embedded.script_marks(scan, start),
}
