"""Looking up each cited entry. Only an identifier can be shown not to exist, so no work is ever called fake."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from citelsp.catalogues.catalogue import Catalogue
from citelsp.catalogues.connection import Unavailable
from citelsp.catalogues.work import Work
from citelsp.identifiers import Identifier
from citelsp.project.bibliography.reading import references
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.project.workspace import Workspace
from citelsp.prose.document import Document
from citelsp.reference import Reference, same_family
from citelsp.review.diagnostic import Diagnostic, Rule
from citelsp.review.draft import Draft, prepare
from citelsp.review.keys import at_entry
from citelsp.review.lookups import comparing
from citelsp.review.lookups.adding import as_reference

Verdict = tuple[Rule, str]
Wanted = tuple[Draft, Reference]

_ROWS = 8
_TELLING_TITLE = 5  # words; works by different people seldom share a longer one
_WEB_PAGES = frozenset({"online", "www", "electronic", "software"})
_PAPERS = frozenset({"article", "inproceedings", "conference"})
# A paper of the same title and author is another work than one of these.
_BOOKS = frozenset({"book", "mvbook", "inbook", "incollection", "collection", "manual", "booklet"})
_BOOKS |= {"thesis", "phdthesis", "mastersthesis", "report", "techreport"}
_PUBLISHERS_LINK = re.compile(r"https?://(?![\w.]*doi\.org/)\S+")


def _rule(code: str, title: str, noun: str, advice: str) -> Rule:
    return Rule(code=f"reference-{code}", title=title, noun=noun, advice=advice, check=lambda draft: ())


NOT_FOUND = _rule("not-found", "No such identifier", "unknown identifier", "Correct it, or see if the work exists.")
DIFFERS = _rule("differs", "Entry differs", "difference", "The entry is not as the catalogue has it. Compare the two.")
RETRACTED = _rule("retracted", "Retracted", "retraction", "Read the notice before you cite this work.")
PUBLISHED = _rule("published", "Preprint published", "published preprint", "Cite the published version.")
UNVERIFIED = _rule("unverified", "Not verified", "unverified reference", "No catalogue has it. Check it by hand.")
RULES = (NOT_FOUND, DIFFERS, RETRACTED, PUBLISHED, UNVERIFIED)


class Verification(NamedTuple):
    found: list[tuple[Draft, Diagnostic]]
    looked_up: int
    left: int  # entries that a service could not be asked about
    faults: list[str]


def verify(wanted: Sequence[Wanted], catalogue: Catalogue, progress: Callable[[str, float], None]) -> Verification:
    cited = {(entry.path, entry.key): (draft, entry) for draft, entry in reversed(wanted)}
    catalogue.expect(filter(None, (_identifier(entry) for _, entry in cited.values())))
    found, faults = [], []
    for done, (draft, entry) in enumerate(reversed(cited.values())):
        progress("Looking up references", done / len(cited))
        try:
            for rule, message in _verdicts(catalogue, entry):
                path, span, quoted = at_entry(draft, entry)[0]
                found.append((draft, Diagnostic(rule, path, span, f"{entry.key} {message}", quoted, key=entry.key)))
        except Unavailable as error:
            faults.append(str(error))
    found.sort(key=lambda pair: (pair[1].rule is UNVERIFIED, pair[1].path, pair[1].span))
    return Verification(found, len(cited) - len(faults), len(faults), list(dict.fromkeys(faults)))


def without_prose(draft: Draft) -> Draft:
    """For a report that is about the bibliography alone."""
    return replace(draft, document=Document(), memo={})


def all_in(workspace: Workspace, path: Path) -> tuple[Draft, list[Wanted]]:
    """The entries of a bibliography file, and a manuscript that stands in for those that use it."""
    workspace.files.read(path, BIBLIOGRAPHY_LIMIT)  # it raises what is wrong
    stand_in = path.with_name(f"{path.name}.md")
    draft = prepare(workspace.with_buffer(stand_in, f"---\nbibliography: {json.dumps(path.name)}\n---\n"), stand_in)
    return draft, [(draft, entry) for entry in references(draft.manuscript) if entry.path == path]


def cited_in(draft: Draft) -> list[Wanted]:
    keys = {key for one in (*draft.document.citations, *draft.document.listed) for key in one.keys}
    entries = references(draft.manuscript)
    if not keys:  # citations that are typed, as in Word, stand for the whole of a typed list
        keys = {entry.key for entry in entries if not entry.kind and entry.path == draft.path}
    loose = {key.lower() for key in keys - {entry.key for entry in entries}}
    return [
        (draft, entry)
        for entry in entries
        if entry.path and (not keys.isdisjoint((entry.key, "*", *entry.aliases)) or entry.key.lower() in loose)
    ]


def _identifier(entry: Reference) -> Identifier | None:
    named = Identifier("doi", entry.doi), Identifier("arxiv", entry.arxiv), Identifier("pmid", entry.pmid)
    return next((identifier for identifier in named if identifier.value), None)


def _verdicts(catalogue: Catalogue, entry: Reference) -> Iterator[Verdict]:
    if (identifier := _identifier(entry)) is None:
        yield from _by_title(catalogue, entry)
        return
    named = f"the DOI {entry.doi}" if entry.doi else str(identifier)
    work = catalogue.find(identifier)
    if _is_guessed(entry) and (work is None or comparing.is_another_work(entry, as_reference(work))):
        yield from _verdicts(catalogue, replace(entry, doi=""))
    elif work is None:
        yield NOT_FOUND, f"gives {named}, which does not exist.{_hint(catalogue, entry)}"
    elif "title" not in work.record:
        yield UNVERIFIED, f"could not be verified: {named} exists, but has no title on record."
    elif comparing.is_another_work(entry, found := as_reference(work)):
        yield DIFFERS, f"gives {named}, which belongs to another work: {_described(found)}.{_hint(catalogue, entry)}"
    else:
        # An entry for the paper may name its preprint too, which has a year of its own.
        is_its_preprint = found.is_preprint and not entry.is_preprint
        if not comparing.is_its_book(entry, found):
            yield from _differences(entry, work, with_year=not (is_its_preprint or comparing.is_released(found)))
        if entry.doi and not work.retracted and (fuller := catalogue.at_crossref(entry.doi)):
            work = fuller._replace(published_as=fuller.published_as or work.published_as)
        yield from _standing(catalogue, entry, work)


def _is_guessed(entry: Reference) -> bool:
    """Its DOI is only part of a publisher's link, which may go on after it, or hold one that was never registered."""
    prefix, written = entry.doi.partition("/")[0], entry.raw or str(entry.item)
    return prefix in written and prefix not in _PUBLISHERS_LINK.sub("", written)


