"""DOIs, arXiv ids and PubMed ids, bare or in the links that people paste."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

_SITE = r"(?:https?://)?(?:[\w-]{1,63}\.){0,4}"
_ARCHIVES = "cs|math|physics|nlin|stat|q-bio|[a-z]{3,5}-(?:ph|th|ex|lat|mat|qc|lg|sys|dyn|geom|int|sol)|q-alg"
_ARXIV_ID = rf"\d\d(?:0\d|1[0-2])\.\d{{4,5}}|(?:{_ARCHIVES})(?:\.[a-z]{{2}})?/\d{{7}}"
# Old DOIs hold brackets of all kinds, as in 10.1002/(SICI)1097-0258(19980430)17:8<857::AID-SIM777>3.0.CO;2-E.
_DOI_CHARACTER = r"[^\s\\{}<>\[\]\"`,|“”‘’—]|\\[_%#&]|<[^\s<>/]{0,40}:[^\s<>]{0,60}>|\[\w{1,8}:[\w-]{1,12}\]"
_DOI = rf"10\.\d{{4,9}}(?:\.\d{{1,9}}){{0,3}}(?:/|%2F)(?:{_DOI_CHARACTER}){{1,300}}"
_IDENTIFIER = re.compile(
    rf"""(?<![\w./-])(?:
        (?:(?P<site>{_SITE}[\w-]{{1,63}}\.[a-z]{{2,12}}/(?:[\w.-]{{1,40}}/){{0,4}}?(?:\w{{1,20}}\?id=)?)
           |doi(?::\ ?|\ ))?(?P<doi>{_DOI})
      | (?:{_SITE}arxiv\.org/(?:abs|pdf|html)/|arxiv(?::\ ?|\ ))(?P<arxiv>{_ARXIV_ID})(?:v\d{{1,3}})?(?:\.pdf)?(?!\w)/?
      | (?:{_SITE}ncbi\.nlm\.nih\.gov/(?:pubmed/)?|(?:pmid|pubmed)(?::\ ?|\ )?)(?P<pmid>[1-9]\d{{0,8}})(?!\w)/?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_HINT = re.compile(r"10\.\d{4}|arxiv|pmid|pubmed", re.IGNORECASE)
_BARE_ARXIV = re.compile(rf"({_ARXIV_ID})(?:v\d{{1,3}})?", re.IGNORECASE)
_ARXIV_DOI = re.compile(rf"10\.48550/arxiv\.({_ARXIV_ID})", re.IGNORECASE)
_PAGE_OF_A_WORK = re.compile(r"(?:/(?:full|abstract|e?pdf|html|meta)|\.pdf)?/?$", re.IGNORECASE)
_BIORXIV_VERSION = re.compile(r"(?<=\d)v\d+(?:\.[a-z+-]+)*$")

Scheme = Literal["doi", "arxiv", "pmid"]


class Identifier(NamedTuple):
    scheme: Scheme
    value: str  # a DOI is in lower case, and an arXiv id has no version

    def __str__(self) -> str:
        return {"doi": "", "arxiv": "arXiv:", "pmid": "PMID:"}[self.scheme] + self.value


class Written(NamedTuple):
    """An identifier in a text. The range takes in its link or its label, such as "doi:"."""

    identifier: Identifier
    start: int
    end: int


def find_identifiers(text: str) -> Iterator[Written]:
    """In plain text, LaTeX or Markdown. A bare number is not taken for an arXiv or PubMed id."""
    for found in _IDENTIFIER.finditer(text) if _HINT.search(text) else ():
        if found["arxiv"]:
            yield Written(_arxiv(found["arxiv"]), *found.span())
        elif found["pmid"]:
            yield Written(Identifier("pmid", found["pmid"]), *found.span())
        else:
            written = _without_punctuation(found["doi"])
            if identifier := _doi(written, found["site"] or ""):
                yield Written(identifier, found.start(), found.start("doi") + len(written))


def parse_identifier(text: str, bare_pmid: bool = False) -> Identifier | None:
    """The identifier that is the whole of `text`: a command's argument, a citation key or a field."""
    text = text.strip().removeprefix("<").removesuffix(">")
    if bare := _BARE_ARXIV.fullmatch(text):
        return _arxiv(bare[1])
    if bare_pmid and re.fullmatch(r"[1-9][0-9]{0,8}", text):
        return Identifier("pmid", text)
    found = next(find_identifiers(text), None)
    if found is None or found.start or not re.fullmatch(r"[.,;]?|[?#]\S*", text[found.end :]):
        return None
    return found.identifier


def identifiers_in(text: str) -> dict[Scheme, str]:
    """The first of each scheme."""
    return dict(reversed([found.identifier for found in find_identifiers(text)]))


def _arxiv(written: str) -> Identifier:
    return Identifier("arxiv", re.sub(r"\.[a-z]{2}/", "/", written.lower()))  # math.GT/0309136 is math/0309136


def _doi(written: str, site: str) -> Identifier | None:
    doi = re.sub(r"\\(?=[_%#&])", "", written).lower()
    if site:
        doi = re.split(r"[?&]|#(?!$)", doi)[0]
    if site and not site.lower().endswith("doi.org/"):  # a publisher's page
        doi = _PAGE_OF_A_WORK.sub("", _BIORXIV_VERSION.sub("", doi) if "rxiv.org" in site.lower() else doi)
    doi = unquote(doi)
    if from_arxiv := _ARXIV_DOI.match(doi):
        return _arxiv(from_arxiv[1])
    return Identifier("doi", doi) if doi.partition("/")[2] and doi.isprintable() else None


def _without_punctuation(doi: str) -> str:
    """Without what belongs to the sentence: its stops, and a bracket that opened before the DOI."""
    depth = 0
    for index, character in enumerate(doi):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if depth < 0:
            doi = doi[:index]
            break
    return doi.rstrip(".;:!?'*~(")
