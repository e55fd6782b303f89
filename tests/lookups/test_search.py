import pytest

from citelsp.suggest.searching import search_words
from tests.lookups.services import Reply, paper
from tests.project.layouts import document


def test_both_services_are_listed_and_what_the_project_has_is_marked(citelsp, write, services):
    write("refs.bib", "@article{mine, doi={10.5555/kestrel}}")
    services.papers.insert(0, paper("birds", "Kestrel nests on cliffs", is_referenced_by_count=2000))
    services.preprints += [
        {"id": "2101.00004", "title": "Kestrel: a solver for tidal flow", "authors": ["Ida Holm"]},
        {"id": "2101.00005", "title": "Kestrel wings", "authors": ["Bo Li"]},
    ]
    results = citelsp("search", "Kestrel", "--sentence", "We solve the tidal flow.", "--format", "json").json["results"]
    assert [(result["id"], result["key"], result["year"], result["citations"]) for result in results] == [
        ("10.5555/kestrel", "mine", 2019, 950),
        ("10.5555/birds", None, 2019, 2000),
        ("arXiv:2101.00005", None, 2021, None),
    ]
    assert not any("tidal" in request.target for request in services.requests)
    assert "Holm, Sørlie · 2019 · Journal of Coastal Flow · cited 950 times" in citelsp("search", "Kestrel").out


def test_no_results_are_no_failure_and_one_service_is_enough(citelsp, write, services):
    assert citelsp("search", "zzz") == (0, "Nothing was found.\n", "")
    services.next_replies = [Reply(500)]
    outcome = citelsp("search", "dunes")
    assert outcome.status == 0 and "arXiv:2101.00001" in outcome.out and "Crossref" in outcome.err


@pytest.mark.parametrize(
    ("sentence", "start"),
    [
        ("We train it with the Adam optimiser| for ten epochs.", "Adam optimiser"),
        ("All images come from MS COCO|, which is public.", "MS COCO"),
        ("It is well known that permafrost thaw releases methane from lakes|.", "permafrost thaw"),
    ],
)
def test_a_few_words_are_proposed(sentence, start):
    words = search_words(sentence.replace("|", ""), sentence.index("|"))
    assert words.startswith(start) and len(words.split()) <= 4


def zotero_keys(outcome):
    return [one["key"] for finding in outcome.json["unfinished"] for one in finding["suggestions"]]


@pytest.fixture
def check(citelsp, write):
    write("main.tex", document("The mesh was made with Petrel~\\cite{}.\\bibliography{refs}"))
    write("refs.bib", "")
    return lambda *flags: citelsp("check", "--ignore", "citation-needed", "--format", "json", *flags)


def test_zotero_is_ranked_and_its_item_is_copied(check):
    outcome = check("--zotero")
    assert zotero_keys(outcome) == ["rao2011petrel", "skuas"]
    assert r"journal = {Meshes \& Grids}" in outcome.json["unfinished"][0]["fixes"][0]["edits"][1]["text"]


def test_zotero_is_asked_for_all_items_if_it_has_no_top_ones(check, services):
    services.next_replies = [Reply(404), Reply(200, services.zotero)] * 2
    assert zotero_keys(check("--zotero")) == ["rao2011petrel", "skuas"]
    assert services.requests[-1].target.startswith("/api/users/0/items?")


def test_a_project_cannot_ask_for_zotero(check, write, services):
    write("citelsp.toml", "zotero = true")
    outcome = check()
    assert (zotero_keys(outcome), services.requests) == ([], []) and "pass --zotero" in outcome.err


def test_the_check_goes_on_without_zotero(check, services):
    services.next_replies = [Reply(403, "Local API is not enabled")]
    outcome = check("--zotero")
    assert (outcome.status, outcome.err.count("\n")) == (1, 1) and "Allow other applications" in outcome.err
