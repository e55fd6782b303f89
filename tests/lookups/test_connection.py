import json
import socket
import subprocess
import sys
import threading

import pytest

from citelsp.catalogues import arxiv
from citelsp.catalogues.catalogue import Catalogue
from citelsp.catalogues.connection import Connection
from citelsp.errors import CitelspError
from citelsp.identifiers import Identifier, parse_identifier
from tests.lookups.services import KESTREL, PAGE, Reply

DOI = Identifier("doi", "10.5555/kestrel")


@pytest.fixture
def pauses(monkeypatch):
    """What it would have waited, in whole seconds."""
    waited = []
    monkeypatch.setattr(Connection, "_pause", lambda _, seconds: seconds > 0.5 and waited.append(round(seconds)))
    return waited


@pytest.mark.parametrize("identifier", ["10.5555/kestrel", "2101.00001", "4242"])
@pytest.mark.parametrize(
    ("replies", "told"),
    [
        ([Reply(500, PAGE)], "error 500"),
        ([Reply(503, PAGE)] * 3, "error 503"),
        ([Reply(429)] * 3, "too many requests"),
        ([Reply(429, "", (("Retry-After", "3600"),))], "try again in 60 min"),
        ([Reply(200, PAGE)], "a web page in place of data"),
        ([Reply(200, json.dumps(KESTREL)[:50])], "cut off"),
        ([Reply(200, "{", (("Content-Length", "500"),))], "cut off"),
        ([Reply(200, "[1]")], "cannot be read"),
    ],
)
def test_a_failure_is_one_line_and_changes_nothing(citelsp, write, services, pauses, identifier, replies, told):
    bibliography = write("refs.bib", "% mine\n")
    services.next_replies = list(replies)
    status, _, errors = citelsp("add", identifier)
    assert (status, bibliography.read_text(), len(services.requests)) == (2, "% mine\n", len(replies))
    assert told in errors and errors.count("\n") == 1


def test_a_service_that_is_not_there_and_being_offline(citelsp, write, services, monkeypatch):
    write("refs.bib", "")
    with socket.socket() as closed:  # ours, and not listening
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CITELSP_DOI_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert "doi.org cannot be reached" in citelsp("add", "10.5555/kestrel").err
    monkeypatch.setenv("CITELSP_OFFLINE", "1")
    for command in (("add", "4242"), ("search", "tides")):
        outcome = citelsp(*command)
        assert outcome.status == 2 and outcome.err.count("CITELSP_OFFLINE") == 1
    assert services.requests == []


def test_it_waits_as_it_is_asked_and_says_who_it_is(services, pauses):
    services.next_replies = [Reply(429, "", (("Retry-After", "7"),))]
    assert Catalogue().find(DOI).record["volume"] == "12"
    assert pauses == [7]
    assert services.requests[0].headers["User-Agent"].startswith("citelsp/")


def test_arxiv_is_asked_for_many_at_once_and_at_its_pace(services, pauses, monkeypatch):
    monkeypatch.setattr(arxiv.ARXIV.pace, "seconds", 3)
    services.preprints.append({"id": "2101.00002", "title": "Spits", "authors": []})
    catalogue, wanted = Catalogue(), [parse_identifier(f"2101.0000{number}") for number in (1, 2, 3)]
    catalogue.expect(wanted)
    assert [bool(catalogue.find(one)) for one in wanted] == [True, True, False]
    assert (len(services.requests), pauses) == (3, [3])


def test_the_users_proxy_is_used(services, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "")
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, services.url)
    Catalogue().find(DOI)
    assert services.requests[0].target == f"{services.url}/10.5555/kestrel"  # as a proxy is asked


def test_a_wait_can_be_cancelled(services):
    services.next_replies = [Reply(429, "", (("Retry-After", "25"),))]
    catalogue = Catalogue()
    threading.Timer(0.1, catalogue.cancel).start()
    with pytest.raises(CitelspError, match="cancelled"):
        catalogue.find(DOI)


def test_neither_check_nor_serve_loads_the_http_library():
    modules = "citelsp.cli.commands.check, citelsp.lsp.features"
    code = f"import sys, {modules}; sys.exit('httpx2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("name", "identifier", "title", "first", "year"),
    [
        ("doi/crossref-article.csl.json", "10.5555/a", "Validation of Decision-Making", "Ito", 2009),
        ("doi/crossref-preprint.csl.json", "10.5555/a", "Standardized and", "The International Brain Laboratory", 2020),
        ("doi/datacite-arxiv.csl.json", "10.5555/a", "Attention Is All", "Vaswani", 2017),
        ("arxiv/journal-ref.xml", "astro-ph/0601001", "Frequency of Hot Jupiters", "Gould", 2006),
        ("pubmed/esummary.json", "pmid:27933103", "Programmatic conversion", "Scalfani", 2016),
    ],
)
def test_recorded_answers_are_read(services, shared_data, name, identifier, title, first, year):
    services.next_replies = [Reply(200, (shared_data / "services" / name).read_bytes())]
    work = Catalogue().find(parse_identifier(identifier))
    assert work.record["title"].startswith(title) and first in work.record["author"][0].values()
    assert work.years[0] == year and not work.retracted
    assert bool(work.published_as) == ("preprint" in name or "journal-ref" in name)
