"""arXiv's API, which answers in Atom."""

import re
import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element, fromstring

from citelsp.catalogues.connection import Answer, Connection, Pace, Service
from citelsp.catalogues.work import GROUP, Work
from citelsp.identifiers import parse_identifier
from citelsp.record import arxiv_id, plain_text

ARXIV = Service("arXiv", "CITELSP_ARXIV_URL", "https://export.arxiv.org", Pace(3))

_ATOM, _OWN = "{http://www.w3.org/2005/Atom}", "{http://arxiv.org/schemas/atom}"
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_TEX_ACCENT = re.compile(r"""(\{)?\\(["'`^~])(?:\{\\?([A-Za-z])\}|\\?([A-Za-z]))(?(1)\})""")
_WITHDRAWN = re.compile(r"\b(?:paper|article|manuscript|submission|preprint) (?:has been|is|was) withdrawn", re.I)
_NOT_INDEXED = frozenset({"a", "an", "and", "for", "in", "is", "not", "andnot", "of", "on", "or", "the", "to", "with"})


def fetch(connection: Connection, ids: Sequence[str]) -> dict[str, Work]:
    """Those that exist."""
    works = _query(connection, {"id_list": ",".join(ids), "max_results": len(ids)}, statuses=(200, 400))
    return {arxiv_id(work.record): work for work in works}


def search(connection: Connection, words: str, most: int, field: str = "all") -> list[Work]:
    """The works that have all the words; in their title, if `field` is "ti"."""
    terms = [f"{field}:{word}" for word in re.findall(r"[^\W_]+", words) if word.lower() not in _NOT_INDEXED]
    return _query(connection, {"search_query": " AND ".join(terms[:20]), "max_results": most}) if terms else []


def _query(connection: Connection, query: dict[str, str | int], statuses: tuple[int, ...] = (200,)) -> list[Work]:
    def read(answer: Answer) -> list[Work]:
        feed = fromstring(answer.body)
        if feed.tag != f"{_ATOM}feed":
            raise ValueError(feed.tag)
        return list(filter(None, map(_work, feed.iterfind(f"{_ATOM}entry"))))

    return connection.get(ARXIV, "/api/query", read, query, "application/atom+xml", statuses)


def _work(entry: Element) -> Work | None:
    """An error comes as an entry too, with no paper's id."""
    identifier = parse_identifier(entry.findtext(f"{_ATOM}id", "").partition("/abs/")[2])
    if identifier is None or not entry.findtext(f"{_ATOM}title"):
        return None
    names = (_without_tex(name.text or "") for name in entry.iterfind(f"{_ATOM}author/{_ATOM}name"))
    item = {
        "type": "article",
        "title": _without_tex(entry.findtext(f"{_ATOM}title", "")),
        "author": [_person(name) for name in names if any(map(str.isalpha, name))],
        "issued": entry.findtext(f"{_ATOM}published", "")[:10],
        "publisher": "arXiv",
        "number": f"arXiv:{identifier.value}",
        "URL": f"https://arxiv.org/abs/{identifier.value}",
        "abstract": entry.findtext(f"{_ATOM}summary"),
    }
    withdrawn = bool(_WITHDRAWN.search(entry.findtext(f"{_OWN}comment", "")))
    announced = f"20{identifier.value[:2]}"  # in January, if sent on New Year's Eve
    work = Work.of(item, (entry.findtext(f"{_ATOM}updated", "")[:10], announced), withdrawn)
    return work._replace(
        years=tuple(range(work.years[0], work.years[-1] + 1)) if work.years else (),  # any version may be meant
        published_as=plain_text(entry.findtext(f"{_OWN}doi", "").split() or entry.findtext(f"{_OWN}journal_ref")),
    )


def _without_tex(text: str) -> str:
    text = _TEX_ACCENT.sub(lambda found: (found[3] or found[4]) + _ACCENTS[found[2]], text)
    return unicodedata.normalize("NFC", re.sub(r"\\([&%#_])", r"\1", text))


def _person(name: str) -> dict[str, str]:
    """arXiv does not part a name. The family name starts at a particle such as "van", else it is the last word."""
    words = name.replace(",", " ").split()
    if GROUP.search(name) or len(words) < 2:
        return {"literal": name}
    suffix = words.pop() if len(words) > 2 and words[-1].rstrip(".") in ("Jr", "Sr", "II", "III") else ""
    start = next((index for index, word in enumerate(words) if index and word.islower()), len(words) - 1)
    return {"family": " ".join(words[start:]), "given": " ".join(words[:start]), "suffix": suffix}
