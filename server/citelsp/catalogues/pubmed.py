"""PubMed's summaries, from NCBI's E-utilities."""

import json
import re
from typing import Any

from citelsp.catalogues.connection import Answer, Connection, Pace, Service
from citelsp.catalogues.work import Work

PUBMED = Service("PubMed", "CITELSP_PUBMED_URL", "https://eutils.ncbi.nlm.nih.gov", Pace(0.34))

_NAME = re.compile(r"(.+) ([A-ZÀ-Þ]{1,4})(?: (Jr|Sr|\d(?:nd|rd|th)))?")


def fetch(connection: Connection, pmid: str) -> Work | None:
    def read(answer: Answer) -> Work | None:
        summary = json.loads(answer.body)["result"].get(pmid) if answer.status == 200 else None
        return _work(summary, pmid) if summary and "error" not in summary else None

    query = {"db": "pubmed", "id": pmid, "retmode": "json", "tool": "citelsp"}
    return connection.get(PUBMED, "/entrez/eutils/esummary.fcgi", read, query, statuses=(200, 404))


def _work(summary: dict[str, Any], pmid: str) -> Work:
    people, book = summary.get("authors", []), summary.get("booktitle")
    item = {
        "type": ("chapter" if summary.get("title") else "book") if book else "article-journal",
        "title": (summary.get("title") or book or "").removesuffix("."),
        "author": [_person(person) for person in people if person.get("authtype") != "Editor"],
        "editor": [_person(person) for person in people if person.get("authtype") == "Editor"],
        "container-title": book or summary.get("fulljournalname") or summary.get("source"),
        "issued": summary.get("pubdate"),
        "volume": summary.get("volume"),
        "issue": summary.get("issue"),
        "page": _whole_range(summary.get("pages", "")),
        "publisher": summary.get("publishername"),
        "DOI": [name["value"] for name in summary.get("articleids", []) if name["idtype"] == "doi"],
        "PMID": pmid,
    }
    return Work.of(item, (summary.get("epubdate"),), retracted="Retracted Publication" in summary.get("pubtype", []))


def _person(person: dict[str, str]) -> dict[str, str | None]:
    """As "van Dijk AB Jr"."""
    name = _NAME.fullmatch(person["name"])
    if not name or person.get("authtype") == "CollectiveName":
        return {"literal": person["name"]}
    return {"family": name[1], "given": " ".join(f"{initial}." for initial in name[2]), "suffix": name[3]}


def _whole_range(pages: str) -> str:
    """PubMed writes 1234-9 for 1234-1239."""
    first, _, last = pages.partition("-")
    return f"{first}-{first[: -len(last)]}{last}" if first.isdigit() and last.isdigit() else pages
