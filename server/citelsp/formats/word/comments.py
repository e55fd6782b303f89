"""A copy of a Word file with comments added. Runs are split where a comment starts or ends; nothing else changes."""

import posixpath
import re
from collections.abc import Iterable
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from lxml import etree

from citelsp.errors import CitelspError
from citelsp.formats.word.package import Element, Package, attribute, local_name, opened, relations_of
from citelsp.formats.word.text import OUR_NAME
from citelsp.formats.word.walk import Anchor, Walk
from citelsp.prose.lines import LineIndex
from citelsp.prose.sentence import Span

_CONTENT_TYPES = "[Content_Types].xml"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_KEEPS_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def with_comments(content: bytes, as_read: str, comments: Iterable[tuple[Span, str]]) -> bytes:
    with opened(content) as package:
        walk = Walk(package)
        if str(walk.text()) != str(as_read):
            raise CitelspError("has changed since it was read; try again")
        names = [package.main, *package.related(package.main, "footnotes"), *package.related(package.main, "endnotes")]
        changed = {name: package.part(name) for name in names}
        copy, lines = _Copy(package, changed), LineIndex(as_read)
        for (start, end), text in sorted(comments):
            line = lines.line_at(start)
            start, end = start - lines.starts[line], min(end - lines.starts[line], len(walk.paragraphs[line].text))
            # A copy that is checked again keeps the comments that it has.
            if (
                not any((start, end, OUR_NAME) == old[:3] for old in walk.paragraphs[line].comments)
                and walk.anchors[line]
            ):
                copy.add(walk.anchors[line], start, end, text)
        return package.repacked(changed)


class _Copy:
    def __init__(self, package: Package, changed: dict[str, Element]) -> None:
        self._namespace = etree.QName(package.part(package.main)).namespace
        self._comments = self._comments_part(package, changed)
        # Comments share their numbers with bookmarks and tracked changes.
        used = (attribute(element, "id") or "" for part in changed.values() for element in part.iter())
        self._numbers = count(max((int(number) for number in used if re.fullmatch(r"\d{1,9}", number)), default=0) + 1)

    def add(self, anchors: list[Anchor], start: int, end: int, text: str) -> None:
        number = str(next(self._numbers))
        _split(anchors, start)
        _split(anchors, end)
        covered = [anchor for anchor in anchors if start < anchor.end and anchor.start < end]
        covered = covered or [min(anchors, key=lambda anchor: abs(anchor.end - end))]
        _holder(covered[0].element).addprevious(self._element("commentRangeStart", id=number))
        _holder(covered[-1].element).addnext(closing := self._element("commentRangeEnd", id=number))
        closing.addnext(self._element("r", self._element("commentReference", id=number)))
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        lines = map(self._paragraph, _NOT_XML.sub("\ufffd", text).split("\n"))
        self._comments.append(self._element("comment", *lines, id=number, author=OUR_NAME, initials="C", date=now))

    def _paragraph(self, line: str) -> Element:
        words = self._element("t")
        words.text = line
        words.attrib.update(_KEEPS_SPACE)
        return self._element("p", self._element("r", words))

    def _element(self, name: str, *children: Element, **attributes: str) -> Element:
        prefix = f"{{{self._namespace}}}"
        named = {prefix + key: value for key, value in attributes.items()}
        element = etree.Element(prefix + name, named, {"w": self._namespace})
        element.extend(children)
        return element

    def _comments_part(self, package: Package, changed: dict[str, Element]) -> Element:
        for name in package.related(package.main, "comments"):
            return changed.setdefault(name, package.part(name))
        name, listed = posixpath.join(posixpath.dirname(package.main), "comments.xml"), relations_of(package.main)
        links = package.part(listed) if package.has(listed) else etree.XML(f'<Relationships xmlns="{_RELATIONSHIPS}"/>')
        # Strict and transitional files spell the type differently, but each as it spells that of the document.
        kinds = (link.get("Type", "") for link in package.part(relations_of("")))
        kind = next(kind for kind in kinds if kind.endswith("/officeDocument")).removesuffix("officeDocument")
        unused = next(f"rId{n}" for n in count(1) if f"rId{n}" not in package.links(package.main))
        links.append(links.makeelement(f"{{{_RELATIONSHIPS}}}Relationship", Id=unused, Type=f"{kind}comments"))
        links[-1].set("Target", "comments.xml")
        types = package.part(_CONTENT_TYPES)
        if not any(one.get("PartName") == f"/{name}" for one in types):
            override = etree.QName(etree.QName(types).namespace, "Override")
            etree.SubElement(types, override, PartName=f"/{name}", ContentType=_COMMENTS_TYPE)
        changed |= {listed: links, _CONTENT_TYPES: types, name: self._element("comments")}
        return changed[name]


def _holder(element: Element) -> Element:
    """The run, or the formula, beside which a comment's marks may stand."""
    parent = element.getparent()
    return parent if local_name(parent) == "r" else element


def _split(anchors: list[Anchor], offset: int) -> None:
    """Makes a run begin at the offset."""
    index = next((index for index, anchor in enumerate(anchors) if anchor.start <= offset < anchor.end), None)
    if index is None or local_name(anchors[index].element) != "t":
        return
    start, end, element = anchors[index]
    run = element.getparent()
    if start < offset:
        rest = deepcopy(element)
        element.text, rest.text = element.text[: offset - start], element.text[offset - start :]
        element.addnext(rest)
        for half in (element, rest):
            half.attrib.update(_KEEPS_SPACE)
        anchors[index : index + 1] = Anchor(start, offset, element), Anchor(offset, end, rest)
        element = rest
    if any(local_name(before) != "rPr" for before in element.itersiblings(preceding=True)):
        second = run.makeelement(run.tag, run.attrib)
        second.extend([*map(deepcopy, run.iterfind("{*}rPr")), element, *element.itersiblings()])
        run.addnext(second)
