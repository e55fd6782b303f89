"""A local server that speaks as the five services do. Every work in it is invented."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

VARIABLES = [f"CITELSP_{name}_URL" for name in ("DOI", "CROSSREF", "ARXIV", "PUBMED", "ZOTERO")]
PAGE = "<!DOCTYPE html><html><body>Something went wrong</body></html>"


def paper(suffix, title, authors=("Holm, Ida",), year=2019, venue="Journal of Coastal Flow", **more):
    """As Crossref has it."""
    people = [dict(zip(("family", "given"), name.split(", "), strict=True)) for name in authors]
    return {
        "DOI": f"10.5555/{suffix}",
        "type": "journal-article",
        "title": [title],
        "subtitle": [],
        "author": people,
        "container-title": [venue],
        "issued": {"date-parts": [[year, 4]]},
        "volume": "12",
        "page": "31-47",
        "is-referenced-by-count": 7,
    } | {name.replace("_", "-"): value for name, value in more.items()}


KESTREL = paper("kestrel", "Kestrel: a solver for tidal flow", ["Holm, Ida", "Sørlie, Åge"], is_referenced_by_count=950)
AWKWARD = paper(
    "a_b#1",
    "CO<sub>2</sub> &amp;amp; 50% of <i>E. coli</i> in Norway: DNA_x #1 costs $5, α ≥ 2 ~ x^2 {a} *b* @c "
    '\\input{gone} "so" a < b } ^^5c 你好 ą',
    ["Müller, Éva", "van der Berg, Jan", "Dąbrowski, Łukasz", "Nguyễn, Thị", "Иванов, Пётр"],
    venue="Tides &amp; Currents",
)
AWKWARD["author"].append({"name": "Salt and Sand, Inc."})
PREPRINT = {
    "id": "2101.00001",
    "title": "Dunes at $z\\sim 2$ in\n  $\\Lambda$CDM",
    "authors": ["Ana de la Rúa", "Bo Li"],
}
SUMMARY = {
    "title": "Salt intake in ferry crews.",
    "pubdate": "2016 Mar",
    "authors": [{"name": "van Dijk AB", "authtype": "Author"}, {"name": "Ferry Group", "authtype": "CollectiveName"}],
    "fulljournalname": "Maritime medicine",
    "pages": "1234-9",
    "pubtype": ["Journal Article"],
    "articleids": [{"idtype": "pubmed", "value": "4242"}, {"idtype": "doi", "value": "10.5555/salt"}],
}
ZOTERO_ITEMS = [
    {"data": {"itemType": "note", "note": "To read"}, "meta": {}},
    {
        "data": {
            "itemType": "journalArticle",
            "title": "Petrel: a mesh generator",
            "creators": [{"creatorType": "author", "firstName": "Uma", "lastName": "Rao"}],
            "publicationTitle": "Meshes & Grids",
            "date": "May 2011",
            "tags": [{"tag": "mesh"}],
        },
        "meta": {"parsedDate": "2011-05-00"},
    },
    {"data": {"itemType": "book", "title": "Skuas of the north", "extra": "Citation Key: skuas"}, "meta": {}},
]


class Request(NamedTuple):
    at: float
    target: str  # as it was sent
    headers: dict


class Reply(NamedTuple):
    status: int
    body: object = ""
    headers: tuple = ()
    after: threading.Event | None = None  # it is held back until then


class Services(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.environment = dict.fromkeys(VARIABLES, self.url) | {"NO_PROXY": "*", "no_proxy": "*"}
        self.reset()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def reset(self):
        self.papers, self.preprints, self.summaries = [KESTREL, AWKWARD], [PREPRINT], {"4242": SUMMARY}
        self.zotero = list(ZOTERO_ITEMS)
        self.requests, self.next_replies = [], []  # None among those stands for the usual one

    def handle_error(self, *_):
        """A client that has gone."""

    def reply(self, target, accept):
        path, query = unquote(urlsplit(target).path), dict(parse_qsl(urlsplit(target).query))
        by_doi = {one["DOI"].lower(): one for one in self.papers}
        if path == "/works":
            words = set(query["query.bibliographic"].lower().split())
            found = [one for one in self.papers if any(word in one["title"][0].lower() for word in words)]
            return Reply(200, {"status": "ok", "message": {"items": found[: int(query["rows"])]}})
        if path.startswith("/works/"):
            found = by_doi.get(path.removeprefix("/works/").lower())
            return Reply(200, {"status": "ok", "message": found}) if found else Reply(404, "Resource not found.")
        if path.startswith("/transform/"):
            found = by_doi[path.removeprefix("/transform/").lower()]
            as_csl = {name: found[name][0] for name in ("title", "container-title") if found[name]}
            return Reply(200, {name: value for name, value in found.items() if name != "updated-by"} | as_csl)
        if path == "/api/query":
            words = [term.partition(":")[2].lower() for term in query.get("search_query", "").split(" AND ")]
            found = [one for one in self.preprints if all(word in one["title"].lower() for word in words)]
            return Reply(200, _feed(one for one in found if one["id"] in query.get("id_list", one["id"])))
        if path == "/entrez/eutils/esummary.fcgi":
            summary = self.summaries.get(query["id"], {"error": "cannot get document summary"})
            return Reply(200, {"result": {"uids": [query["id"]], query["id"]: summary}})
        if path == "/api/users/0/items/top":
            items = self.zotero[int(query.get("start", 0)) :][: int(query.get("limit", 2))]
            return Reply(200, items, (("Total-Results", str(len(self.zotero))),))
        if path[1:].lower() in by_doi and "csl+json" in accept:
            return Reply(302, "", (("Location", f"{self.url}/transform{urlsplit(target).path}"),))
        return Reply(404, PAGE)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(Request(time.monotonic(), self.path, dict(self.headers)))
        planned = server.next_replies.pop(0) if server.next_replies else None
        if planned and planned.after:
            planned.after.wait(60)
        status, body, headers, _ = (
            planned if planned and planned.status else server.reply(self.path, self.headers["Accept"])
        )
        content = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": str(len(content))} | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _feed(preprints):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/{one['id']}v2</id><title>{escape(one['title'])}</title>"
        "<published>2021-01-04T10:00:00Z</published><updated>2022-02-01T10:00:00Z</updated>"
        + "".join(f"<author><name>{name}</name></author>" for name in one["authors"])
        + "".join(f"<arxiv:{name}>{one[name]}</arxiv:{name}>" for name in ("doi", "comment") if name in one)
        + "</entry>"
        for one in preprints
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">{entries}</feed>'
