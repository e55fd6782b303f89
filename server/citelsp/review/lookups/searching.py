"""Searching the literature. Only the user's words are sent: the answers meet the sentence here."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from citelsp.catalogues.catalogue import Catalogue
from citelsp.catalogues.connection import Unavailable
from citelsp.catalogues.work import Work
from citelsp.errors import CitelspError
from citelsp.identifiers import Identifier, parse_identifier
from citelsp.reference import Reference, same_work
from citelsp.review.display import index_in_text
from citelsp.review.lookups.adding import as_reference, entry_of
from citelsp.review.lookups.spots import Spot
from citelsp.wording import counted

_FROM_CROSSREF, _FROM_ARXIV = 20, 10
_LONGEST_QUERY = 500


class Result(NamedTuple):
    work: Work
    reference: Reference
    key: str | None  # that of the bibliography's entry for the same work

    @property
    def identifier(self) -> Identifier:
        doi = self.reference.doi
        return Identifier("doi", doi) if doi else Identifier("arxiv", self.reference.arxiv)

    @property
    def about(self) -> str:
        """Such as "He, Zhang, Ren et al. · 2016 · CVPR · cited 12 times"."""
        found, cited_by = self.reference, self.work.cited_by
        who = ", ".join(found.authors[:3]) + " et al." * (len(found.authors) > 3)
        cited = "" if cited_by is None else f"cited {counted(cited_by, 'time')}"
        return " · ".join(filter(None, ("RETRACTED" * self.work.retracted, who, found.year, found.venue, cited)))

    def as_json(self) -> dict[str, object]:
        found = self.reference
        return {
            "id": str(self.identifier),
            "title": found.title,
            "authors": list(found.authors),
            "year": int(found.year) if found.year else None,
            "venue": found.venue,
            "citations": self.work.cited_by,
            "doi": self.work.record.get("DOI") or (f"10.48550/arXiv.{found.arxiv}" if found.arxiv else None),
            "arxiv": found.arxiv or None,
            "retracted": self.work.retracted,
            "key": self.key,
        }


def proposed_words(spot: Spot, hint: str = "") -> str:
    """A few, and never the sentence. `hint` is what the author's reminder says of the source."""
    from citelsp.suggest.searching import search_words

    text = spot.sentence.text
    place = index_in_text(spot.sentence, spot.edits[0].start) if spot.edits and text else len(text)
    return search_words(text, place, hint)


def search(
    catalogue: Catalogue, words: str, entries: Sequence[Reference], sentence: str = ""
) -> tuple[list[Result], list[str]]:
    """The best first, and what went wrong with a service. Raises CitelspError if that left nothing to show."""
    from citelsp.suggest.searching import best_first

    words = " ".join(words.encode(errors="replace").decode().split())
    if not words or len(words) > _LONGEST_QUERY:
        raise CitelspError(f"Give some search words, up to {_LONGEST_QUERY} characters.")
    faults: list[str] = []
    if identifier := parse_identifier(words):
        lists = [[work for work in [catalogue.find(identifier)] if work and "title" in work.record]]
    else:
        lists, faults = _ask_all(catalogue, words)
    found = [(work, as_reference(work)) for work in chain(*zip_longest(*lists)) if work]
    papers = [reference for _, reference in found if not reference.is_preprint]
    found = [pair for pair in found if not (pair[1].is_preprint and _is_among(*pair, papers))]
    if faults and not found:
        raise CitelspError(" ".join(faults))
    order = best_first([reference for _, reference in found], [work.cited_by for work, _ in found], words, sentence)
    known = [entry_of(work, entries) for work, _ in found]
    return [Result(*found[row], entry.key if (entry := known[row]) else None) for row in order], faults


def _ask_all(catalogue: Catalogue, words: str) -> tuple[list[list[Work]], list[str]]:
    lists, faults = [], []
    for ask, most in ((catalogue.search_crossref, _FROM_CROSSREF), (catalogue.search_arxiv, _FROM_ARXIV)):
        try:
            lists.append(ask(words, most))
        except Unavailable as error:
            faults.append(str(error))
    return lists, list(dict.fromkeys(faults))


def _is_among(work: Work, preprint: Reference, papers: list[Reference]) -> bool:
    doi = work.published_as.lower()
    return any(paper.doi == doi != "" or same_work(paper, preprint, any_version=True) for paper in papers)