def _by_title(catalogue: Catalogue, entry: Reference) -> Iterator[Verdict]:
    if entry.kind in _WEB_PAGES or not entry.title:
        why = "no catalogue lists web pages" if entry.title else "it has no title"
        yield (UNVERIFIED, f"could not be verified: {why}.")
        return
    titled = _titled(catalogue, entry)
    own = [work for work in titled if comparing.has_first_author(entry, as_reference(work))]
    # The same title and author may be a reprint, another edition or the journal's version of a talk.
    same_venue = [work for work in titled if comparing.has_venue(entry, as_reference(work))]
    if dated := [work for work in own if _has_year(entry, work)]:
        dated.sort(key=lambda work: (as_reference(work).is_preprint != entry.is_preprint, work not in same_venue))
        yield from _standing(catalogue, entry, dated[0])
    elif entry.kind not in _BOOKS and (near := [work for work in same_venue if _is_meant(entry, work, work in own)]):
        yield from _differences(entry, near[0], with_year=True)
        yield from _standing(catalogue, entry, near[0])
    elif preprint := _on_arxiv(catalogue, entry):
        yield from _differences(entry, preprint, with_year=entry.is_preprint)
        yield from _standing(catalogue, entry, preprint) if entry.is_preprint else ()
    elif titled and not own and entry.kind in _PAPERS and len(entry.title.split()) >= _TELLING_TITLE:
        yield DIFFERS, f"has the title of a work by other authors: {_described(as_reference(titled[0]))}."
    elif own and entry.is_preprint:
        yield from _standing(catalogue, entry, own[0])
    elif own:
        yield UNVERIFIED, f"could not be verified: the nearest work is {_described(as_reference(own[0]))}."
    elif entry.kind in _PAPERS:
        yield UNVERIFIED, "could not be verified: it has no DOI, and neither Crossref nor arXiv has its title."
    else:
        yield UNVERIFIED, "could not be verified: the catalogues lack most books, theses, reports and web pages."


