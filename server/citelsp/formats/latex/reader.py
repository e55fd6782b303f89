"""One pass over LaTeX: finds where a block ends, writes its text, and hands each command to what knows it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from citelsp.formats.latex.source import Cursor, Source
from citelsp.prose.blocks import BLANK_LINE, Block, paragraph_end
from citelsp.prose.document import Include, Package
from citelsp.prose.events import Declared, Hidden
from citelsp.prose.paragraph import NO_BREAK
from citelsp.prose.splitting import after_run_in_heading
from citelsp.prose.switches import read_switch
from citelsp.prose.writer import DEEPEST_NESTING, UnreadableError, Writer, plain_text

Handler = Callable[["Reader", Cursor], None]

_SPECIAL = re.compile(r"\\(?:[a-zA-Z@]+|.|\Z)|\{|\}|\$|%|~|&|[|!\"+@§°]|<<|\n[ \t]*\n|---?|``?|''", re.DOTALL)
# An outline passes over text and inline maths in one step.
_DECLARES_NOTHING = re.compile(r"(?:[^\\$%|<\n]++|<(?!<)|\n(?![ \t]*\n)|\$(?:[^$%\\\n]++|\\.)++\$)*+")
_LIGATURES = {"~": NO_BREAK, "&": " ", "--": "–", "---": "—", "``": "“", "''": "”", "`": "‘"}
_COMMANDS = {"$": "$$", "<": "<<", **dict.fromkeys('|!"+@§°', "||")}  # the names under which bare signs are handled
_COMMENT = re.compile(r"[^\n]*")
_INDENT = re.compile(r"\n[ \t]*")
_MAGIC_ROOT = re.compile(r"[%\s]*!\s*tex\s+root\s*=\s*(\S.*)", re.IGNORECASE)
_AHEAD = re.compile(
    r"\s*+(?:\\noindent\s?)?(?:(?P<word>[a-z])"
    r"|(?P<display>\\\[|\$\$|\\begin\{(?:equation|align|gather|multline|eqnarray|displaymath)))?"
)
_CAPTION_OPTION = re.compile(r"caption|(?:note|remark)\{.*\}")
_BOLD = re.compile(r"\s*\\(?:bf|bfseries)\b")
_NEW_SENTENCE = after_run_in_heading("\n", r"\\(?:\\|q?quad|enspace|hspace\*?\{[^{}]*\})[ \t]*\n?")
# All that matters in text that is not prose.
_WORTH_SEEING = re.compile(
    r"%[^\n]*|\\(?P<name>[a-zA-Z]*[cC]ite[a-zA-Z]*|[a-z]*caption(?:of|above|below)?|table(?:comments|notetext|refs)|input"
    r"|tabularnote|subfile|(?:table)?footnote(?:text)?|verb|url|iffalse|acro(?:plural)?|bib(?:item|select)?)"
    r"(?![a-zA-Z])|\\."
)


class Reader:
    def __init__(self, file: Source, out: Writer, dispatch: Handler) -> None:
        self.out = out
        self.file = file
        self.depth = 0
        self.expanded = 0  # characters that macros have produced
        self.conditionals = 0  # open ones that could not be decided
        self.inline_lists = 0
        self.jumps: dict[tuple[Source, int], int] = {}  # from an \else to the end of its \fi
        self._held_until = 0
        self._dispatch = dispatch
        self._top = Cursor(file, 0, len(file.text))

    def block(self, start: int) -> Block:
        file, cursor = self.file, self._top
        file.shift, file.horizon, cursor.position = -start, start, start
        try:
            self._read(cursor)
        except UnreadableError as why:
            self.out.abandon_paragraph(cursor.start - start, why)
            if not BLANK_LINE.match(file.text, cursor.start):
                cursor.position = paragraph_end(file.text, cursor.position)
        return self.out.block(cursor.position - start, None if file.horizon is None else file.horizon - start)

    @property
    def progress(self) -> int:
        """How much of the file this block has taken so far."""
        return max(0, self._top.position + self.file.shift)

    def jump_later(self, source: Source, start: int, end: int) -> None:
        self.jumps[source, start] = end
        self.hold_until(source, end)

    def hold_until(self, source: Source, end: int) -> None:
        """The block does not end before this."""
        if source is self.file:
            self._held_until = max(self._held_until, end)

    def read(self, part: Cursor | None) -> None:
        if part is not None:
            with self._nested():
                self._read(Cursor(part.source, part.position, part.end))

    def plain(self, part: Cursor | None) -> str:
        with self.out.capture() as pieces:
            self.read(part)
        return plain_text(pieces)

    def captions(self, options: Cursor | None) -> bool:
        """Those that are given as options, with a table's notes. Whether there are any."""
        found = [value for name, value in (options.settings() if options else ()) if _CAPTION_OPTION.fullmatch(name)]
        for value in found:
            with self.out.aside("caption"):
                value.argument("o")
                self.read(value)
        return bool(found)

    def skim(self, part: Cursor) -> None:
        """Pass over a table, a drawing or maths, but for its captions, footnotes, citations and includes."""
        cursor, seen = Cursor(part.source, part.position, part.end), len(self.out.events)
        with self._nested(), self.out.capture():
            while match := _WORTH_SEEING.search(cursor.source.text, cursor.position, cursor.end):
                cursor.start, cursor.position = match.span()
                if match["name"]:
                    cursor.command = match["name"]
                    self._dispatch(self, cursor)
        self.out.events += [Hidden(event.offset) for event in self.out.events[seen:] if isinstance(event, Include)]

    def styled(self, cursor: Cursor, start: int, began_paragraph_in_bold: bool) -> None:
        """The markup from `start` has just closed."""
        first, last = cursor.source.span(start, cursor.position)
        self.out.group(first, last, "style")
        if began_paragraph_in_bold:
            self.out.run_in_heading(last, bool(cursor.peek(_NEW_SENTENCE)))

    @contextmanager
    def _nested(self) -> Iterator[None]:
        if self.depth >= DEEPEST_NESTING:
            raise UnreadableError(f"its commands or macros nest more than {DEEPEST_NESTING} deep")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def _read(self, cursor: Cursor) -> None:
        source, text, out = cursor.source, cursor.source.text, self.out
        groups: list[tuple[int, bool]] = []
        wants_text = out.wants_text
        while wants_text or cursor.take(_DECLARES_NOTHING):
            if not (match := _SPECIAL.search(text, cursor.position, cursor.end)):
                break
            start, token = match.start(), match[0]
            if start > cursor.position:
                self._write(source, cursor.position, start)
            cursor.start, cursor.position = start, match.end()
            if token[0] == "\\" or token[0] in _COMMANDS:
                if token == "\\\n" and BLANK_LINE.match(text, start + 1):
                    cursor.position -= 1
                cursor.command = token[1:] if token[0] == "\\" else _COMMANDS[token[0]]
                self._dispatch(self, cursor)
            elif token[0] == "\n" and self._runs_on(cursor):
                out.atom(" ", *cursor.span)
            elif token[0] == "\n":
                out.end_paragraph()
                if cursor is self._top and start >= self._held_until:
                    return
            elif token == "{":
                groups.append((start, out.is_blank and bool(cursor.peek(_BOLD))))
            elif token == "}":
                if groups:
                    self.styled(cursor, *groups.pop())
            elif token == "%":
                self._comment(cursor)
            else:
                out.atom(_LIGATURES[token], *cursor.span)
        if cursor.position < cursor.end:
            self._write(source, cursor.position, cursor.end)
            cursor.position = cursor.end

    def _runs_on(self, cursor: Cursor) -> bool:
        """Many authors set displayed maths off with blank lines, in the middle of a sentence."""
        if not self.out.in_mid_sentence:
            return False
        ahead = cursor.peek(_AHEAD)
        cursor.source.looked_at(ahead.end() + 1 if ahead else cursor.position)
        return bool(ahead and (ahead["display"] or (ahead["word"] and self.out.after_display)))

    def _write(self, source: Source, start: int, end: int) -> None:
        low, high, text = source.low, source.high, source.text
        if start < low:
            self.out.atom(text[start : min(end, low)], *source.before)
            start = low
        if start < min(end, high):
            self.out.text(text[start : min(end, high)], start + source.shift)
        if end > high:
            self.out.atom(text[max(start, high) : end], *source.after)

    def _comment(self, cursor: Cursor) -> None:
        comment = match[0] if (match := cursor.take(_COMMENT)) else ""
        self.out.remark(*cursor.source.span(cursor.start, cursor.start + 1 + len(comment.rstrip())), comment, True)
        if ":" in comment and (switch := read_switch(comment, cursor.span[0])):
            self.out.events.append(switch)
        elif "!" in comment and (root := _MAGIC_ROOT.match(comment)):
            self.out.events.append(Declared(cursor.span[0], "root", Package(root[1].strip().strip('"'))))
        if not cursor.peek(BLANK_LINE):
            cursor.take(_INDENT)
