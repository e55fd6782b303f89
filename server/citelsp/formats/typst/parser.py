"""One block of Typst as a shallow tree. Markup is read as Typst reads it; code, only as far as to know its extent.

Offsets in the tree are relative to the block.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citelsp.prose.blocks import BLANK_LINE, paragraph_end
from citelsp.prose.writer import DEEPEST_NESTING, UnreadableError

LABEL = r"\w[\w:.\u0300-\u036f-]*"
REFERENCE = rf"{LABEL}(?<![.:])"
STATEMENTS = frozenset({"let", "set", "show", "import", "include", "return"})
BRANCHES = frozenset({"if", "for", "while"})

# A wrapper that goes on for longer than this is cut at its paragraphs, so that a keystroke need not read it all.
_LONGEST_UNCUT = 2000
_LONGEST_DISPLAY = 10_000
_NAME = r"[^\W\d][\w-]*"
_IN_LINK = r"[A-Za-z0-9!#$%&*+,./:;=?@_~'-]"
_SHARED = r"(?P<comment>//[^\n]*|/\*)|(?P<raw>`+)|(?P<maths>\$)"
_MARKUP = re.compile(
    rf"""(?=[\nh/`$\\<@\#*_~.\[\]-])(?:(?P<line>\n)
    | (?P<link>https?://(?:{_IN_LINK}|\({_IN_LINK}*\)|\[{_IN_LINK}*\])*(?<![!,.:;?']))
    | {_SHARED} | (?P<escape>\\(?:u\{{[0-9a-fA-F]{{1,6}}\}}|\S)?) | (?P<label><{LABEL}>)
    | (?P<reference>@(?:{REFERENCE})?) | (?P<code>\#) | (?P<style>(?<![^\W_])[*_]|[*_](?![^\W_]))
    | (?P<shorthand>~|---?|-\?|\.\.\.) | (?P<bracket>[\[\]]))""",
    re.VERBOSE,
)
_LINE_START = re.compile(r"[ \t]*(?:(?:=+|[-+/]|\d+\.)(?=\s|\Z))?")
_CODE = re.compile(
    rf"""[ \t]*(?:(?P<line>\n) | {_SHARED} | (?P<string>"(?:[^"\\]++|\\.)*+"?) | (?P<label><(?:{LABEL})?>)
    | (?P<number>(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?[a-z]*%?) | (?P<name>{_NAME}) | (?P<open>[(\[{{])
    | (?P<close>[)\]}}]) | (?P<operator>=>|[=!<>+*/-]=|\.\.|.))""",
    re.VERBOSE | re.DOTALL,
)
_FIELDS = re.compile(rf"(?:\.(?!_(?![\w-])){_NAME})*")
_REST_OF_LINE = re.compile(r"(?:[^\n]*\S)?")
_ELSE = re.compile(r"[ \t]*else\b")
_STARTS_CODE = re.compile(r'[\w(\[{"`$<]')
_GOES_ON = re.compile(r"\s*(?:else\b|\.[^\W\d])")
_ONLY_MARKUP = re.compile(r"[ \t]*\n\s*(?:#|=+ |[A-Z]\w*,? [a-z]+ [a-z]+)")
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_MATHS_END = re.compile(r'(?:[^$\\"/]++|\\.|"[^"\n]*"|//[^\n]*|["/])*+\$', re.DOTALL)
_ENDS_A_DISPLAY = re.compile(r"(?<=\s\$)[ \t]*(?:[\n<,\])]|\Z)")
_CLOSERS = {"(": ")", "{": "}"}


@dataclass(slots=True)
class Node:
    """Its kind is the name of a group in the patterns above, or one of these:

    "text"; "paragraph", a blank line; "content", whose children are markup; "call", "(" and "{", whose children are
    items; "item", an argument or statement, named if the argument is, whose children are its terms.
    """

    kind: str
    start: int
    end: int
    name: str = ""
    children: Sequence["Node"] = ()

    def is_a(self, kind: str, *names: str) -> bool:
        return self.kind == kind and (not names or self.name in names)

    def within(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.within()


class Parsed(NamedTuple):
    nodes: list[Node]
    end: int
    horizon: int | None  # as in `Block`, but from the start of the file
    is_cut: bool  # it ends within wrappers, whose closing brackets a later block will meet


def parse_block(text: str, start: int, may_cut: Callable[[str], bool]) -> Parsed:
    """What is left open ends with its paragraph. `may_cut` is asked about the name of a function."""
    try:
        return _Parser(text, start, None, may_cut).parse()
    except UnreadableError:
        return _Parser(text, start, paragraph_end(text, start), may_cut).parse()._replace(horizon=None)


class _Parser:
    def __init__(self, text: str, start: int, limit: int | None, may_cut: Callable[[str], bool]) -> None:
        self._text, self._base, self._at, self._may_cut = text, start, start, may_cut
        self._limit, self._forgives = limit or len(text), limit is not None
        self._horizon: int | None = start
        self._depth = 0
        self._is_cut = False

    def parse(self) -> Parsed:
        nodes = self._markup(nested=False, may_cut=True)
        return Parsed(nodes, self._at, self._horizon, self._is_cut)

    def _node(self, kind: str, start: int, name: str = "", children: Sequence[Node] = ()) -> Node:
        return Node(kind, start - self._base, self._at - self._base, name, children)

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at, self._limit)
        self._at = match.end() if match else self._at
        return match[0] if match else ""

    def _next(self) -> str:
        return "" if self._is_cut or self._at >= self._limit else self._text[self._at]

    def _left_open(self) -> None:
        if not self._forgives:
            raise UnreadableError("something in it is not closed")

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise UnreadableError(f"its markup nests more than {DEEPEST_NESTING} deep")

    def _markup(self, nested: bool, may_cut: bool) -> list[Node]:
        """Up to and with the closing bracket, or at the top level the blank line."""
        nodes, brackets = [self._line(self._at)], 0
        while not self._is_cut:
            token = _MARKUP.search(self._text, self._at, self._limit)
            before, self._at = self._at, token.start() if token else self._limit
            if before < self._at:
                nodes.append(self._node("text", before))
            if token is None:
                if nested:
                    self._left_open()
                break
            start, kind, written = self._at, token.lastgroup or "", token[0]
            if kind == "line" and self._take(BLANK_LINE):
                self._is_cut = nested and may_cut and self._at - self._base > _LONGEST_UNCUT
                if not nested or self._is_cut:
                    break
                nodes += [self._node("paragraph", start), self._line(self._at)]
                continue
            self._at = token.end()
            if kind == "bracket":
                if written == "]" and nested and not brackets:
                    break
                kind = "text" if written == "[" or brackets else "close"
                brackets = max(0, brackets + (1 if written == "[" else -1))
            nodes.append(self._in_markup(kind, start, written, may_cut))
        return nodes

    def _in_markup(self, kind: str, start: int, written: str, may_cut: bool) -> Node:
        if kind == "line":
            return self._line(start)
        if kind == "code":
            terms = self._embedded(may_cut)
            self._at += self._next() == ";"
            return self._node(kind, start, children=terms)
        if kind == "reference":
            supplement = [self._content()] if written[1:] and self._next() == "[" else []
            return self._node(kind, start, written[1:], supplement)
        return self._leaf(kind, start, written)

    def _line(self, start: int) -> Node:
        """It is named by its indentation and its marker."""
        opening = self._take(_LINE_START)
        return self._node("line", start, opening)

    def _leaf(self, kind: str, start: int, written: str) -> Node:
        """It is named by what it holds."""
        if kind == "maths":
            written = self._maths()
        elif kind == "raw":
            written = self._raw(written)
        elif kind == "comment":
            written = self._block_comment() if written == "/*" else written[2:]
        elif kind in ("label", "string"):
            written = written[1:-1]
        return self._node(kind, start, written)

    def _maths(self) -> str:
        start = self._at
        closed = _MATHS_END.match(self._text, start, min(self._limit, start + _LONGEST_DISPLAY))
        if closed and BLANK_LINE.search(closed[0]):
            self._horizon = None if self._horizon is None else closed.end() + 1
            closed = closed if closed[0][0].isspace() and _ENDS_A_DISPLAY.match(self._text, closed.end()) else None
        return self._up_to(closed.end() - 1 if closed else -1, 1)

    def _raw(self, ticks: str) -> str:
        if len(ticks) == 2:
            return ""
        limit = self._limit if ticks[1:] else min(self._limit, paragraph_end(self._text, self._at))
        return self._up_to(self._text.find(ticks, self._at, limit), len(ticks))

    def _up_to(self, end: int, closer: int) -> str:
        """Without an end, the rest of the line is taken."""
        if end < 0:
            self._horizon = None
            return self._take(_REST_OF_LINE)
        start, self._at = self._at, end + closer
        return self._text[start:end]

    def _block_comment(self) -> str:
        """They nest, and one that is not closed takes the rest of the file."""
        depth = 1
        for edge in _COMMENT_EDGE.finditer(self._text, self._at, self._limit):
            depth += 1 if edge[0] == "/*" else -1
            if not depth:
                return self._up_to(edge.start(), 2)
        return self._up_to(self._limit, 0)

    def _content(self, may_cut: bool = False) -> Node:
        start, self._at = self._at, self._at + 1
        if self._text.rfind("]", start) < 0:
            self._left_open()  # which spares reading on to find that out
        self._descend()
        children = self._markup(nested=True, may_cut=may_cut)
        self._depth -= 1
        return self._node("content", start, children=children)

    def _embedded(self, may_cut: bool) -> list[Node]:
        """The terms of what follows a #."""
        terms: list[Node] = []
        if not _STARTS_CODE.match(self._next()):
            return terms
        while (term := self._term(may_cut)) and term.is_a("name", "context"):
            pass
        if term and term.is_a("name", *STATEMENTS):
            return [term, *iter(self._term, None)]
        if term and term.is_a("name", *BRANCHES):
            terms.append(term)
            while term := self._term():
                is_body = term.kind in ("content", "{") and len(terms) > 1 and terms[-1].kind != "operator"
                terms.append(term)
                if is_body and not _ELSE.match(self._text, self._at, self._limit):
                    break
            return terms
        return [term] if term else terms

    def _term(self, may_cut: bool = False) -> Node | None:
        """A token or a group, with the calls and fields after it. None before a line's end, a closer or a semicolon."""
        token = _CODE.match(self._text, self._at, self._limit)
        if token is None or token.lastgroup in (None, "line", "close") or token[0].strip() in (";", ""):
            return None
        kind = token.lastgroup or ""
        start, written = token.start(kind), token[kind]
        if kind == "open":
            self._at = start
            node = self._content(may_cut) if written == "[" else self._group()
        else:
            self._at = token.end()
            node = self._leaf(kind, start, written)
        is_keyword = kind == "name" and written in (*STATEMENTS, *BRANCHES, "else", "context", "in")
        return node if is_keyword or kind in ("operator", "comment", "number") else self._calls(node, start, may_cut)

    def _calls(self, node: Node, start: int, may_cut: bool) -> Node:
        """A chain of calls is one, named by the first, with the arguments of all."""
        if self._is_cut:
            return node
        name = node.name + self._take(_FIELDS) if node.kind == "name" else ""
        items = [] if name else [Node("item", node.start, node.end, "", [node])]
        is_call = False
        while self._next() in ("(", "[") or (self._next() == "." and self._take(_FIELDS)):
            is_call = True
            if self._next() == "(":
                items += self._group().children
            elif self._next() == "[":
                content = self._content(may_cut and self._may_cut(name))
                items.append(Node("item", content.start, content.end, "", [content]))
        return self._node("call", start, name, items) if is_call else self._node("name", start, name) if name else node

    def _group(self) -> Node:
        start, opener, self._at = self._at, self._text[self._at], self._at + 1
        self._descend()
        runs: list[list[Node]] = [[]]
        while True:
            if term := self._term():
                if opener == "(" and term.is_a("operator", ","):
                    runs.append([])
                elif term.kind == "comment":
                    runs.insert(-1, [term])
                else:
                    runs[-1].append(term)
                continue
            token = _CODE.match(self._text, self._at, self._limit)
            if token is None or token.lastgroup == "close" or _ONLY_MARKUP.match(self._text, token.end(), self._limit):
                break
            self._at = token.end()
            if opener == "{" and not _GOES_ON.match(self._text, self._at, self._limit):
                runs.append([])
        if token and token["close"] == _CLOSERS[opener]:
            self._at = token.end()
        else:
            self._left_open()
        self._depth -= 1
        return self._node(opener, start, children=[_item(run) for run in runs if run])


def _item(terms: list[Node]) -> Node:
    is_named = terms[1:] and terms[1].is_a("operator", ":") and not terms[0].is_a("name", *STATEMENTS)
    return Node("item", terms[0].start, terms[-1].end, *((terms[0].name, terms[2:]) if is_named else ("", terms)))
