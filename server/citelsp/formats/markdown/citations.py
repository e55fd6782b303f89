"""Pandoc's and MyST's citations, and the cross-references that look like them."""

import re

from citelsp.formats.latex.words import reference_word
from citelsp.formats.markdown.masking import Masking
from citelsp.prose.assembly import CELLS
from citelsp.prose.events import Cited
from citelsp.prose.sentence import Citation, Span

# As in Pandoc: punctuation belongs to a key only where more of the key follows.
KEY = re.compile(r"(?<![\w\\@/])(?<!\w\.)@(?:\{([^\s{}]*)\}|(\w(?:\w|[:.#$%&+?<>~/=-](?=\w)|[:/](?=/))*+))")

_WITHIN = r"(?:[^\[\]\n@]++|\n(?![ \t]*\n)|\[[^\[\]\n@]*+\])"
_BRACKETED = re.compile(rf"\[{_WITHIN}*+(?:@{_WITHIN}*+)++\](?!\(|\{{(?:[.#]|[\w-]+=))")
_EMPTY = re.compile(r"(?<![\w\\])@(\?*)(?=[ \t]*[\];,])")
_LOCATOR = re.compile(r" ?\[(?:pp?\.|ch|sec|vol|fig|eq|tab|§|\d|see |@)[^\[\]\n]{0,100}\](?![(\[{])", re.IGNORECASE)
_LABEL = (
    r"(?:supp|s|apx|app)?(?:fig|tbl|tab|table|sec|eq|eqn|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|algo|tip|nte|wrn"
    r"|imp|cau|vid|apx)[-:]"
)
_CROSS_REFERENCE = re.compile(rf"{_LABEL}.*", re.IGNORECASE)
# In BibTeX, CSL, RIS and front matter.
KEYS_LIKE_LABELS = re.compile(rf"""(?:@\w+\s*[{{(]\s*|id["']?\s*:\s*["']?|ID  - )((?i:{_LABEL})[^\s,"'}}]*)""")
_NAMED_ALREADY = re.compile(r"(?i)\b(?:fig|tab|sec|eq|app|chap|lis|theo|lem|alg)[a-z]*\.?[\s(]+$")
_ROLE_KEY = re.compile(r"\{[^{}]*\}|([^\s,;{}]+)")
_NARRATIVE_ROLE = re.compile(r":(?:c?ts?|alt|author|year|label)s?$")


def bracketed(scan: Masking, start: int) -> int | None:
    """[see @a, p. 3; @b]. Returns its end, if that is what stands here."""
    if not (match := _BRACKETED.match(scan.text, start)):
        return None
    written = list(KEY.finditer(scan.text, *match.span()))
    found = [key for key in written if not _is_label(scan, _name(key))]
    empty = _EMPTY.search(scan.text, *match.span())
    if not found and not empty:
        only_labels = written and not KEY.sub("", match[0]).strip("[]-;, \n")
        return scan.word(*match.span(), cross_reference(scan, start, _name(written[0]))) if only_labels else None
    keys = [*map(_name, found), *([empty[1]] if empty else [])]
    first, last = (found[0].start() + 1, found[-1].end()) if found else empty.span(1) if empty else match.span()
    return _insert(scan, match.span(), keys, "[@]", (first, last), narrative=False)


def bare(scan: Masking, start: int) -> int | None:
    """@key, perhaps with [p. 3] after it."""
    if not (key := KEY.match(scan.text, start)):
        return None
    text, end = scan.text, key.end()
    if _is_label(scan, _name(key)):
        word = cross_reference(scan, start, _name(key))
        if text.endswith(("{", "{+", "{*", "{!"), 0, start) and text.startswith("}", end):
            start, end = text.rindex("{", 0, start), end + 1
        elif text.endswith(("+", "!"), 0, start):
            start -= 1
        return scan.word(start, end, word)
    keys = [_name(key)]
    if (locator := _LOCATOR.match(text, end)) and not locator[0].lstrip().startswith("[@"):
        keys += map(_name, KEY.finditer(text, *locator.span()))
        end = locator.end()
    start -= text.endswith((" -", "(-"), scan.start, start)
    return _insert(scan, (start, end), keys, "@", (key.start() + 1, key.end()), narrative=True)


def role(scan: Masking, match: re.Match[str], name: str) -> int:
    """{cite:p}`{see}a{p. 3},b`."""
    keys = [key for key in _ROLE_KEY.findall(match["code"]) if key]
    return _insert(scan, match.span(), keys, f"{{{name}}}", match.span("code"), bool(_NARRATIVE_ROLE.search(name)))


def note_link(scan: Masking, link: re.Match[str]) -> int:
    """[[@key|Name 2020]]."""
    key = link[1][1:].partition("#")[0]
    return _insert(scan, link.span(), [key], "[@]", (link.start(1) + 1, link.start(1) + 1 + len(key)), narrative=False)


def note_citations(scan: Masking, start: int, end: int) -> None:
    """Those in a table belong to no sentence, yet their entries are in use."""
    rows = scan.line_end(start) if scan.text.startswith(("```", ":::"), start) else start
    scan.out.region(CELLS, min(rows, end) - scan.start, end - scan.start)
    for key in KEY.finditer(scan.text, start, end):
        if not _is_label(scan, _name(key)):
            first, last = key.start() - scan.start, key.end() - scan.start
            command = "[@]" if scan.text.endswith(("[", "; "), 0, key.start()) else "@"
            scan.out.events.append(Cited(first, Citation(first, last, (_name(key),), command, Span(first + 1, last))))


def cross_reference(scan: Masking, start: int, label: str) -> str:
    if _NAMED_ALREADY.search(scan.text, max(scan.start, start - 20), start):
        return "1"
    defined = scan.out.lookup(f"label:{label}")
    return defined.body if defined and defined.body else f"{reference_word(label)} 1"


def is_cross_reference(key: str) -> bool:
    return bool(_CROSS_REFERENCE.fullmatch(key))


def _name(key: re.Match[str]) -> str:
    return key[1] or key[2] or ""


def _is_label(scan: Masking, key: str) -> bool:
    is_like_one = is_cross_reference(key) and scan.out.lookup(f"key:{key}") is None
    return is_like_one or scan.out.lookup(f"label:{key}") is not None


def _insert(
    scan: Masking, span: tuple[int, int], keys: list[str], command: str, written: tuple[int, int], narrative: bool
) -> int:
    keys_span = Span(written[0] - scan.start, written[1] - scan.start)
    named = tuple(keys) if any(keys) else ()
    return scan.insert(
        *span, lambda start, end: scan.out.citation(Citation(start, end, named, command, keys_span, narrative))
    )
