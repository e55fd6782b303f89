"""Recognising a `.bib` that a program writes, and will write again over any change of ours."""

import re
from pathlib import Path

_MANAGERS = ("Better BibTeX", "Zotero", "Mendeley", "Paperpile", "Citavi", "EndNote", "ReadCube", "RefWorks")
_ENTRY = re.compile(r"^[ \t]*@(?!string|comment|preamble)\w+\s*[{(]", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r"^#.*", re.MULTILINE)
_ID = re.compile(r'\bid"?:')
_ZOTERO_ID = re.compile(r'\bid"?: *"?http://zotero\.org/')
_GENERATED = re.compile(r"generated|exported|created (?:with|by|using)|synced", re.IGNORECASE)
_HANDS_OFF = re.compile(r"do not (?:edit|modify)|auto(?:matically)?[- ]?generated|overwritten", re.IGNORECASE)
_EXPORT_NAMES = {"my library": "Zotero", "exported items": "Zotero"}
# Most exports have no header. A few such entries were pasted in by hand, so each mark comes with the share of
# entries that must bear it. JabRef and BibDesk are absent: they edit the file itself, and keep what others add.
_MARKS = (
    ("Zotero", re.compile(r"^\s*file\s*=.*(?:zotero|[/\\]storage[/\\]+\w{8}[/\\]|files/\d+/)", re.I | re.M), 0.5),
    ("Zotero", re.compile(r"^@\w+\{[^\s,]+_[^\s,]*_(?:\d{4}|nodate)(?:-\d+)?,\s*\n\t", re.MULTILINE), 0.9),
    ("Zotero", re.compile(r"^  (?:langid = \{|title = \{.*\{\{[A-Z].*\}\}.*\n(?:  .*\n){0,9}?  urldate)", re.M), 0.6),
    ("Mendeley", re.compile(r"^\s*(?:mendeley-\w+\s*=|file\s*=.*mendeley)", re.IGNORECASE | re.MULTILINE), 0.5),
    ("EndNote", re.compile(r"^@\w+\{RN\d+,", re.MULTILINE), 0.9),
    ("R", re.compile(r"^@Manual\{R-", re.MULTILINE), 0.5),
)


def exported_by(path: Path, text: str) -> str | None:
    """The name of the program that exports this file, or None if it seems to be kept by hand."""
    entries = list(_ENTRY.finditer(text))
    is_bibtex = path.suffix.lower() not in (".json", ".yaml", ".yml")
    # In those, an abstract may say that something is "automatically generated".
    header = text[: entries[0].start() if entries else None] if is_bibtex else " ".join(_COMMENT.findall(text[:2000]))
    for manager in _MANAGERS:
        named = manager.lower() in header.lower() and _GENERATED.search(header)
        if named or manager.lower() in path.stem.lower():
            return manager
    if path.stem.lower() in _EXPORT_NAMES:
        return _EXPORT_NAMES[path.stem.lower()]
    if "% == BibTeX quality report" in text or "% == BibLateX quality report" in text:
        return "Better BibTeX"
    if not entries and 2 * len(_ZOTERO_ID.findall(text)) > len(_ID.findall(text)):
        return "Zotero"
    for manager, mark, share in _MARKS:
        if entries and len(mark.findall(text)) >= share * len(entries):
            return manager
    return "a reference manager" if _HANDS_OFF.search(header) else None
