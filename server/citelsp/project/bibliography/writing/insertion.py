"""The one insertion that adds an entry to a file, and leaves every other character as it is."""

from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.formats.bib_reader import BibReader
from citelsp.project.bibliography import bibtex
from citelsp.project.bibliography.reading import BIBTEX_SUFFIXES
from citelsp.project.bibliography.writing import bib_fields, csl_files
from citelsp.project.bibliography.writing.bib_layout import layout_of
from citelsp.record import cleaned
from citelsp.reference import Reference


def insertion(path: Path, text: str, reference: Reference, reader: BibReader) -> tuple[int, str]:
    """The offset and the text. Raises CitelspError if the file is too broken to take it."""
    try:
        if path.suffix.lower() in BIBTEX_SUFFIXES:
            offset, new = len(text), _after_bibtex(text, reference, reader)
        else:
            item = reference.item or bib_fields.to_record(bibtex.parts(reference.raw), reference)
            record = cleaned(item)
            if path.suffix.lower() == ".json":
                offset, new = csl_files.into_json(text, reference.key, record)
            else:
                offset, new = csl_files.into_yaml(text, reference.key, record, reader.hayagriva)
    except ValueError as error:
        raise CitelspError(f"Nothing can be added to {path.name}: {error}.") from None
    head = text[:10_000]
    return offset, new.replace("\n", "\r\n" if "\r\n" in head else "\r" if "\r" in head else "\n")


def _after_bibtex(text: str, reference: Reference, reader: BibReader) -> str:
    layout = layout_of(text)
    if not layout.is_closed:
        raise ValueError("its last entry lacks a closing brace")
    biblatex_fields = reader.dialect == "biblatex" if layout.biblatex_fields is None else layout.biblatex_fields
    if reader.dialect is None and reader.markup == "tex":
        reader = reader._replace(dialect="biblatex" if biblatex_fields else "bibtex")
        reader = reader._replace(verbatim_links=reader.verbatim_links or biblatex_fields)
    is_bibtex = reader.dialect == "bibtex"
    if reference.item is not None:
        entry = bib_fields.from_record(cleaned(reference.item), reader, biblatex_fields and not is_bibtex)
        written = layout.write(reference.key, bib_fields.with_visible_link(entry, reader) if is_bibtex else entry)
    elif is_bibtex and (entry := bib_fields.for_bibtex(*(parts := bibtex.parts(reference.raw)))) != parts:
        written = layout.write(reference.key, bib_fields.with_visible_link(entry, reader))
    else:
        written = reference.raw.replace("\r\n", "\n")
    ending = text[-4:].replace("\r\n", "\n").replace("\r", "\n")
    breaks = (1 + layout.blank_line) - (len(ending) - len(ending.rstrip("\n")))
    return "\n" * (breaks if text else 0) + written + "\n"
