"""Authors and years typed into the prose, and the entries that they may stand for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from citelsp.prose.citation_removal import AUTHOR
from citelsp.prose.sentence import Span
from citelsp.prose.surnames import AND_OTHERS, SURNAME, could_be_surname, is_date_word, spellings
from citelsp.reference import Reference
from citelsp.review.keys import Entries

LEAD_IN = r"(?i:(?:see|also|e\.? ?g|i\.? ?e|cf|but|for|an?|recent|reviews?|reviewed|examples?|instance|in|by)\b[., ]*)*"
LOCATOR = (
    r"(?:(?i:pp?|pages?|ch|chap|chapter|sec|section|fig|figure|table|eq|thm|theorem)\.? ?|§ ?)?"
    r"\d{1,4}(?:[.–-]\d{1,4})*(?: ?ff?\.)?"
)
_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?(?![\w%]|[./–-]\d)"
_YEARS = rf"{_YEAR}(?:[,;] ?(?:{_YEAR}|(?<=[a-z],)[b-e]\b|(?<=[a-z], )[b-e]\b)){{0,8}}"
_WORK = re.compile(
    rf"(?<![\w'’-])(?P<first>{SURNAME}(?: (?:(?:of|for|on|the) ){{0,2}}{SURNAME}){{0,5}})"
    rf"(?:(?P<others>{AND_OTHERS})|(?P<rest>(?:, {SURNAME}){{0,6}},? (?:and|&) {SURNAME}))?(?P<owner>['’]s?)?"
    rf"(?:,? (?P<bare>{_YEARS})| ?(?P<date>[(\[](?P<years>{_YEARS})(?:[,:] ?(?P<locator>{LOCATOR}))?[)\]]))"
)
_HAS_YEAR = re.compile(r"(?:1[6-9]|20)\d\d")
_WORD_START = re.compile(r"(?<= )(?<!and )(?<!& )\S")
_CLOSES = re.compile(r"[,;:)\]]| and | & ")
_OPENS = re.compile(rf"(?:[(\[;]|\d[a-z]?(?:,| and)) ?{LEAD_IN}$")
_SAYS = re.compile(
    r" (?:\w+ly |also |first |ha(?:s|ve) )?(?:show|found|find|argu|propos|report|demonstrat|suggest|note|observ"
    r"|introduc|describ|develop|stud|present|prove|conclud|estimat|claim|use[ds]?\b|discuss|defin|examin"
    r"|analy|review|deriv)"
)
_CREDITS = re.compile(r"(?i)\b(?:by|see|following|follows?|according to|cf\.|e\.g\.,?) $")


class Authors(NamedTuple):
    start: int  # in the sentence's text, as all offsets here
    names: tuple[str, ...]
    others: bool  # "et al." follows


class Mention(NamedTuple):
    """Names and a year, be they a citation or not."""

    readings: tuple[Authors, ...]  # "Following Smith" may be one name or a word and a name; the longest is first
    years: tuple[str, ...]
    end: int
    date: Span | None  # the "(2019)" of a narrative citation
    locator: Span | None
    brackets: Span | None  # those that it stands in
    is_owner: bool  # "Smith's (2019)"


class Work(NamedTuple):
    mention: Mention
    authors: Authors
    entries: tuple[tuple[Reference, ...], ...]  # for each of its years, those that it may be, the likeliest first
    is_certain: bool


def typed_works(text: str, entries: Entries, surroundings: str) -> Iterator[Work]:
    """`surroundings` is some of the source round the sentence, which shows how a doubtful name is used."""
    for mention in mentions(text):
        readings = (_work(mention, authors, entries) for authors in mention.readings)
        if known := next((work for work in readings if any(work.entries)), None):
            yield known
        elif _reads_as_citation(text, mention, entries, surroundings):
            yield Work(mention, mention.readings[-1], ((),) * len(mention.years), False)


@lru_cache(maxsize=8192)
def mentions(text: str) -> tuple[Mention, ...]:
    found = []
    for match in _WORK.finditer(text) if _HAS_YEAR.search(text) else ():
        brackets = _brackets_round(text, *match.span())
        if match["bare"] and not match["others"] and not (brackets and _CLOSES.match(text, match.end())):
            continue
        starts = [match.start(), *(word.start() for word in _WORD_START.finditer(text, *match.span()))]
        shorter = (one for start in starts if (one := _WORK.match(text, start)) and one.end() == match.end())
        readings = tuple(_authors(one) for one in shorter)
        if AUTHOR not in readings[-1].names:  # that stands for a citation command
            date, locator = (Span(*match.span(name)) if match[name] else None for name in ("date", "locator"))
            years = _years(match["bare"] or match["years"])
            found.append(Mention(readings, years, match.end(), date, locator, brackets, bool(match["owner"])))
    return tuple(found)


def _authors(match: re.Match[str]) -> Authors:
    rest = re.split(r",? (?:and|&) |, ", match["rest"] or "")[1:]
    return Authors(match.start(), (match["first"], *rest), bool(match["others"]))


def _years(written: str) -> tuple[str, ...]:
    years: list[str] = []
    for year in re.split("[,;] ?", written):
        years.append(year if len(year) > 1 else years[-1][:4] + year)
    return tuple(years)


def _brackets_round(text: str, start: int, end: int) -> Span | None:
    opening = re.search(r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*$", text[:start][-400:])
    closing = re.match(r"[^()\[\]]*[)\]]", text[end : end + 400])
    return Span(start - len(opening[0]), end + closing.end()) if opening and closing else None


def _work(mention: Mention, authors: Authors, entries: Entries) -> Work:
    theirs = {
        entry.key: entry for name in spellings(authors.names[0]) for entry in entries.by_first_author.get(name, ())
    }
    fitting = [entry for _, entry in sorted(theirs.items()) if _has_the_others(entry, authors)]
    found, is_certain = [], not (len(authors.names) == 1 and not authors.others and is_date_word(authors.names[0]))
    for year in mention.years:
        dated = [entry for entry in fitting if entry.year == year[:4]]
        dated = [entry for entry in dated if _has_as_many(entry, authors)] or dated
        dated.sort(key=lambda entry: not entry.key.endswith(year[2:]))
        # The letter of 2019b comes from some other list of references.
        is_certain &= len(dated) == 1 and year.isdecimal()
        # A preprint and its paper are often a year apart.
        near = (entry for entry in fitting if entry.year.isdecimal() and abs(int(entry.year) - int(year[:4])) == 1)
        found.append(tuple(dated or (entry for entry in near if _has_as_many(entry, authors))))
    return Work(mention, authors, tuple(found), is_certain)


def _has_the_others(entry: Reference, authors: Authors) -> bool:
    if len(entry.authors) < len(authors.names) + authors.others:
        return False
    return all(
        spellings(typed) & spellings(held) for typed, held in zip(authors.names[1:], entry.authors[1:], strict=False)
    )


def _has_as_many(entry: Reference, authors: Authors) -> bool:
    is_many = len(entry.authors) > 2 or "others" in entry.authors
    return is_many if authors.others else len(entry.authors) == len(authors.names)


def _reads_as_citation(text: str, mention: Mention, entries: Entries, surroundings: str) -> bool:
    """With no entry to go by: "(Obermeyer 2019)" does, but not "(ImageNet 2012)" or "the Paris Agreement (2015)"."""
    authors = mention.readings[-1]
    if authors.others:
        return True
    for name in authors.names:
        is_an_author = any(spelling in entries.by_first_author for spelling in spellings(name))
        if not could_be_surname(name) or not (is_an_author or _is_only_cited(name, surroundings)):
            return False
    start = min(one.start for one in mention.readings if spellings(one.names[0]) & spellings(authors.names[0]))
    before = text[max(0, start - 60) : start]
    if mention.date is None:
        return bool(_OPENS.search(before))
    if re.search(r"(?:\S [A-Z]\w+|\b[Tt]he) $", before):
        return False
    return len(authors.names) > 1 or bool(_SAYS.match(text, mention.end) or _CREDITS.search(before))


def _is_only_cited(name: str, source: str) -> bool:
    """A place or a product is also named without a year, and an ordinary word also written small."""
    word = re.escape(name)
    return not re.search(rf"\b(?:{word}\b(?![^\d.]{{0,60}}\d{{4}}|\W+et\W)|(?<![@{{,]){word.lower()}\b)", source)
