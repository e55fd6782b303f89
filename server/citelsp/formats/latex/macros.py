"""Expands the author's own macros, so that the words and citations in them are read."""

import re
from functools import lru_cache
from itertools import zip_longest

from citelsp.formats.latex import environments
from citelsp.formats.latex.citations import is_citation
from citelsp.formats.latex.reader import Reader
from citelsp.formats.latex.source import GAP, LONGEST_DELIMITED, Cursor, Source
from citelsp.prose.blocks import BLANK_LINE
from citelsp.prose.definitions import Macro, unbalanced_environments
from citelsp.prose.paragraph import code_word
from citelsp.prose.writer import UnreadableError

# What macros may produce in one block: this much, and so many characters for each that the author wrote.
_ALLOWANCE, _ALLOWANCE_PER_CHARACTER, _COST_OF_A_CALL = 20_000, 100, 40

_PARAMETER = re.compile(r"\\.|##|#([1-9])")
_ALIAS = re.compile(r"\\([a-zA-Z@]+)")
_EMPTY_GROUP = re.compile(r"\{\}")
_LAST_COMMAND = re.compile(r"\\([a-zA-Z]+)\*?(?:\[[^\[\]]*\])*(\{[\w+]+\})?$")
_TAKE_CODE = ("mintinline", "mint", "lstinline", "verb", "Verb", "url", "path", "nolinkurl")
_VERBATIM = re.compile(r"\\(?:url|href|path|nolinkurl|mintinline|lstinline)\b")
_PROGRAMMING = re.compile(
    r"\\(?:(?!@ifnextchar\b)[a-zA-Z]*@[a-zA-Z]|@ifnextchar|csname|expandafter|futurelet|[a-z]+_[a-z_]+:)"
)
_REMARK_LABEL = re.compile(r"[\[(<*]+ ?[\w .]{1,20}[:\]-]+|[A-Za-z]{1,4}(?: says)?:|(?i:todo|fixme)\W*")
_WORTH_THE_RISK = re.compile(r"\\(?:[a-zA-Z]*cite[a-zA-Z]*|input|include|subfile)\b[^#]{0,80}#")


def alias_of(macro: Macro) -> str | None:
    match = None if macro.signature else _ALIAS.fullmatch(macro.body)
    return match[1] if match else None


@lru_cache(maxsize=2048)
def is_readable(macro: Macro) -> bool:
    """TeX programming makes no words, so a macro that is made of it counts as unknown."""
    return not _PROGRAMMING.search(macro.body) or bool(_WORTH_THE_RISK.search(macro.body))


def expand(reader: Reader, cursor: Cursor, macro: Macro) -> None:
    macro, opened = _completed(macro)
    if (found := _arguments(cursor, macro)) is None:
        return
    if not macro.signature:
        cursor.take(_EMPTY_GROUP)
    if _is_remark(macro):
        reader.out.remark(*cursor.span, last.code if found and (last := found[-1]) else "", comment=False)
        return
    if any(environments.skip_if_opaque(reader, cursor, name) for name in opened):
        return
    defaults = iter(macro.defaults)
    values = [next(defaults, "") if kind == "o" else "" for kind in macro.signature]
    values = [argument.raw if argument else value for argument, value in zip(found, values, strict=True)]
    for index, kind in enumerate(macro.signature):
        if kind == "v" and (word := code_word(values[index])) != values[index] and _is_code(macro):
            found[index], values[index] = None, word
    longest = max(found, key=lambda argument: argument.end - argument.position if argument else -1, default=None)
    text, own = _substituted(macro.body, values, found.index(longest) if longest else -1)
    charge(reader, cursor, len(text))
    source = _mapped(text, own, cursor, longest)
    reader.read(Cursor(source, 0, len(text)))
    holds_prose = longest is not None and source.low < source.high and " " in longest.raw
    reader.out.group(*cursor.span, "style" if holds_prose else "sealed")


def _arguments(cursor: Cursor, macro: Macro) -> list[Cursor | None] | None:
    r"""None where the text does not fit the pattern of a \def."""
    if not macro.delimiters:
        return cursor.arguments(macro.signature)
    resume, found = cursor.position, []
    cursor.take(GAP)
    if not cursor.take(_delimiter(macro.delimiters[0])):
        cursor.position = resume
        return None
    for kind, delimiter in zip_longest(macro.signature, macro.delimiters[1:], fillvalue=""):
        found.append(_up_to(cursor, delimiter) if delimiter else cursor.argument(kind))
        if delimiter and found[-1] is None:
            cursor.position = resume
            return None
    return found