def _titled(catalogue: Catalogue, entry: Reference) -> list[Work]:
    """Crossref's works with the entry's title."""
    words = " ".join((entry.title[:300], *entry.authors[:1], "" if entry.kind else entry.venue[:200])).strip()
    return [work for work in catalogue.search_crossref(words, _ROWS) if comparing.has_title(entry, as_reference(work))]


def _on_arxiv(catalogue: Catalogue, entry: Reference) -> Work | None:
    """Many conferences register no DOIs."""
    if entry.kind in _PAPERS or entry.is_preprint or entry.kind in ("", "unpublished"):
        for work in catalogue.search_arxiv(entry.title[:300], _ROWS, field="ti"):
            if comparing.has_title(entry, found := as_reference(work)) and _is_meant(
                entry, work, comparing.has_first_author(entry, found)
            ):
                return work
    return None


def _is_meant(entry: Reference, work: Work, has_first_author: bool) -> bool:
    """The work has the entry's title, but so has every "Introduction"."""
    authors = as_reference(work).authors
    shares_author = any(same_family(one, other) for one in entry.authors[:10] for other in authors[:10])
    is_telling = len(entry.title.split()) >= _TELLING_TITLE and entry.kind in _PAPERS
    return (has_first_author and bool(entry.authors and authors)) or shares_author or is_telling


def _has_year(entry: Reference, work: Work) -> bool:
    return not entry.year.isdecimal() or not work.years or int(entry.year) in work.years


def _differences(entry: Reference, work: Work, with_year: bool) -> Iterator[Verdict]:
    found, wrong = as_reference(work), []
    if not comparing.has_first_author(entry, found):
        wrong.append(f"its first author is {found.authors[0]}, not {entry.authors[0]}")
    if with_year and not _has_year(entry, work):
        wrong.append(f"its year is {found.year or work.years[0]}, not {entry.year}")
    if wrong:
        yield DIFFERS, f"differs from the record of {found.doi or _identifier(found)}: {', and '.join(wrong)}."


def _standing(catalogue: Catalogue, entry: Reference, work: Work) -> Iterator[Verdict]:
    """What has become of it."""
    found = as_reference(work)
    if work.retracted:
        notice = f" The notice is {work.notice}." if work.notice else ""
        yield RETRACTED, f"has been {'withdrawn' if found.is_preprint else 'retracted'}.{notice}"
    elif entry.is_preprint or (work.published_as and entry.doi):
        papers = (as_reference(one) for one in ([] if work.published_as else _titled(catalogue, entry)))
        dois = (one.doi for one in papers if _is_published(entry, one))
        if paper := work.published_as or next(dois, ""):
            yield PUBLISHED, f"is a preprint that has since been published: {paper}."


def _is_published(preprint: Reference, found: Reference) -> bool:
    is_later = found.year >= preprint.year and (found.kind in _PAPERS or found.kind == "incollection")
    return is_later and not found.is_preprint and bool(found.authors) and comparing.has_first_author(preprint, found)


def _hint(catalogue: Catalogue, entry: Reference) -> str:
    """The right DOI, which tells a slip from an invention. The finding stands without it."""
    try:
        works = map(as_reference, _titled(catalogue, entry) if entry.title else [])
    except Unavailable:
        return ""
    right = next((found for found in works if comparing.has_first_author(entry, found)), None)
    return f" A work with its title and first author has the DOI {right.doi}." if right else ""


def _described(found: Reference) -> str:
    source = ", ".join(filter(None, (*found.authors[:1], found.year, found.venue)))
    return f"“{found.title[:200]}” ({source})" if source else f"“{found.title[:200]}”"
