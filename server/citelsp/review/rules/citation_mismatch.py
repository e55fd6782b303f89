"""A name, as in "Smith et al.", directly before the citation of a work that has no such author."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from citelsp.prose.citation_removal import AUTHOR
from citelsp.prose.sentence import TYPED, Citation, Sentence, Span, Wording
from citelsp.prose.stretch import is_replaceable, source_of
from citelsp.prose.surnames import AND_OTHERS, SURNAME, spellings
from citelsp.reference import Reference, same_family
from citelsp.review.diagnostic import Diagnostic, Edit, Fix, Rule
from citelsp.review.draft import Draft
from citelsp.review.keys import Entries, entries_of, fields_of, rekeyed
from citelsp.review.printed import printed_sentences

_MOST_FIXES = 3
_NAMED = re.compile(
    rf"(?<![\w'’-])(?P<name>{SURNAME})(?:(?P<others>{AND_OTHERS})| (?:and|&) (?P<second>(?>{SURNAME}))(?!{AND_OTHERS})"
    r"|(?= \(\d{4}[a-z]?\)))(?:['’]s)?(?:,? \(?(?P<year>\d{4})[a-z]?\)?)?"
)
_PRINTS_NO_NAMES = re.compile(r"(?i)year|num|online|citen$")
_POINTS_ELSEWHERE = re.compile(r"(?i)\b(?:see|cf|also|in|by)\b")
# Their papers are known by the first of a thousand names, which the entry leaves out.
_GROUP = re.compile(r"(?i)collaborat|consortium|\bteam\b|\bgroup\b|\bproject\b|committee|contributors|developers")


class _Named(NamedTuple):
    """Offsets are those of the sentence's text."""

    name: str
    words: Span
    year: str
    others: bool  # "et al." follows, so it is surely a person's
    second: str  # as in "Smith and Jones"
    citations: tuple[Citation, ...]


def _check(draft: Draft) -> Iterator[Diagnostic]:
    if (entries := entries_of(draft)) is None:
        return
    for sentence in [one for one in printed_sentences(draft) if one.wording.citations]:
        for named in _named_in(sentence.wording):
            if cited := _wrongly_cited(draft, sentence, named, entries):
                keys = " or ".join(entry.key for entry in cited)
                message = f"{named.name} is not an author of {keys}, whose first author is {cited[0].authors[0]}."
                yield Diagnostic(RULE, draft.path, _span(sentence, named), message, sentence)


@lru_cache(maxsize=2048)
def _named_in(wording: Wording) -> tuple[_Named, ...]:
    mapped, found = wording.mapped, []
    for match in _NAMED.finditer(mapped.text):
        following = tuple(
            citation
            for citation in wording.citations
            if citation.command != TYPED
            and (not citation.narrative or _PRINTS_NO_NAMES.search(citation.command))
            and (index := bisect_left(mapped.starts, citation.start)) >= match.end() - 1
            and mapped.text[match.end() : index] in ("", " ", " (")
        )
        if following and match["name"] != AUTHOR and len(match["name"]) > 1:  # no command, maths or initial
            rest = match["year"] or "", bool(match["others"]), match["second"] or ""
            found.append(_Named(match["name"], Span(*match.span("name")), *rest, following))
    return tuple(found)


def _wrongly_cited(draft: Draft, sentence: Sentence, named: _Named, entries: Entries) -> list[Reference]:
    keys = [key for citation in named.citations for key in citation.keys]
    cited = [entry for entry in map(entries.find, keys) if entry]
    if len(cited) < len(keys) or not (named.others or _theirs(named, entries)):
        return []  # "Adam and Dropout" are no people, unless they wrote something in the bibliography
    if any(_may_be_by(entry, name) for entry in cited for name in (named.name, named.second) if name):
        return []
    start, _, _, _, (keys_start, _), *_ = named.citations[0]
    return [] if _POINTS_ELSEWHERE.search(draft.source, sentence.base + start, sentence.base + keys_start) else cited


def _theirs(named: _Named, entries: Entries) -> list[Reference]:
    """The works that the names do fit, the likeliest first."""
    found = {entry.key: entry for name in spellings(named.name) for entry in entries.by_first_author.get(name, ())}
    fitting = list(found.values())
    if named.second:
        fitting = [one for one in fitting if one.authors[1:] and spellings(named.second) & spellings(one.authors[1])]
    return sorted(fitting, key=lambda one: (one.year != named.year, (len(one.authors) < 3) == named.others, one.key))


def _may_be_by(entry: Reference, name: str) -> bool:
    if not entry.authors or spellings(name) & spellings(entry.authors[0]) or _GROUP.search(entry.authors[0]):
        return True
    fields = fields_of(entry) if entry.kind else {"author": f"{entry.title} {entry.venue}"}
    # Lists of names are often malformed, and many people are cited by one part of a double name.
    held = " ".join([*entry.authors, *(fields.get(role, "") for role in ("author", "editor", "collaboration"))])
    parts = {spelling for word in re.findall(r"[^\W\d_]+", held[:20_000]) for spelling in spellings(word)}
    typed = {spelling for word in (name, *re.split("[–-]", name)) for spelling in spellings(word)}
    return bool(typed & parts) or any(" " in author and same_family(name, author) for author in entry.authors)


def _span(sentence: Sentence, named: _Named) -> Span:
    mapped = sentence.wording.mapped
    return Span(sentence.base + mapped.starts[named.words.start], sentence.base + named.citations[-1].end)


def _fixes(diagnostic: Diagnostic, draft: Draft) -> list[Fix]:
    sentence, entries = diagnostic.sentence, entries_of(draft)
    named = next(one for one in _named_in(sentence.wording) if _span(sentence, one) == diagnostic.span)
    cited = _wrongly_cited(draft, sentence, named, entries) if entries else []
    if len(cited) != 1 or entries is None:
        return []
    fixes = list(_other_keys(draft, sentence, named, entries))[:_MOST_FIXES]
    mapped, groups, author = sentence.wording.mapped, sentence.wording.groups, cited[0].authors[0]
    start, end = span = source_of(mapped, (), *named.words)
    if not named.second and re.fullmatch(SURNAME, author) and is_replaceable(mapped, groups, *named.words, span):
        edit = Edit(draft.path, sentence.base + start, sentence.base + end, author)
        fixes.append(Fix(f"Change the name to {author}", (edit,)))
    return fixes


def _other_keys(draft: Draft, sentence: Sentence, named: _Named, entries: Entries) -> Iterator[Fix]:
    citation = named.citations[0].moved(sentence.base)
    for entry in _theirs(named, entries):
        if citation.keys and (edit := rekeyed(draft.manuscript, draft.path, citation, citation.keys[0], entry.key)):
            yield Fix(f"Change the key to {entry.key}", (edit,))


RULE = Rule(
    code="citation-mismatch",
    title="Name and key differ",
    noun="mismatched citation",
    advice="The name before this citation is not among the authors of the work it cites. Correct the name or the key.",
    check=_check,
    fixes=_fixes,
)