def _up_to(cursor: Cursor, delimiter: str) -> Cursor | None:
    """A single sign is not sought beyond the paragraph."""
    source, pattern = cursor.source, _delimiter(delimiter)
    blank = None if len(delimiter.strip()) > 1 else source.search(BLANK_LINE, cursor.position)
    rest = Cursor(source, cursor.position, min(blank.start() if blank else cursor.end, cursor.end))
    nearest = source.search(pattern, cursor.position)
    argument = rest.until(pattern) if nearest and nearest.start() < cursor.position + LONGEST_DELIMITED else None
    source.looked_at(rest.position if argument else rest.end if blank else None)
    cursor.position = rest.position
    return argument


@lru_cache(maxsize=256)
def _delimiter(written: str) -> re.Pattern[str]:
    tokens = re.findall(r"\\[a-zA-Z@]+\s*|\s+|.", written)
    return re.compile("".join(_token(token.strip()) for token in tokens))


def _token(token: str) -> str:
    if token == "\\par":
        return r"(?:(?=\n[ \t]*\n|\\par\b|\\end\{document\})|\Z)"
    return re.escape(token) + "(?![a-zA-Z@])" * (len(token) > 1) if token else r"(?:[ \t]|(?=\n)|\Z)"


def _is_code(macro: Macro) -> bool:
    """Its verbatim argument is shown as code. The words of a link are prose."""
    return "\\href" not in macro.body


@lru_cache(maxsize=2048)
def _is_remark(macro: Macro) -> bool:
    """A co-author's note in the draft: coloured, and labelled with a name or TODO."""
    label = re.sub(r"\\(?:text)?color(?:box)?(?:\[\w+\])?\{[^{}]*\}|\\[a-zA-Z]+|[{}]", "", macro.body.partition("#")[0])
    return "#" in macro.body and "color" in macro.body and bool(_REMARK_LABEL.fullmatch(label.strip()))


def charge(reader: Reader, cursor: Cursor, characters: int) -> None:
    reader.expanded += characters + _COST_OF_A_CALL
    if reader.expanded > _ALLOWANCE + _ALLOWANCE_PER_CHARACTER * reader.progress:
        raise UnreadableError(f"the macro \\{cursor.command} expands without end")


def read_text(reader: Reader, cursor: Cursor, text: str) -> None:
    """Read some LaTeX that the command stands for."""
    charge(reader, cursor, len(text))
    reader.read(Cursor(_mapped(text, None, cursor, None), 0, len(text)))


@lru_cache(maxsize=2048)
def _completed(macro: Macro) -> tuple[Macro, list[str]]:
    r"""A body such as \citep[see][] takes its last argument from the text that follows the macro."""
    body, signature = macro.body, macro.signature
    last = _LAST_COMMAND.search(body[-200:].rstrip())
    if last and len(signature) < 9:
        wants_keys = is_citation(last[1]) and not last[2]
        if wants_keys or (last[1] in _TAKE_CODE and bool(last[2]) == last[1].startswith("mint")):
            body = body.replace("\\verb", "\\Verb")  # which takes braces
            body, signature = f"{body}{{#{len(signature) + 1}}}", signature + ("m" if wants_keys else "v")
    if _VERBATIM.search(body) and signature == "m" and not macro.delimiters:
        signature = "v"
    return macro._replace(body=body, signature=signature.replace("m", "l")), unbalanced_environments(body)[0]


def _substituted(body: str, values: list[str], wanted: int) -> tuple[str, int | None]:
    """The expansion, and where in it the argument with the index `wanted` first stands."""
    if "#" not in body:
        return body, None
    pieces: list[str] = []
    done, length, own = 0, 0, None
    for match in _PARAMETER.finditer(body):
        if match[1] and (index := int(match[1]) - 1) < len(values):
            before = body[done : match.start()]
            before += (
                "{}" if _ALIAS.fullmatch(before, max(0, before.rfind("\\"))) and values[index][:1].isalpha() else ""
            )
            if index == wanted and own is None:
                own = length + len(before)
            pieces += [before, values[index]]
            length += len(before) + len(values[index])
            done = match.end()
            if length > 20 * (len(body) + sum(map(len, values))):
                raise UnreadableError("a macro repeats its argument without end")
    return "".join(pieces) + body[done:], own


def _mapped(text: str, own: int | None, call: Cursor, argument: Cursor | None) -> Source:
    """The longest argument keeps its place in the file, so that a citation can go inside a paragraph-long one."""
    source, outer = Source(text), call.source
    source.low = source.high = 0
    source.before = source.after = start, end = call.span
    if own is not None and argument is not None:
        low, high = max(argument.position, outer.low), min(argument.end, outer.high)
        if low < high:
            source.low, source.high = own + low - argument.position, own + high - argument.position
            source.shift = low + outer.shift - source.low
            source.before, source.after = (start, low + outer.shift), (high + outer.shift, end)
    return source
