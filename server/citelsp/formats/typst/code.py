"""What code prints, as far as that can be told without running it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from citelsp.formats.typst import declarations
from citelsp.formats.typst.citations import label_words, write_call
from citelsp.formats.typst.declarations import PASSAGE, WORDS, meaning, named, positional, role_of, sole
from citelsp.formats.typst.parser import Node
from citelsp.formats.typst.vocabulary import NEW_SENTENCE, NOT_PROSE, SIGNS
from citelsp.prose.assembly import QUOTATION
from citelsp.prose.events import Edge, Heading
from citelsp.prose.paragraph import MATHS, code_word
from citelsp.prose.sentence import Citation, Kind, Span
from citelsp.prose.typed_citations import RAISED_NUMBERS
from citelsp.prose.writer import Writer, plain_text

CLOSES = ("",)  # a region's closing bracket does not say which it closes

_ENDS_ITS_LINE = re.compile(r"[ \t;]*(?:<[\w:.-]+>[ \t]*)?(?:[\n\]\\]|//|\Z)")
_STARTS_ITS_LINE = re.compile(r"(?:\A|[\n\[{(,])[ \t]*\Z")
_SENTENCE_END = re.compile(r"[.!?][\s\]_*)\"]|\n\s*[-+] |\binclude\b")
_OPENS_A_SECTION = re.compile(r"chapter|heading|(?P<section>section)")
_DOI = re.compile(r"doi(?:\.org/|:)10\.")
_ESCAPE_IN_STRING = re.compile(r"\\(?:u\{\w*\}|.)", re.DOTALL)
_PLAIN_WORDS = re.compile(r"[\w .,%°+/-]{1,40}")
_READS_DATA = ("read", "json", "yaml", "toml", "csv", "counter", "state")
_BLOCKS = ("heading", "list", "break", "display")


class Evaluation:
    def __init__(self, out: Writer, source: str, markup: Callable[[Sequence[Node]], None], cut_at: int) -> None:
        self._out, self._source, self._markup, self._cut_at = out, source, markup, cut_at
        self._loops: dict[str, Sequence[str]] = {}
        self._skimming = self._in_definition = False

    def evaluate(self, terms: Sequence[Node], start: int, end: int) -> None:
        """A statement or an expression, which stands between these offsets."""
        keyword = terms[0].name if terms and terms[0].kind == "name" else ""
        if keyword == "let":
            self._let(terms)
        elif keyword in ("include", "import"):
            if keyword == "include":
                self._out.end_paragraph()
            declarations.include(self._out, terms, self._loops, quiet=self._in_definition)
        elif keyword == "show" and terms[1:] and terms[1].is_a("operator", ":"):
            for template in (term for term in terms if term.kind == "call"):
                declarations.note_declarations(self._out, template)
                self._named_arguments(template)
                self._define([term for item in positional(template) for term in item.children])
        elif keyword == "for":
            self._loop(terms)
        elif keyword in ("set", "show", "while"):
            self._define(terms)
        elif keyword == "if":
            self._branches(terms)
        elif len(terms) == 1:
            self._value(terms[0], start, end)
        else:
            for term in terms:
                if term.kind not in ("name", "number", "operator"):
                    self._value(term, term.start, term.end)

    def skim(self, terms: Sequence[Node]) -> None:
        """Not prose, but for the captions and footnotes in it. Its citations and declarations count."""
        outer, self._skimming = self._skimming, True
        with self._out.capture():
            for term in terms:
                self._value(term, term.start, term.end)
        self._skimming = outer

    def _define(self, terms: Sequence[Node]) -> None:
        """A template for text, which is none itself."""
        outer, self._in_definition = self._in_definition, True
        if terms and terms[0].is_a("name", "include"):
            self.evaluate(terms, terms[0].start, terms[-1].end)
        self.skim(terms)
        self._in_definition = outer

    def _let(self, terms: Sequence[Node]) -> None:
        if len(terms) < 4 or not terms[2].is_a("operator", "=") or terms[1].kind not in ("name", "call"):
            return self._define(terms[3:])
        target, value = terms[1], terms[3:]
        declarations.note_bibliographies(self._out, target.name, value[0])
        kind = None if self._in_definition else declarations.define(self._out, target, value, self._source)
        if kind == PASSAGE and not NOT_PROSE.search(target.name) and value[0].kind != "(":
            self._aside(Node("item", target.start, value[-1].end, target.name, value), "body", doubtful=True)
        else:
            self._define(value)

    def _loop(self, terms: Sequence[Node]) -> None:
        if len(terms) > 3:
            self._loops[terms[1].name] = declarations.values(self._out, terms[3])
        self.skim(terms[4:])

    def _branches(self, terms: Sequence[Node]) -> None:
        """All are read, unless the condition is a literal."""
        condition, is_settled = "", False
        for term in terms:
            if term.kind not in ("content", "{"):
                condition = "" if term.is_a("name", "if", "else") else condition + (term.name or "?")
            elif not is_settled and condition != "false":
                self._value(term, term.start, term.end)
                is_settled = condition == "true"

    def _value(self, node: Node, start: int, end: int) -> None:
        out = self._out
        if node.kind == "content":
            self._markup(node.children)
            out.group(start, end, "style")
        elif node.kind in ("call", "name") and (macro := meaning(out, node.name)) and macro.signature == WORDS:
            out.symbol(macro.body or MATHS * (node.kind == "name"), start, end)
            if keys := tuple(key for key in macro.defaults if not label_words(out, key)):
                out.citation(Citation(end, end, keys, node.name, Span(end, end)))
        elif node.kind == "call":
            declarations.note_declarations(out, node)
            if not write_call(out, node, start, end, self._source, self._in_definition):
                self._call(node, start, end)
        elif node.kind in ("(", "{"):
            self._group(node, start, end)
        elif node.kind == "string":
            self._string(node, start, end)
        elif node.kind == "name" and node.name.startswith("sym."):
            out.atom(SIGNS.get(node.name[4:], " " if "space" in node.name else ""), start, end)
        elif node.kind == "number" or (node.kind == "name" and not self._stands_alone(start, end)):
            out.symbol(node.name if node.kind == "number" else MATHS, start, end)
        elif node.kind in ("maths", "raw", "comment"):
            self._markup([node])

    def _group(self, node: Node, start: int, end: int) -> None:
        declarations.note_declarations(self._out, node)
        is_computed = not any(inner.kind in ("content", "call") or inner.name == "include" for inner in node.within())
        if is_computed and not self._stands_alone(start, end):
            self._out.symbol(MATHS, start, end)
            return
        for item in node.children:
            self._item(item)
            if node.kind == "(" and node.children[1:]:
                self._out.end_paragraph()

    def _item(self, item: Node) -> None:
        if item.name:
            self._named_argument(item)
        elif any(term.is_a("operator", "=>") for term in item.children):
            self._define(item.children)
        elif not all(term.kind == "name" for term in item.children) or item.children[1:]:
            self.evaluate(item.children, item.start, item.end)

    def _string(self, node: Node, start: int, end: int) -> None:
        """No citation can go inside it."""
        with self._out.raw(start, end):
            done = 0
            for escape in _ESCAPE_IN_STRING.finditer(node.name):
                self._out.text(node.name[done : escape.start()], node.start + 1 + done)
                self._out.atom('"' if escape[0] == '\\"' else " ", *(node.start + 1 + at for at in escape.span()))
                done = escape.end()
            self._out.text(node.name[done:], node.start + 1 + done)
            if node.name.count(". ") or node.name.endswith("."):
                self._out.end_paragraph()

    def _call(self, call: Node, start: int, end: int) -> None:
        out, role, given = self._out, role_of(self._out, call.name), positional(call)
        terms = [term for item in given for term in item.children]
        is_block = role in _BLOCKS or (role is None and self._stands_alone(start, end))
        if (block := named(call, "block")) and block.name == "true":
            is_block = True
        if is_block:
            out.end_paragraph()
        first = len(out.events)
        self._named_arguments(call)
        if role == "remark" and terms and not self._in_definition:
            out.remark(start, end, self._source[terms[-1].start + 1 : terms[-1].end - 1], comment=False)
        if role == "silent" and not self._stands_alone(start, end) and call.name in _READS_DATA:
            out.symbol(MATHS, start, end)
        elif role in ("display", "break", "silent", "remark", "space") or (role in ("code", "maths") and is_block):
            for item in given if role == "display" else ():
                if call.name == "figure" and item.children[0].kind == "content":  # which may hold notes
                    self._aside(item, "caption", doubtful=True)
                else:
                    self._skim_items([item])
            out.atom(" " * (role == "space"), start, end)
        elif role == "footnote":
            for item in given:
                self._aside(item, "footnote")
            out.footnote(start, end, out.cites(first))
        elif role == "heading":
            level = named(call, "level") or named(call, "depth")
            self._heading(given, start, int(level.name[:2]) if level and level.name.isdecimal() else 1)
        elif role == "link":
            self._link(given, start, end)
        elif role in ("code", "maths"):
            out.symbol(code_word(terms[0].name) if role == "code" and terms else MATHS, start, end)
        elif role == "raised" and RAISED_NUMBERS.fullmatch(
            numbers := self._source[call.start + 6 : call.end].strip('[]()"')
        ):
            out.raised(numbers, start, end)
        elif role == "quote":
            self._quote(call, start, end, is_block)
        elif is_block:
            self._paragraphs(call, "item" if role == "list" else None)
        elif role or any(term.kind in ("content", "call") for term in terms if "." not in call.name[1:]):
            self._inline(given, start, end)
        else:  # such as a unit, a formula or an acronym
            words = " ".join(term.name for term in terms if term.kind in ("string", "number"))
            out.symbol(words if _PLAIN_WORDS.fullmatch(words) and "." not in call.name else MATHS, start, end)
            self._skim_items(given)

    def _skim_items(self, items: Sequence[Node]) -> None:
        self.skim([Node("{", item.start, item.end, "", [item]) for item in items])

    def _inline(self, given: Sequence[Node], start: int, end: int) -> None:
        """Only the last argument is the body: one before it is a colour, a size, or a citation that it annotates."""
        opens_paragraph, first = self._out.is_blank, len(self._out.events)
        self._skim_items(given[:-1])
        if self._out.cites(first):
            self._out.footnote(start, start + 1, cited=True)
        for item in given[-1:]:
            value = sole(item)
            if value and value.kind == "content":
                self._markup(value.children)
            else:
                self.evaluate(item.children, item.start, item.end)
        self._out.group(start, end, "style")
        if opens_paragraph and self._source.startswith("#strong", start):
            self._out.run_in_heading(end, bool(NEW_SENTENCE.match(self._source, end)))

    def _link(self, given: Sequence[Node], start: int, end: int) -> None:
        if given[1:]:
            self._inline(given[1:], start, end)
        else:
            self._out.symbol("URL", start, end)
        if given[1:] and _DOI.search(self._source, given[0].start, given[0].end):
            self._out.footnote(end - 1, end, cited=True)
        self._out.group(start, end, "sealed")

    def _quote(self, call: Node, start: int, end: int, is_block: bool) -> None:
        out, source = self._out, named(call, "attribution")
        if source:
            out.support(start, end)
        if is_block:
            self._paragraphs(call, "body")
            out.region(QUOTATION, start, end)
        else:
            out.atom("“", start, start + 1)
            self._inline(positional(call), start, end)
            out.atom("”", end - 1, end)
        if source and source.kind == "label":
            with out.capture():
                out.citation(
                    Citation(source.start, source.end, (source.name,), "quote", Span(source.start + 1, source.end - 1))
                )

    def _paragraphs(self, call: Node, kind: Kind | None) -> None:
        """Some arguments are titles or settings. Unless one is plainly the body, only its whole sentences are taken."""
        given = positional(call)
        with self._region(call):
            for item in given:
                has_sentences = bool(_SENTENCE_END.search(self._source, item.start, item.end))
                is_body = item is given[-1] and (has_sentences or item.end == self._cut_at)
                if item is given[0] and not has_sentences and (opens := _OPENS_A_SECTION.search(call.name)):
                    self._heading([item], item.start, 2 if opens["section"] else 1)
                elif kind or (is_body and item.children[0].kind != "string"):
                    self._out.end_paragraph(kind)
                    self._item(item)
                    self._out.end_paragraph()
                else:
                    self._aside(item, "body", doubtful=True)

    def _heading(self, given: Sequence[Node], start: int, level: int) -> None:
        with self._out.capture() as pieces:
            self._inline(given, start, start)
        self._out.events.append(Heading(start, level, plain_text(pieces)))

    def _named_arguments(self, call: Node) -> None:
        for item in call.children:
            if item.name or item.children[0].kind == "comment":
                self._item(item)

    def _named_argument(self, item: Node) -> None:
        if item.name == "caption":
            self._aside(item, "caption")
        elif NOT_PROSE.search(item.name) or item.name == "attribution" or self._skimming:
            self._define(item.children)
        elif any(node.kind in ("content", "string", "call") for node in item.within()):
            self._aside(item, "body", doubtful=True)

    def _aside(self, item: Node, kind: Kind, doubtful: bool = False) -> None:
        if self._in_definition or (doubtful and self._skimming):
            return self._skim_items([Node("item", item.start, item.end, "", item.children)] if item.children else [])
        outer, self._skimming = self._skimming, False
        with self._region(item), self._out.aside(kind, doubtful):
            if item.children:
                self._item(Node("item", item.children[0].start, item.end, "", item.children))
        self._skimming = outer

    @contextmanager
    def _region(self, node: Node) -> Iterator[None]:
        """It can be skipped by its name, as `abstract: [...]` and `#proof[...]` are."""
        words = re.split(r"[-_.]", node.name)
        self._out.events.append(Edge(node.start, (*CLOSES, " ".join(words), words[0], words[-1]), True))
        yield
        if node.end != self._cut_at:
            self._out.events.append(Edge(node.end, CLOSES, False))

    def _stands_alone(self, start: int, end: int) -> bool:
        """On lines of its own and between sentences, it is a block and no word."""
        source = self._source
        is_set_apart = source[max(0, start - 40) : start].rstrip().endswith(":") or "```" in source[start:end]
        return (
            (not self._out.in_mid_sentence or is_set_apart)
            and bool(_ENDS_ITS_LINE.match(source, end) or source[start] != "#")
            and (self._out.is_blank or bool(_STARTS_ITS_LINE.search(source, max(0, start - 40), start)))
        )
