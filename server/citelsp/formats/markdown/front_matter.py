"""The YAML at the top of a Markdown file."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

import yaml

from citelsp.formats.markdown.build_files import bibliographies_in, latex_header
from citelsp.formats.markdown.citations import KEY, KEYS_LIKE_LABELS
from citelsp.prose.definitions import Macro
from citelsp.prose.document import BibliographyFile, Include, Problem
from citelsp.prose.events import Defined, Event, FrontMatter, Hidden, Listed
from citelsp.prose.sentence import Citation, Span

LONGEST_FRONT_MATTER = 200_000  # characters

_KEY = r"""(?:[\w$][\w.$/-]*(?: [\w.-]+)?|"[^"\n]*"|'[^'\n]*')[ \t]*:(?!\S)"""
_OPENING = re.compile(rf"(?:[ \t\r]*\n)*+---[ \t\r]*\n(?=(?:[ \t\r]*(?:#.*)?\n)*+[ \t]*(?:{_KEY}|[\w-]+:|\{{\"|---))")
_TOML = re.compile(r"\+\+\+[ \t\r]*\n(?=[\w-]+ *=)(?:.*\n){1,200}?\+\+\+[ \t\r]*(?:\n|\Z)")
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t\r]*(?:\n|\Z)", re.MULTILINE)
# After a blank line, what can only be the text: the closing line was forgotten.
_TEXT = re.compile(rf"\n[ \t\r]*\n(?=(?:#.*\n(?:[ \t\r]*\n)*+){{0,3}}+(?!{_KEY})[^\s#.-])")
_CITING_FIELD = re.compile(r"^(?:nocite|abstract):.*(?:\n(?:[ \t-].*)?$)*", re.MULTILINE)
_LISTED_KEY = re.compile(rf"{KEY.pattern}|@\*")
_MOST_VARIABLES = 500


class _Loader(yaml.SafeLoader):
    """The pure-Python one, since the C one overflows the stack on deep nesting."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        # Merge keys are left out: a few lines of them can expand to gigabytes.
        node.value = [pair for pair in node.value if pair[0].tag != "tag:yaml.org,2002:merge"]


_Loader.add_multi_constructor("!", lambda *_: None)  # R Markdown's `!r code`


def front_matter_end(source: str, start: int) -> int:
    """Where the text starts, which is `start` if there is no front matter."""
    return _extent(source, start)[2]


def read_front_matter(source: str, start: int) -> tuple[int, tuple[Event, ...]]:
    """Where the text starts, and events with offsets into the file."""
    first, last, end = _extent(source, start)
    if first == last:
        return end, ()
    if last - first > LONGEST_FRONT_MATTER:
        message = f"skipped front matter of more than {LONGEST_FRONT_MATTER:,} characters"
        return end, (Problem(start, message),)
    events = _read(source[first:last], first)
    if last == end:
        events = (Problem(start, "the front matter has no closing '---'"), *events)
    return end, events


def _extent(source: str, start: int) -> tuple[int, int, int]:
    """Where the YAML starts and ends, and where the text starts."""
    if toml := _TOML.match(source, start):
        return start, start, toml.end()
    if not (opening := _OPENING.match(source, start)):
        return start, start, start
    closing = _CLOSING.search(source, opening.end())
    limit = closing.start() if closing else len(source)
    if text := _TEXT.search(source, opening.end(), limit):
        return opening.end(), text.end(), text.end()
    return opening.end(), limit, closing.end() if closing else limit


@lru_cache(maxsize=32)
def _read(text: str, offset: int) -> tuple[Event, ...]:
    try:
        loaded = yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError, LookupError, AttributeError, TypeError) as error:
        # PyYAML lets through whatever a bad date or a tagged value raises.
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        message = "skipped the front matter, which is not valid YAML" + (f": {problem}" if problem else "")
        return (Problem(offset + (min(mark.index, len(text) - 1) if mark else 0), message),)
    fields = {str(key): value for key, value in loaded.items()} if isinstance(loaded, dict) else {}
    paths = dict.fromkeys(bibliographies_in(fields))
    events: list[Event] = [BibliographyFile(offset + max(0, text.find("bibliography")), path) for path in paths]
    events += [Defined(offset, f"variable:{name}", Macro(value)) for name, value in _variables(fields)]
    events += [
        Defined(offset, f"key:{key}", Macro("")) for key in KEYS_LIKE_LABELS.findall(text) if "references" in fields
    ]
    own, headers = latex_header(fields)
    events += [Defined(offset, *definition) for definition in own.items()]
    events += [event for name in headers for event in (Include(offset, "header", name, optional=True), Hidden(offset))]
    return FrontMatter(offset, fields), *events, *_listed(text, offset)


def _listed(text: str, offset: int) -> Iterator[Listed]:
    """Pandoc's `nocite`, and what an abstract there cites."""
    for field in _CITING_FIELD.finditer(text):
        for key in _LISTED_KEY.finditer(text, *field.span()):
            start, end = offset + key.start(), offset + key.end()
            yield Listed(start, Citation(start, end, (key[1] or key[2] or "*",), "@", Span(start + 1, end)))


def _variables(fields: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Short values, which `{{< meta name >}}` and `{{ name }}` print."""
    myst = fields.get("myst")
    for table in (fields, fields.get("substitutions"), myst.get("substitutions") if isinstance(myst, dict) else None):
        for name, value in list(table.items())[:_MOST_VARIABLES] if isinstance(table, dict) else ():
            if isinstance(value, str | float) and re.fullmatch(r"[\w ,.-]{1,60}", str(value)):
                yield str(name), str(value)
