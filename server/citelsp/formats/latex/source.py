"""Text being read, be it the file or a macro's expansion, and a cursor that takes arguments from it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from citelsp.prose.blocks import BLANK_LINE

# What no search for a partner may look into: comments, and arguments in which % and braces are ordinary.
OPAQUE_TO_SEARCH = (
    r"%[^\n]*|\\(?:[vV]erb\*?|lstinline(?:\[[^\]\n]*\])?)(?P<bar>[^a-zA-Z\s{}\[*\\#]).{0,300}?(?P=bar)"
    r"|\\(?:url|href|nolinkurl|path|doi|lstinline|mintinline\{\w+\})\{[^{}\n]*\}"
)
SOFT_NEWLINE = r"\n(?![ \t]*\n)"
GAP = re.compile(rf"(?:[ \t]+|{SOFT_NEWLINE}|%[^\n]*)*+")  # between a command and its argument

_BRACES = re.compile(rf"\{{(?P<open>)|\}}(?P<close>)|{OPAQUE_TO_SEARCH}|\\.")
_FLAT_GROUP = re.compile(r"\{[^{}\\%]*\}")
_NESTED = rf"\{{(?:[^{{}}\\\n]++|\\.|{SOFT_NEWLINE})*+\}}"
for _ in range(3):
    _NESTED = rf"\{{(?:[^{{}}\\\n]++|\\.|{SOFT_NEWLINE}|{_NESTED})*+\}}"
_DELIMITED = {
    "o": re.compile(rf"\[(?:[^\[\]{{}}\\%\n]++|\\.|%[^\n]*|{SOFT_NEWLINE}|{_NESTED}|\[[^\[\]\n]*+\])*+\]"),
    "(": re.compile(rf"\((?:[^(){{}}\\\n]++|\\.|{SOFT_NEWLINE}|{_NESTED}|\([^()\n]*+\))*+\)"),
    "<": re.compile(rf"<(?:[^<>\n]++|{SOFT_NEWLINE})*+>"),
}
_VERBATIM_GROUP = re.compile(r"\{(?:[^{}\n]++|\{(?:[^{}\n]++|\{[^{}\n]*+\})*+\})*+\}")
_VERBATIM_BARS = re.compile(r"([^a-zA-Z\s{]).{0,300}?\1")
_TOKEN = re.compile(r"\\(?:[a-zA-Z@]+|.)|[^\s{}%$]")
_SETTING_NAME = re.compile(r"(?:[\s,]|%[^\n]*)*+((?:[^=,{}]|\{[^{}]*\})*+)(=?)")
_END_OF_SETTING = re.compile(r",|\Z")
_UNBRACED = re.compile(r"\\(?:[a-zA-Z@]+|.)|%[^\n]*|[^{}]", re.DOTALL)
LONGEST_DELIMITED = 20_000
_COMMENT = re.compile(r"(\\.)|%[^\n]*\n?[ \t]*")


class Source:
    """Its text from `low` to `high` is the file's own, `shift` away. The rest stands for `before` and `after` that."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.low, self.high, self.shift = 0, len(text), 0
        self.before = self.after = (0, 0)
        self.horizon: int | None = 0  # as in `Block`
        self._found: dict[re.Pattern[str], tuple[int, re.Match[str] | None]] = {}
        self._partners: dict[re.Pattern[str], dict[int, tuple[int, int] | None]] = {}

    def span(self, start: int, end: int) -> tuple[int, int]:
        """In the block that is being read."""
        low, high = self.low, self.high
        first = self.before[0] if start < low else start + self.shift if start < high else self.after[0]
        last = self.before[1] if end <= low else end + self.shift if end <= high else self.after[1]
        return first, max(first, last)

    def partner(self, pairs: re.Pattern[str], start: int, end: int) -> tuple[int, int] | None:
        """The span of what closes the opener at this span. In `pairs`, an empty group "open" or "close" ends each.

        All that is met on the way is noted, so any number of unclosed openers cost one pass.
        """
        known = self._partners.setdefault(pairs, {})
        if start not in known:
            stack = [start]
            for match in pairs.finditer(self.text, end):
                if match.lastgroup == "open":
                    stack.append(match.start())
                elif match.lastgroup == "close":
                    known[stack.pop()] = match.span()
                    if not stack:
                        break
            known.update(dict.fromkeys(stack))
        found = known.get(start)
        self.looked_at(found[1] if found else None)
        return found

    def search(self, pattern: re.Pattern[str], position: int) -> re.Match[str] | None:
        """The next match. The last one is kept, so that asking again from further on does not scan again."""
        since, match = self._found.get(pattern, (len(self.text) + 1, None))
        if position < since or (match and match.start() < position):
            _, match = self._found[pattern] = position, pattern.search(self.text, position)
        return match

    def looked_at(self, position: int | None) -> None:
        """What is being read depends on the text as far as this, or on all of it."""
        self.horizon = None if position is None or self.horizon is None else max(self.horizon, position)


