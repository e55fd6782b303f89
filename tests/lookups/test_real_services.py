"""The one test that uses the network, and only if it is asked to."""

import os

import pytest

from tests.lookups.services import VARIABLES


@pytest.fixture
def services(monkeypatch):
    """In place of the local ones."""
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.skipif(os.environ.get("CITELSP_TEST_REAL_SERVICES") != "1", reason="set CITELSP_TEST_REAL_SERVICES=1")
def test_add_search_and_verify(citelsp, write, services):
    write("paper.md", "---\nbibliography: refs.bib\nnocite: '@*'\n---\nSome words.\n")
    write("refs.bib", "@article{invented, title={Tides on the moon}, doi={10.1126/no.such.doi}}\n")
    retracted = "10.1016/S0140-6736(97)11096-0"
    added = citelsp("add", "10.1038/nature14539", "arXiv:1706.03762", "PMID:27933103", retracted, "--format", "json")
    assert [one["key"] for one in added.json["added"]] == ["lecun2015", "vaswani2017", "scalfani2016", "wakefield1998"]
    results = citelsp("search", "LeCun Bengio Hinton deep learning Nature 2015", "--format", "json").json["results"]
    assert "lecun2015" in [result["key"] for result in results]
    problems = {(one["key"], one["code"]) for one in citelsp("verify", "--format", "json").json["problems"]}
    assert problems >= {("invented", "reference-not-found"), ("wakefield1998", "reference-retracted")}
    assert not {key for key, _ in problems} & {"lecun2015", "scalfani2016"}
