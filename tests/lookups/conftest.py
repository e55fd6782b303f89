import pytest

from citelsp.catalogues import arxiv, crossref, pubmed
from tests.cli.conftest import citelsp, keyword_model, write  # noqa: F401
from tests.lookups.services import Services


@pytest.fixture(scope="module")
def running_services():
    with Services() as services:
        yield services
        services.shutdown()


@pytest.fixture(autouse=True)
def services(running_services, monkeypatch):
    """Every service is moved to it, and is asked without a pause."""
    running_services.reset()
    for name, value in running_services.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("CITELSP_OFFLINE", raising=False)
    for service in (arxiv.ARXIV, crossref.CROSSREF, pubmed.PUBMED):
        monkeypatch.setattr(service.pace, "seconds", 0)
        monkeypatch.setattr(service.pace, "next_at", 0)
    return running_services