@dataclass(slots=True)
class Cursor:
    """A stretch of a source: what is left to read of a block or an argument."""

    source: Source
    position: int
    end: int
    command: str = ""  # the one being read, without its backslash
    start: int = 0  # of that command

    @property
    def raw(self) -> str:
        return self.source.text[self.position : self.end]

    @property
    def code(self) -> str:
        """Without comments or surrounding space."""
        raw = self.raw
        return (_COMMENT.sub(r"\1", raw) if "%" in raw else raw).strip()

    @property
    def span(self) -> tuple[int, int]:
        """Of the command and the arguments taken so far."""
        return self.source.span(self.start, self.position)

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.source.text, self.position, self.end)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.source.text, self.position, self.end):
            self.position = match.end()
        return match

    def up_to(self, end: int, resume: int) -> "Cursor":
        """Cut off what lies before `end`, and go on at `resume`."""
        part = Cursor(self.source, self.position, max(end, self.position))
        self.position = max(resume, self.position)
        return part

    def rest_of_paragraph(self) -> "Cursor":
        blank = BLANK_LINE.search(self.source.text, self.position, self.end)
        end = blank.start() if blank else self.end
        return self.up_to(end, end)

    def until(self, delimiter: re.Pattern[str]) -> "Cursor | None":
        """What stands before a delimiter that is outside all braces. Braces round all of it are dropped, as in TeX."""
        text, position = self.source.text, self.position
        while position < self.end and not (closer := delimiter.match(text, position, self.end)):
            group = self.source.partner(_BRACES, position, position + 1) if text[position] == "{" else None
            plain = _UNBRACED.match(text, position, self.end)
            if not (group or plain) or position > self.position + LONGEST_DELIMITED:
                return None
            position = group[1] if group else plain.end() if plain else position
        if position >= self.end and not (closer := delimiter.match(text, self.end, self.end)):
            return None
        whole = self.up_to(position, closer.end() if closer else position)
        probe = Cursor(self.source, whole.position, whole.end)
        inner = probe.argument("G")
        return inner if inner and not probe.code else whole

    def settings(self) -> Iterator[tuple[str, "Cursor"]]:
        """This stretch as a list of name=value."""
        rest = Cursor(self.source, self.position, self.end)
        while (name := rest.take(_SETTING_NAME)) and name[0]:
            if name[2] and (value := rest.until(_END_OF_SETTING)):
                yield name[1].strip(), value

    def arguments(self, signature: str) -> list["Cursor | None"]:
        return [self.argument(kind) for kind in signature]

    def argument(self, kind: str) -> "Cursor | None":
        """Take one if it is there, and closed.

        "s" is a star; "o", "(" and "<" are optional; "g" is a group within the paragraph; "m" is that or a single
        token; "G" and "l" are like "g" and "m" but may hold several paragraphs; "v" is verbatim, in braces or
        between bars.
        """
        text, start = self.source.text, self.position
        if start < self.end and text[start] in " \t\n%" and kind != "s":
            start = gap.end() if (gap := GAP.match(text, start, self.end)) else start
        if start >= self.end:
            return None
        if kind == "s":
            return self._cut(start, start + 1, 0) if text[start] == "*" else None
        if kind in "o(<":
            match = _DELIMITED[kind].match(text, start, self.end)
            return self._cut(start, match.end(), 1) if match else None
        if kind == "v":
            match = (_VERBATIM_GROUP if text[start] == "{" else _VERBATIM_BARS).match(text, start, self.end)
            if match:
                return self._cut(start, match.end(), 1)
        if text[start] == "{":
            return self._group(start, kind in "lG")
        token = _TOKEN.match(text, start, self.end) if kind in "ml" else None
        return self._cut(start, token.end(), 0) if token else None

    def _group(self, start: int, long: bool) -> "Cursor | None":
        text = self.source.text
        flat = _FLAT_GROUP.match(text, start, self.end)
        closer = flat.span() if flat and "\n" not in flat[0] else self.source.partner(_BRACES, start, start + 1)
        if closer is None or closer[1] > self.end or (not long and BLANK_LINE.search(text, start, closer[1])):
            return None
        return self._cut(start, closer[1], 1)

    def _cut(self, start: int, end: int, delimiter: int) -> "Cursor":
        self.position = end
        return Cursor(self.source, start + delimiter, end - delimiter)
