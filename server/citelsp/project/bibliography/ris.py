"""RIS, which Pandoc takes as a bibliography. Its records become CSL items."""

import re
from collections import defaultdict
from pathlib import Path

from citelsp.project.bibliography import csl
from citelsp.project.bibliography.contents import Bibliography, Problem
from citelsp.project.bibliography.fields import first_year

_TAG = re.compile(r"(?:^|(?<=\r))([A-Z][A-Z0-9]) {1,2}-(?= |\r|$)", re.MULTILINE)
_KINDS = {"JOUR": "article-journal", "BOOK": "book", "CHAP": "chapter", "RPRT": "report", "THES": "thesis"}
_KINDS |= dict.fromkeys(("CONF", "CPAPER"), "paper-conference")
_FIELDS = {
    **{"title": "TI T1 BT", "container-title": "JF T2 JO JA", "issued": "PY Y1 DA", "abstract": "AB N2"},
    **{"volume": "VL", "issue": "IS", "page": "SP", "publisher": "PB", "DOI": "DO", "URL": "UR"},
}


def read(path: Path, text: str) -> Bibliography:
    records: list[defaultdict[str, list[str]]] = []
    parts = _TAG.split(text)
    for tag, value in zip(parts[1::2], parts[2::2], strict=True):
        if tag == "TY":
            records.append(defaultdict(list))
        if records and value.strip():
            records[-1][tag].append(" ".join(value.split()))
    if text.strip() and not records:
        return Bibliography((), (Problem(path, 1, "no references are read: no RIS record starts with 'TY  -'"),))
    return Bibliography(csl.from_items(map(_item, records), path))


def _item(record: defaultdict[str, list[str]]) -> dict[str, object]:
    def first(tags: str) -> str:
        return next((value for tag in tags.split() for value in record[tag]), "")

    authors = record["AU"] + record["A1"]
    # Without an ID, Pandoc makes one of each author's first word and the year.
    made = "_".join([*(name.replace(",", " ").split(" ")[0] for name in authors), first_year(first(_FIELDS["issued"]))])
    item: dict[str, object] = {name: first(tags) for name, tags in _FIELDS.items()}
    item |= {"author": authors, "editor": record["ED"], "keyword": record["KW"]}
    return item | {"id": first("ID") or made, "type": _KINDS.get(first("TY"))}
