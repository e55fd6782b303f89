"""Where an item goes in a JSON or YAML file, and its text. Both raise ValueError if the file is of no known shape."""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

from citelsp.record import Marks, Record, arxiv_id, date_parts, iso_date, plain_text, rendered

_NOT_WRITTEN = ("abstract", "keyword")
_MARKDOWN: Marks = {"i": ("*", "*"), "b": ("**", "**"), "sub": ("~", "~"), "sup": ("^", "^")}
_MARKDOWN_SPECIAL = re.compile(r"[\\*`$<\[\]@~^]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+-](?= )")
_LIST_START = re.compile(r'\s*(?:\{.*?"(?:references|items)"\s*:\s*)?(?=\[)', re.DOTALL)
_HAYAGRIVA_TYPES = {
    **dict.fromkeys(("article-journal", "article-magazine"), ("article", "periodical")),
    **dict.fromkeys(("book", "thesis", "report", "patent", "manuscript"), ("", "")),
    "article-newspaper": ("article", "newspaper"),
    "paper-conference": ("article", "proceedings"),
    "chapter": ("anthos", "anthology"),
    "entry-encyclopedia": ("entry", "reference"),
    "article": ("article", "repository"),
    "webpage": ("web", "web"),
}


class _Place(NamedTuple):
    offset: int
    indent: str | None  # None within brackets
    is_hayagriva: bool = False
    step: int = 2
    before: str = ""  # a comma, or what an empty file lacks


def into_json(text: str, key: str, record: Record) -> tuple[int, str]:
    item = _item(key, record)
    if not text.strip():
        return len(text), json.dumps([item], indent=2, ensure_ascii=False) + "\n"
    start, end, neighbours = _json_list(text)
    last = len(text[: end - 1].rstrip())
    if not neighbours:
        return last, json.dumps([item], indent=2, ensure_ascii=False)[1:-1].removesuffix("\n" * (last < end - 1))
    if (opening := re.compile(r"\[(\s*)\{(\s*)\"[^\"]*\"(\s*:\s*)").match(text, start)) is None:
        raise ValueError("it is not a list of CSL items")
    outer, inner = (
        re.split("[\r\n]", space)[-1] if re.search("[\r\n]", space) else None for space in opening.group(1, 2)
    )
    margin = " " * (inner is None and opening[3].endswith(" ")) if outer is None else f"\n{outer}"
    if inner is None:
        separators = (", ", ": ") if opening[3].endswith(" ") else (",", ":")
        return last, f",{margin}{json.dumps(item, separators=separators, ensure_ascii=False)}"
    written = json.dumps(item, indent=inner.removeprefix(outer or ""), ensure_ascii=False)
    return last, f",{margin or ' '}" + written.replace("\n", f"\n{outer or ''}")


def into_yaml(text: str, key: str, record: Record, hayagriva: bool) -> tuple[int, str]:
    """`hayagriva` settles what an empty file is."""
    import yaml

    place = _yaml_place(text, hayagriva)
    entry: Any = {key: _hayagriva(record)} if place.is_hayagriva else [_in_markdown(_item(key, record))]
    if place.indent is None:
        return place.offset, place.before + json.dumps(entry, ensure_ascii=False)[1:-1]
    written = yaml.safe_dump(entry, allow_unicode=True, sort_keys=False, width=1 << 20, indent=place.step)
    lines = "".join(place.indent + line for line in written.splitlines(keepends=True))
    spaced = re.search(r"\n\r?\n *(?:- |\S+:\r?\n)", text[: place.offset].strip())
    gap = "\n" * (text[: place.offset][-1:] not in ("", "\r", "\n")) + "\n" * bool(spaced)
    return place.offset, gap + place.before + lines


@lru_cache(maxsize=4)
def _json_list(text: str) -> tuple[int, int, bool]:
    try:
        json.loads(text, strict=False)
        if (opening := _LIST_START.match(text)) is None:
            raise ValueError("it is not a list of CSL items")
        items, end = json.JSONDecoder(strict=False).raw_decode(text, opening.end())
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON (see line {getattr(error, 'lineno', 1)})") from None
    return opening.end(), end, bool(items)


