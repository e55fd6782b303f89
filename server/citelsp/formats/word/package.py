"""A .docx as a zip of XML parts that name each other. Only the parts that are asked for are unpacked."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from lxml import etree

from citelsp.errors import CitelspError

Element = Any

XML_LIMIT, UNPACKED_LIMIT = 50 << 20, 1000 << 20  # of the parts that are read, and of all
PART_LIMIT = 20_000
_OUR_MARK = b"written by citelsp"  # as the zip's comment, which Word drops when it saves
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Word writes with a password, and wrote as .doc
_DAMAGED = "is damaged, or is no Word file; open it in Word and save it again as .docx"
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, KeyError, etree.LxmlError)


class Package:
    def __init__(self, content: bytes) -> None:
        if content.startswith(_COMPOUND_FILE):
            raise CitelspError("has a password or is an old .doc; save a copy as .docx, without one, and check that")
        self._zip = zipfile.ZipFile(BytesIO(content))
        members = self._zip.infolist()
        if len(members) > PART_LIMIT or sum(member.file_size for member in members) > UNPACKED_LIMIT:
            raise CitelspError(f"unpacks to more than the limit of {UNPACKED_LIMIT >> 20} MB or {PART_LIMIT:,} parts")
        if any(member.flag_bits & 1 for member in members):
            raise CitelspError("has a password; save a copy without one, and check that")
        # Only with these does zipfile keep to the declared size while it unpacks.
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise CitelspError(_DAMAGED)
        self._members = {member.filename.lower(): member for member in members}
        self._parts: dict[str, Element] = {}
        self._unpacked = 0
        self.main = next(iter(self.related("", "officeDocument")), "")
        if not self.main or local_name(self.part(self.main)) != "document":
            raise CitelspError(_DAMAGED)

    def has(self, name: str) -> bool:
        return name.lower() in self._members

    def part(self, name: str) -> Element:
        if name not in self._parts:
            member = self._members[name.lower()]
            self._unpacked += member.file_size
            if self._unpacked > XML_LIMIT:
                raise CitelspError(f"unpacks to more than the limit of {XML_LIMIT >> 20} MB of text and markup")
            with self._zip.open(member) as stream:
                self._parts[name] = parse_xml(stream.read(member.file_size))
        return self._parts[name]

    def related(self, name: str, kind: str) -> list[str]:
        """The parts of this kind that a part, or with no name the package, refers to."""
        listed = self._relations(name)
        targets = (link.get("Target", "") for link in listed if link.get("Type", "").endswith(f"/{kind}"))
        paths = (posixpath.normpath(posixpath.join("/", posixpath.dirname(name), target)) for target in targets)
        return [path.lstrip("/") for path in paths if self.has(path.lstrip("/"))]

    def links(self, name: str) -> dict[str, str]:
        """All that a part refers to, addresses too, by their ids."""
        return {link.get("Id", ""): link.get("Target", "") for link in self._relations(name)}

    def _relations(self, name: str) -> list[Element]:
        return list(self.part(relations_of(name))) if self.has(relations_of(name)) else []

    def parts(self, kind: str) -> list[Element]:
        return [self.part(name) for name in self.related(self.main, kind)]

    def repacked(self, changed: Mapping[str, Element]) -> bytes:
        """Every other part keeps its bytes."""
        written = {
            name.lower(): (name, etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True))
            for name, root in changed.items()
        }
        packed = BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as copy:
            copy.comment = _OUR_MARK
            for name, member in self._members.items():
                with self._zip.open(member) as stream:
                    content = written.pop(name)[1] if name in written else stream.read(member.file_size)
                copy.writestr(member.filename, content, member.compress_type)
            for name, content in written.values():
                copy.writestr(name, content)
        return packed.getvalue()


def is_untouched_copy(content: bytes) -> bool:
    return content.endswith(_OUR_MARK)


@contextmanager
def opened(content: bytes) -> Iterator[Package]:
    """Whatever is wrong with the file, now or when a part is unpacked, is raised as a CitelspError."""
    try:
        yield Package(content)
    except _FAULTS:
        raise CitelspError(_DAMAGED) from None


def parse_xml(content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(content, parser)
    if root.getroottree().docinfo.doctype:  # Word refuses them too
        raise ValueError("a document type declaration")
    return root


def relations_of(name: str) -> str:
    return posixpath.join(posixpath.dirname(name), "_rels", f"{posixpath.basename(name)}.rels")


def local_name(element: Element) -> str:
    """Namespaces are left out throughout, since strict and transitional files differ in them."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str | None:
    if element is None:
        return None
    value: str | None = element.get(element.tag[: element.tag.find("}") + 1] + name)
    return value
