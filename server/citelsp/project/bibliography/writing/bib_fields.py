"""Between a record and the fields of an entry, and from biblatex's fields to BibTeX's."""

import re
from collections.abc import Mapping

from citelsp.formats.bib_reader import BibReader
from citelsp.project.bibliography.bibtex import MONTHS
from citelsp.project.bibliography.csl import KINDS
from citelsp.project.bibliography.fields import full_names, plain
from citelsp.project.bibliography.writing import tex
from citelsp.record import Record, arxiv_id, cleaned, date_parts, iso_date
from citelsp.reference import Reference

Entry = tuple[str, dict[str, str]]  # the type, and the fields as LaTeX

_CONTAINERS = {"article": "journal", "incollection": "booktitle", "inproceedings": "booktitle"}
_PUBLISHERS = {"techreport": "institution", "phdthesis": "school", "mastersthesis": "school", "misc": "howpublished"}
_SAME = {"volume": "volume", "edition": "edition", "series": "collection-title", "address": "publisher-place"}
_IN_BIBLATEX = {"journal": "journaltitle", "address": "location", "school": "institution"}
_IN_BIBLATEX |= {"archiveprefix": "eprinttype", "primaryclass": "eprintclass"}
_IN_BIBTEX = {
    **dict.fromkeys(("online", "www", "software", "dataset", "patent", "periodical"), "misc"),
    **dict.fromkeys(("collection", "mvbook", "mvcollection", "reference", "mvreference"), "book"),
    **dict.fromkeys(("inreference", "bookinbook", "suppbook", "suppcollection"), "incollection"),
    **{"report": "techreport", "thesis": "phdthesis", "mvproceedings": "proceedings", "suppperiodical": "article"},
}
_TYPES = {kind: csl for csl, kind in reversed(KINDS.items())} | {"mastersthesis": "thesis", "inbook": "chapter"}


def from_record(record: Record, reader: BibReader, biblatex_fields: bool) -> Entry:
    def text(name: str, keep_capitals: bool = False) -> str:
        return tex.value(record.get(name, ""), reader, keep_capitals)

    kind = KINDS.get(record["type"], "misc")
    if kind in _CONTAINERS and "container-title" not in record:
        kind = "misc"
    if kind == "phdthesis" and re.match(r"master|m\.? ?(?:sc|a)\b", record.get("genre", ""), re.IGNORECASE):
        kind = "mastersthesis"
    arxiv = arxiv_id(record)
    # BibTeX's standard styles print neither a DOI nor an eprint.
    source = "" if arxiv and biblatex_fields else text("number") if arxiv else text("publisher")
    fields = {
        "author": _names(record.get("author", []), reader),
        "editor": "" if kind == "book" and "author" in record else _names(record.get("editor", []), reader),
        "title": text("title", keep_capitals=True),
        _CONTAINERS.get(kind, "howpublished"): text("container-title"),
        "date" if biblatex_fields else "year": iso_date(record)[: None if biblatex_fields else 4],
        "volume": text("volume"),
        "number": text("issue") or ("" if arxiv else text("number")),
        "pages": re.sub("[-–]+", "--", text("page")),
        **{name: text(csl) for name, csl in _SAME.items()},
    }
    if kind != "article" and not fields.get(publisher := _PUBLISHERS.get(kind, "publisher")):
        fields[publisher] = source
    fields |= {"eprint": arxiv, "archiveprefix": "arXiv" if arxiv else "", "pmid": text("PMID")}
    fields["doi" if "DOI" in record else "url"] = tex.link(record.get("DOI") or record.get("URL", ""), reader)
    if biblatex_fields:
        kind = "online" if kind == "misc" and (arxiv or record["type"] == "webpage") else kind
        fields = {_IN_BIBLATEX.get(name, name): value for name, value in fields.items()}
    return kind, {name: value for name, value in fields.items() if value}


def for_bibtex(kind: str, fields: Mapping[str, str]) -> Entry:
    """BibTeX passes over what it does not know, and so would print such an entry without its year or journal."""
    plain_kind = _IN_BIBTEX.get(kind, kind)
    if kind == "thesis" and re.match("ma|m\\.?sc", fields.get("type", ""), re.IGNORECASE):
        plain_kind = "mastersthesis"
    names = {biblatex: name for name, biblatex in _IN_BIBLATEX.items() if name not in fields}
    if not plain_kind.endswith("thesis"):
        names.pop("institution", None)
    converted: dict[str, str] = {}
    for name, value in fields.items():
        if name == "date" and (date := date_parts(value)):
            converted.setdefault("year", str(date[0]))
            if date[1:]:
                converted.setdefault("month", MONTHS[date[1] - 1])
        elif name in ("title", "booktitle", "journaltitle") and (more := fields.get(f"{name[:-5]}subtitle")):
            converted[names.get(name, name)] = f"{value}: {more}"
        elif not name.endswith("subtitle") and not (name == "type" and re.fullmatch("[a-z]+(thesis|report)", value)):
            converted[names.get(name, name)] = value
    return plain_kind, converted


def with_visible_link(entry: Entry, reader: BibReader) -> Entry:
    """The older styles print no `url`, which is all that leads to a web page."""
    kind, fields = entry
    if kind != "misc" or "url" not in fields or fields.keys() & {"howpublished", "note", "eprint"}:
        return entry
    shown = f"\\url{{{fields['url']}}}" if reader.verbatim_links else tex.value(fields["url"], reader)
    return kind, {name: value for name, value in fields.items() if name != "url"} | {"howpublished": shown}


def to_record(entry: Entry, reference: Reference) -> Record:
    kind, fields = for_bibtex(*entry)

    def text(*names: str) -> str:
        return plain(next(filter(None, map(fields.get, names)), ""))

    is_preprint = reference.arxiv and reference.is_preprint
    other = "webpage" if kind == "misc" and "url" in fields else "document"
    return cleaned(
        {
            "type": "article" if is_preprint else _TYPES.get(kind, other),
            "author": full_names(fields.get("author", "")),
            "editor": full_names(fields.get("editor", "")),
            "title": reference.title,
            "container-title": "" if is_preprint else text("journal", "booktitle"),
            "issued": entry[1].get("date") or reference.year,
            **{csl: text(name) for name, csl in _SAME.items()},
            "issue" if kind == "article" else "number": text("number"),
            "page": re.sub("[-–]+", "-", text("pages")),
            "publisher": text("publisher", "school", "institution", "organization", "howpublished"),
            **({"number": f"arXiv:{reference.arxiv}", "publisher": "arXiv"} if is_preprint else {}),
            "DOI": reference.doi,
            "PMID": reference.pmid,
            "URL": re.sub(r"\\(?=[_%#&])", "", fields.get("url", "")),
        }
    )


def _names(people: list[dict[str, str]], reader: BibReader) -> str:
    def part(text: str, whole: bool = False) -> str:
        written = tex.value(text, reader)
        return f"{{{written}}}" if whole or re.search(r"[,=]|\band\b", written, re.IGNORECASE) else written

    return " and ".join(
        part(person["literal"], whole=True)
        if "literal" in person
        else ", ".join(part(person[name]) for name in ("family", "suffix", "given") if name in person)
        for person in people
    )
