"""The library of the Zotero that runs on this machine, through its local API."""

import json
import re
from typing import Any

from citelsp.catalogues.connection import Answer, Connection, Pace, Service
from citelsp.errors import CitelspError
from citelsp.record import Record

ZOTERO = Service(
    "Zotero", "CITELSP_ZOTERO_URL", "http://127.0.0.1:23119", Pace(0), is_local=True, patience=60, megabytes=500
)

_ITEMS = "/api/users/0/items"
_NOT_WORKS = frozenset({"attachment", "note", "annotation"})
_TYPES = {
    "journalArticle": "article-journal",
    "magazineArticle": "article-magazine",
    "newspaperArticle": "article-newspaper",
    "conferencePaper": "paper-conference",
    "bookSection": "chapter",
    "encyclopediaArticle": "entry-encyclopedia",
    "preprint": "article",
    "computerProgram": "software",
    "blogPost": "webpage",
    **{same: same for same in ("book", "thesis", "report", "webpage", "dataset", "manuscript", "patent")},
}
_FIELDS = {
    "title": ("title", "caseName", "nameOfAct"),
    "container-title": ("publicationTitle", "proceedingsTitle", "bookTitle", "conferenceName", "encyclopediaTitle"),
    "publisher": ("publisher", "university", "institution", "repository", "company", "websiteTitle", "blogTitle"),
    "publisher-place": ("place",),
    "collection-title": ("series",),
    "number": ("reportNumber", "archiveID", "patentNumber"),
    "genre": ("thesisType", "reportType"),
    "page": ("pages",),
    "abstract": ("abstractNote",),
    "URL": ("url",),
    "citation-key": ("citationKey", "Citation Key"),
    **{same: (same,) for same in ("volume", "issue", "edition", "DOI", "ISBN", "PMID")},
}
_AUTHORS = frozenset({"author", "programmer", "inventor", "presenter", "director", "artist", "cartographer"})
_EXTRA = re.compile(r"^(Citation Key|DOI|PMID): *(\S+)", re.MULTILINE)  # what an item's type has no field for


def stamp(connection: Connection) -> tuple[int, str]:
    """It changes with the library: the number of items, and the one that was changed last."""
    total, items = _page(connection, {"limit": 1, "sort": "dateModified"})
    return total, json.dumps(items)


def library(connection: Connection) -> list[Record]:
    """The oldest first. These items are not yet `cleaned`, as most are never copied."""
    total, items = _page(connection, {"sort": "dateAdded", "direction": "asc"})
    while len(items) < total and (
        more := _page(connection, {"sort": "dateAdded", "direction": "asc", "start": len(items)})[1]
    ):
        items += more
    return list(filter(None, items))


def _page(connection: Connection, query: dict[str, str | int], part: str = "/top") -> tuple[int, list[Record | None]]:
    """Asking for "/top" only saves time: it leaves out the attachments and notes that hang on the items."""

    def read(answer: Answer) -> tuple[int, list[Record | None]]:
        if answer.status == 403:
            raise CitelspError(
                "Zotero does not let other programs read its library. In its Settings, under Advanced, turn on "
                "“Allow other applications on this computer to communicate with Zotero”."
            )
        if answer.status == 404 and part:
            return _page(connection, query, "")
        if answer.status == 404:
            raise CitelspError("This Zotero has no local API; it needs version 7 or later.")
        return int(answer.headers.get("total-results", 0)), list(map(_record, json.loads(answer.body)))

    return connection.get(ZOTERO, _ITEMS + part, read, query, statuses=(200, 403, 404))


def _record(item: dict[str, Any]) -> Record | None:
    fields = dict(_EXTRA.findall(item["data"].get("extra") or ""))
    fields |= {name: value for name, value in item["data"].items() if value}
    if fields["itemType"] in _NOT_WORKS or fields.get("deleted"):
        return None
    people = [
        (one.get("creatorType"), {"family": one.get("lastName") or one.get("name"), "given": one.get("firstName")})
        for one in fields.get("creators", [])
    ]
    record = {name: next(filter(None, map(fields.get, names)), None) for name, names in _FIELDS.items()} | {
        "type": _TYPES.get(fields["itemType"], "document"),
        "author": [person for role, person in people if role in _AUTHORS],
        "editor": [person for role, person in people if role == "editor"],
        "issued": {"raw": item.get("meta", {}).get("parsedDate") or fields.get("date", "")},
        "keyword": ", ".join(tag["tag"] for tag in fields.get("tags", [])),
    }
    return {name: value for name, value in record.items() if value} if record["title"] else None