@lru_cache(maxsize=4)
def _yaml_place(text: str, hayagriva: bool) -> _Place:
    import yaml

    try:
        root = next(yaml.compose_all(text, yaml.BaseLoader), None)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"it is not valid YAML (see line {mark.line + 1 if mark else 1})") from None
    if root is None or root.value == "":
        start = len(text) if root is None else text.rfind("\n", 0, root.start_mark.index) + 1
        return _Place(start, "", hayagriva, before="" if hayagriva else "references:\n")
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    holder: Any = next((value for name, value in pairs if name.value in ("references", "items")), root)
    if holder.value == "":
        return _Place(_line_end(text, holder.end_mark.index), "")
    is_hayagriva = isinstance(holder, yaml.MappingNode)
    entries = [pair[1] for pair in holder.value] if is_hayagriva else holder.value
    if (is_hayagriva and holder is not root) or not all(isinstance(entry, yaml.MappingNode) for entry in entries):
        raise ValueError("it is neither a list of CSL items nor a Hayagriva file")
    if holder.flow_style:
        end = entries[-1].end_mark.index if entries else holder.end_mark.index - 1
        return _Place(end, None, is_hayagriva, before=", " if entries else "")
    # A block ends where the next thing starts, past the comments that belong to that.
    last = holder
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
    is_alias = last.start_mark.index < entries[-1].start_mark.index  # its marks are those of its anchor
    end = len(text[: holder.end_mark.index if is_alias else last.end_mark.index].rstrip())
    first_line = text[: holder.start_mark.index].rpartition("\n")[2] + text[holder.start_mark.index :][:80]
    indent = len(first_line) - len(first_line.lstrip(" "))
    step = entries[-1].start_mark.column - indent if is_hayagriva and not entries[-1].flow_style else 2
    return _Place(_line_end(text, end), " " * indent, is_hayagriva, step)


def _line_end(text: str, offset: int) -> int:
    found = re.compile(r"\r\n?|\n").search(text, offset)
    return found.end() if found else len(text)


def _item(key: str, record: Record) -> Record:
    return {"id": key} | {name: value for name, value in record.items() if name not in _NOT_WRITTEN}


def _in_markdown(item: Record) -> Record:
    """Pandoc reads every string of a YAML bibliography as Markdown, raw TeX and all."""

    def escaped(value: Any) -> Any:
        if isinstance(value, str):
            return rendered(value, _MARKDOWN, lambda text: _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text))
        if isinstance(value, list):
            return list(map(escaped, value))
        return {name: escaped(part) for name, part in value.items()} if isinstance(value, dict) else value

    dated = {"issued": _date(item)} if "issued" in item else {}
    return {**escaped(item), "id": item["id"], **dated}


def _date(record: Record) -> int | str:
    parts = date_parts(record.get("issued"))
    return parts[0] if len(parts) == 1 else iso_date(record)


def _hayagriva(record: Record) -> dict[str, Any]:
    def text(name: str) -> str:
        """Braces keep the case, and Typst would evaluate what stands between dollars."""
        return re.sub(r"[\\{}$]", r"\\\g<0>", plain_text(record.get(name)))

    def people(role: str) -> list[Any]:
        return [
            f"{one['family']}, {one['given']}"
            if one.keys() == {"family", "given"} and "," not in one["family"] + one["given"]
            else present({"name": one.get("literal") or one["family"], "given-name": one.get("given")})
            | present({"suffix": one.get("suffix")})
            for one in record.get(role, [])
        ]

    def number(name: str) -> int | str:
        value: str = record.get(name, "")
        return int(value) if re.fullmatch("[1-9][0-9]{0,8}", value) else value

    def present(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if value}

    kind, parent_kind = _HAYAGRIVA_TYPES.get(record["type"], ("misc", "misc"))
    container = text("container-title") or (text("publisher") if parent_kind == "repository" else "")
    published = {"editor": people("editor"), "volume": number("volume"), "issue": number("issue")}
    published |= {"edition": number("edition"), "location": text("publisher-place")}
    if text("publisher") != container:
        published["organization" if record["type"] == "thesis" else "publisher"] = text("publisher")
    serials = {name.lower(): record.get(name) for name in ("DOI", "ISBN", "PMID")} | {"arxiv": arxiv_id(record)}
    entry = {"type": kind or record["type"], "title": text("title"), "author": people("author"), "date": _date(record)}
    entry |= {"page-range": record.get("page"), "genre": text("genre"), "serial-number": present(serials)}
    entry |= {"url": record.get("URL")}
    parent = present({"type": parent_kind or "misc", "title": container, **published})
    return present(entry | ({"parent": parent} if container else published))
