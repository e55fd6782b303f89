"""doi.org, which knows every DOI, and Crossref, which knows most papers and their retractions."""

import json
import re
from typing import Any
from urllib.parse import quote

from citelsp.catalogues.connection import Answer, Connection, Pace, Service
from citelsp.catalogues.work import Work
from citelsp.identifiers import parse_identifier
from citelsp.record import date_parts, rich_text
from citelsp.reference import squeezed

_PACE = Pace(0.2)  # doi.org passes most requests on to Crossref
DOI = Service("doi.org", "CITELSP_DOI_URL", "https://doi.org", _PACE)
CROSSREF = Service("Crossref", "CITELSP_CROSSREF_URL", "https://api.crossref.org", _PACE)

# Crossref uses its own types even where it is asked for CSL.
_TYPES = {
    "journal-article": "article-journal",
    "proceedings-article": "paper-conference",
    "posted-content": "article",
    "dissertation": "thesis",
    "reference-entry": "entry-encyclopedia",
    "other": "document",
    **dict.fromkeys(("book-chapter", "book-section", "book-part"), "chapter"),
    **dict.fromkeys(("monograph", "edited-book", "reference-book", "proceedings"), "book"),
}
_NOT_WORKS = frozenset({"component", "peer-review", "grant", "journal", "journal-issue", "journal-volume"})
_RETRACTIONS = frozenset({"retraction", "partial_retraction", "withdrawal", "removal"})
_NOTICE = re.compile(r"retract|withdraw|remov|notice|errat|corr[ie]|concern", re.IGNORECASE)
_YEARS_IN_PRESS = 2


def resolve(connection: Connection, doi: str) -> Work | None:
    """None if there is no such DOI. Its record is empty if its agency gives no metadata."""

    def read(answer: Answer) -> Work | None:
        if answer.status == 200:
            return _work({"DOI": doi} | json.loads(answer.body))
        return None if answer.status in (400, 404) else Work({})

    accept = "application/vnd.citationstyles.csl+json"
    return connection.get(DOI, f"/{_in_path(doi)}", read, accept=accept, statuses=(200, 204, 400, 404, 406))


def fetch(connection: Connection, doi: str) -> Work | None:
    """None for a DOI of another agency."""

    def read(answer: Answer) -> Work | None:
        return _work(json.loads(answer.body)["message"]) if answer.status == 200 else None

    return connection.get(CROSSREF, f"/works/{_in_path(doi)}", read, statuses=(200, 404))


def search(connection: Connection, words: str, most: int) -> list[Work]:
    def read(answer: Answer) -> list[Work]:
        items = json.loads(answer.body)["message"]["items"]
        works = (_work(item) for item in items if item.get("type") not in _NOT_WORKS)
        return [work for work in works if {"title", "DOI"} <= work.record.keys()]

    return connection.get(CROSSREF, "/works", read, {"query.bibliographic": words, "rows": most})


def _in_path(doi: str) -> str:
    """A client would resolve "/../", and so ask for another DOI."""
    return quote(doi).replace("/.", "%2F.")


def _work(message: dict[str, Any]) -> Work:
    kind = str(message.get("type") or "")
    item = message | {"type": _TYPES.get(kind, "document" if kind in _NOT_WORKS else kind), "URL": None}
    title, subtitle = rich_text(message.get("title")), rich_text(message.get("subtitle"))
    item["title"] = title if squeezed(subtitle) in squeezed(title) else f"{title.rstrip(':')}: {subtitle}"
    item["page"] = message.get("page") or message.get("article-number")
    if kind == "book-chapter" and isinstance(containers := message.get("container-title"), list):
        item["container-title"] = containers[-1:]  # the series comes first
    if kind in ("posted-content", "dissertation"):
        item["publisher"] = next(iter(_listed(message, "institution")), {}).get("name") or message.get("publisher")
    if (named := parse_identifier(str(message.get("DOI")))) and named.scheme == "arxiv":
        item["number"] = str(named)
    if item["type"] == "article-journal":
        item["editor"] = item["publisher"] = None  # the handling editor, whom no style should print
    # A notice names the paper under "update-to", and some publishers make the paper, or its title, the notice.
    doi, is_notice = str(message.get("DOI")).lower(), _NOTICE.search(title)
    own = [update for update in _listed(message, "update-to") if str(update.get("DOI")).lower() == doi or not is_notice]
    notices = [update for update in _listed(message, "updated-by") + own if update.get("type") in _RETRACTIONS]
    papers = _listed(message.get("relation") or {}, "is-preprint-of")
    cited_by = message.get("is-referenced-by-count")
    return Work.of(item, _other_dates(message), retracted=bool(notices))._replace(
        cited_by=cited_by if isinstance(cited_by, int) else None,
        notice=rich_text(notices[0].get("DOI")) if notices else "",
        published_as=rich_text(papers[0].get("id")) if papers else "",
    )


def _other_dates(message: dict[str, Any]) -> tuple[object, ...]:
    dates = [*map(message.get, ("published-print", "published-online", "posted"))]
    dates.append((message.get("journal-issue") or {}).get("published-print"))
    # Some publishers give no date online, but make the DOI on that day. Proceedings may follow their meeting's year.
    meeting = re.findall(r"\b(?:19|20)\d\d\b", f"{message.get('container-title')} {message.get('event')}")
    earlier = [*date_parts(message.get("created"))[:1], *map(int, meeting)]
    issued = date_parts(message.get("issued"))[:1]
    return (*dates, *(year for year in earlier for last in issued if 0 < last - year <= _YEARS_IN_PRESS))


def _listed(message: dict[str, Any], name: str) -> list[dict[str, Any]]:
    value = message.get(name)
    return [part for part in (value if isinstance(value, list) else [value]) if isinstance(part, dict)]
