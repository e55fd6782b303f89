"""The items of a `thebibliography` environment, which are free text in any journal's style."""

import re
from pathlib import Path

from citelsp.identifiers import identifiers_in
from citelsp.reference import Reference

_YEAR = re.compile(r"(?<![\d.:–-])(?:1[6-9]|20)\d\d(?![\d–-]|\.\d)")
_QUOTED = re.compile(r"[“\"]([^“”\"]{8,})[”\"]")
_DATE_AFTER_NAMES = re.compile(r"[ ,(]+(?:1[6-9]|20)\d\d[a-z]?\)?[.,:]? ")
# A full stop after an initial does not end the names.
_FULL_STOP = re.compile(r"(?<=[^\W\d_]{2})[.?!] |(?<=[\d)])\. |: ")
_TITLE_END = re.compile(r"(?<![ .][A-Z])(?<!\bvs)(?:\.|(?<=[?!])) |, (?:in|In|arXiv|vol)\b")
_NAME_BREAK = re.compile(r",|;|&|\band\b")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ][.-]*){1,3}|Jr\.?")
_PARTICLES = frozenset({"van", "von", "der", "den", "de", "del", "di", "da", "la", "le", "du", "et", "al", "al."})


def from_item(key: str, text: str, path: Path | None = None) -> Reference:
    """Tell the authors from the title as well as the text allows. No word is lost: the rest is the venue."""
    text = " ".join(text.split())[:2000]
    names, rest = _split_names(text)
    if quoted := _QUOTED.match(rest):
        title, venue = quoted[1], rest[quoted.end() :]
    elif end := _TITLE_END.search(rest):
        title, venue = rest[: end.start()], rest[end.start() :]
    else:
        title, venue = rest, ""
    if not names and " " not in title:  # the names were not told apart, and this is one of their initials
        title, venue = text, ""
    years = _YEAR.findall(names) or _YEAR.findall(text)[-1:]
    identifiers = identifiers_in(text)
    return Reference(
        key=key,
        title=title.strip(" .,") or text,
        authors=_families(names),
        year=years[0] if years else "",
        venue=venue.strip(" .,"),
        path=path,
        doi=identifiers.get("doi", ""),
        arxiv=identifiers.get("arxiv", ""),
        pmid=identifiers.get("pmid", ""),
    )


def _split_names(text: str) -> tuple[str, str]:
    """The names end at a date, a quotation mark or a full stop, or else before the first words that are no name."""
    ends = [found.end() for pattern in (_DATE_AFTER_NAMES, _FULL_STOP) if (found := pattern.search(text))]
    if quoted := _QUOTED.search(text):
        ends.append(quoted.start())
    end = min(ends, default=len(text))
    last_break = 0
    for word in re.finditer(r"\S+", text[:end]):
        bare = word[0].strip(",.;:")
        if bare.islower() and bare[0].isalpha() and bare not in _PARTICLES and bare != "and":
            return text[:last_break], text[last_break:].strip()
        if word[0].endswith((",", ".", ":")):
            last_break = word.end()
    if date := _DATE_AFTER_NAMES.match(text, max(end - 1, 0)):
        end = date.end()
    return (text[:end], text[end:]) if end < len(text) else ("", text)


def _families(names: str) -> tuple[str, ...]:
    families = []
    names, more = re.subn(r"\bet al\b.*", "", names)
    for name in _NAME_BREAK.split(re.sub(r"\(?\d{4}[a-z]?\)?", "", names)):
        words = [word.strip(".:") for word in name.split() if not _INITIALS.fullmatch(word.rstrip(":"))]
        if words := [word for word in words if word]:
            start = next((index for index, word in enumerate(words) if word in _PARTICLES), len(words) - 1)
            families.append(" ".join(words[start:]))
    return (*families, "others") if more and families else tuple(families)
