"""A citation typed by hand, or a pasted DOI, in a manuscript that otherwise cites by key."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from citelsp.prose.sentence import TYPED, Sentence, Span
from citelsp.prose.skipping import RAW_CODE
from citelsp.prose.stretch import is_replaceable, source_of
from citelsp.reference import Reference
from citelsp.review.author_year import LEAD_IN, LOCATOR, Work, mentions, typed_works
from citelsp.review.diagnostic import Diagnostic, Edit, Fix, Rule
from citelsp.review.display import index_in_text
from citelsp.review.draft import Draft
from citelsp.review.keys import Entries, entries_of, uses_keys
from citelsp.review.pasted import Pasted, pasted_identifiers
from citelsp.review.printed import printed_sentences
from citelsp.review.rewriting import annotated_for

_MOST_FIXES = 3
_SURROUNDINGS = 3000  # characters on each side
_BETWEEN_WORKS = re.compile(r"[,;]? (?:(?:and|&) )?")
_BEFORE = re.compile(LEAD_IN)
_AFTER = re.compile(rf"(?:[,:;] ?((?:{LOCATOR}|(?:for|and|among|inter) [a-z ]{{1,40}})))?")
_ONLY_MARKUP = re.compile(r"(?:[\\#][a-zA-Z]++|[^\w%])*+")
_ABSTRACT, _LIST_OF_REFERENCES = "abstract", "references"
_WITH_ADDRESSES = ("data availability", "acknowledgements", "funding", "declarations", "title page", "biography")


class _Typed(NamedTuple):
    """One narrative citation, or works that stand side by side in brackets."""

    sentence: Sentence
    words: Span  # in the sentence's text
    works: Sequence[Work]
    notes: tuple[Span, Span] | None  # what stands before and after the works, where `words` are whole brackets

    @property
    def span(self) -> Span:
        return _source(self.sentence, self.words)


def _check(draft: Draft) -> Iterator[Diagnostic]:
    if (entries := entries_of(draft)) is None:
        return
    dated = [sentence for sentence in printed_sentences(draft) if mentions(sentence.wording.mapped.text)]
    typed = [one for sentence in dated for one in _typed_in(draft, sentence, entries)]
    pasted = [link for link in _pasted(draft, entries) if not any(_is_linked(one, link) for one in typed)]
    if (typed or pasted) and uses_keys(draft):
        for one in typed:
            message = f"{one.sentence.text[slice(*one.words)]} is typed by hand, so it adds nothing to the references."
            yield Diagnostic(RULE, draft.path, one.span, message, one.sentence)
        for link in pasted:
            message = f"{link.identifier} is pasted in, so it adds nothing to the references."
            yield Diagnostic(RULE, draft.path, link.span, message, link.sentence)


def _pasted(draft: Draft, entries: Entries) -> Iterator[Pasted]:
    spared = (_LIST_OF_REFERENCES, *_WITH_ADDRESSES)
    return (one for one in pasted_identifiers(draft, entries) if one.sentence.skipped not in spared)


def _is_linked(typed: _Typed, link: Pasted) -> bool:
    return typed.sentence is link.sentence and typed.span.start < link.span.end and link.span.start < typed.span.end


def _typed_in(draft: Draft, sentence: Sentence, entries: Entries) -> Iterator[_Typed]:
    text = sentence.text
    if sentence.skipped == _LIST_OF_REFERENCES:
        return
    surroundings = draft.source[max(0, sentence.start - _SURROUNDINGS) : sentence.end + _SURROUNDINGS]
    runs: list[list[Work]] = []
    for work in typed_works(text, entries, surroundings):
        if _has_its_key(sentence, work) or text.count("“", 0, work.authors.start) > text.count(
            "”", 0, work.authors.start
        ):
            continue  # what is quoted keeps its own citations
        last = runs[-1][-1].mention if runs else None
        is_listed = (
            last and last.brackets and last.brackets == work.mention.brackets and not (last.date or work.mention.date)
        )
        if last and is_listed and _BETWEEN_WORKS.fullmatch(text, last.end, work.authors.start):
            runs[-1].append(work)
        else:
            runs.append([work])
    for run in runs:
        start, end, brackets = run[0].authors.start, run[-1].mention.end, run[0].mention.brackets
        after = brackets and not run[0].mention.date and _AFTER.fullmatch(text, end, brackets.end - 1)
        if brackets and after and _BEFORE.fullmatch(text, brackets.start + 1, start):
            lead_in = Span(brackets.start + 1, len(text[:start].rstrip()))
            yield _Typed(sentence, brackets, run, (lead_in, Span(*after.span(1))))
        else:
            yield _Typed(sentence, Span(start, end), run, None)


def _has_its_key(sentence: Sentence, work: Work) -> bool:
    """With numbered references, authors write "Smith (2019)" and then cite."""
    mention, keyed = work.mention, (one for one in sentence.citations if one.command != TYPED and not one.narrative)
    is_aside = mention.brackets is not None and mention.date is None
    end = mention.brackets.end if mention.brackets and is_aside else mention.end
    is_followed = any(0 <= index_in_text(sentence, sentence.base + one.start) - end <= 1 for one in keyed)
    if is_followed and not (is_aside and any(work.entries)):
        return True
    return any(entry.key in sentence.keys for entries in work.entries for entry in entries)


def _fixes(diagnostic: Diagnostic, draft: Draft) -> list[Fix]:
    if (entries := entries_of(draft)) is None:
        return []
    for typed in _typed_in(draft, diagnostic.sentence, entries):
        if typed.span == diagnostic.span:
            return list(_typed_fixes(draft, typed))
    return [fix for one in _pasted(draft, entries) if one.span == diagnostic.span for fix in _pasted_fixes(draft, one)]


def _typed_fixes(draft: Draft, typed: _Typed) -> Iterator[Fix]:
    known = [work for work in typed.works if all(work.entries)]
    left = [
        _text(draft, typed.sentence, Span(one.authors.start, one.mention.end))
        for one in typed.works
        if one not in known
    ]
    if not known or not _holds_only_words(draft, typed.sentence, typed.words) or (left and typed.notes is None):
        return
    # A journal may want it typed in the abstract, and a link on it would be lost.
    is_wanted = typed.sentence.skipped != _ABSTRACT and "://" not in draft.source[slice(*typed.span)]
    is_certain = is_wanted and not left and all(work.is_certain for work in known)
    for chosen in islice(_choices([entries for work in known for entries in work.entries], draft), _MOST_FIXES):
        keys = [entry.key for entry in chosen]
        edit, is_exact = _written(draft, typed, keys, left)
        yield Fix(_title(chosen), (edit,), safe=is_certain and is_exact)


def _choices(entries: Sequence[Sequence[Reference]], draft: Draft) -> Iterator[tuple[Reference, ...]]:
    """An entry for each work, and not the same one for 2019a and 2019b."""
    for chosen in islice(product(*entries), 100):
        if len({entry.key for entry in chosen}) == len(chosen) and all(draft.style.holds(one.key) for one in chosen):
            yield chosen


def _written(draft: Draft, typed: _Typed, keys: list[str], left: list[str]) -> tuple[Edit, bool]:
    """The edit, and whether the citation then says all that was typed and no more."""
    sentence, mention, span = typed.sentence, typed.works[0].mention, typed.span
    if typed.notes is not None:
        before, after = (_text(draft, sentence, note) for note in typed.notes)
        if not left and (edit := annotated_for(draft, sentence, span, keys, (before, after))):
            return edit, True
        if left and not (before or after) and (edit := annotated_for(draft, sentence, span, keys, ("", ""))):
            return edit._replace(text=f"{edit.text} ({'; '.join(left)})"), False
        span = _source(sentence, Span(typed.works[0].authors.start, typed.works[-1].mention.end))
    locator = _text(draft, sentence, mention.locator) if mention.locator else ""
    is_joined = mention.is_owner or re.match(r"[-–:/]\w", draft.source[span.end : span.end + 2])
    if not (is_joined or left) and (narrative := _narrative(draft, keys, locator)):
        return Edit(draft.path, *span, narrative), mention.date is not None or mention.brackets is None
    if mention.date:  # the names stay, and the citation takes the place of the year
        edit = annotated_for(draft, sentence, _source(sentence, mention.date), keys, ("", locator))
        if edit:
            return edit, not is_joined
    kept = "".join(f"{work}; " for work in left)
    if mention.brackets is None:
        kept = _text(
            draft, sentence, Span(typed.words.start, len(sentence.text[: mention.end].rsplit(" ", 1)[0].rstrip(",")))
        )
        return Edit(draft.path, *span, kept + draft.style.citation(keys)), False
    return Edit(draft.path, *span, kept + replace(draft.style, space="").citation(keys)), False


def _narrative(draft: Draft, keys: list[str], locator: str) -> str | None:
    """Where the usual command has no narrative form, the author may yet use one."""
    style = draft.style
    used = (style.aside_for[one.command] for one in draft.document.citations if one.command in style.aside_for)
    return style.narrative(keys, locator) or replace(style, command=next(used, style.command)).narrative(keys, locator)


def _pasted_fixes(draft: Draft, pasted: Pasted) -> Iterator[Fix]:
    sentence, words, text = pasted.sentence, pasted.words, pasted.sentence.text
    span, before = Span(pasted.span.end, pasted.span.end), ""
    if words is not None:
        opening = re.search(rf"[(\[]({LEAD_IN})$", text[: words.start])
        brackets = (
            Span(opening.start(), words.end + 1) if opening and text[words.end :].startswith((")", "]")) else None
        )
        span = pasted.span
        if opening and brackets and _holds_only_words(draft, sentence, brackets):
            span, before = _source(sentence, brackets), opening[1].strip()
    for (entry,) in islice(_choices([pasted.entries], draft), _MOST_FIXES):
        edit = annotated_for(draft, sentence, span, [entry.key], (before, ""))
        edit = edit or annotated_for(draft, sentence, pasted.span, [entry.key], ("", ""))
        if edit:
            is_certain = words is not None and len(pasted.entries) == 1 and sentence.skipped != _ABSTRACT
            yield Fix(_title([entry]), (edit,), safe=is_certain)


def _title(entries: Sequence[Reference]) -> str:
    (entry, *more), keys = entries, ", ".join(entry.key for entry in entries)
    title = entry.title if len(entry.title) <= 50 else f"{entry.title[:50].rsplit(' ', 1)[0]}…"
    return "".join(filter(str.isprintable, f"Cite {keys}" if more or not title else f"Cite {keys} ({title})"))


def _source(sentence: Sentence, words: Span) -> Span:
    start, end = source_of(sentence.wording.mapped, sentence.wording.groups, *words)
    return Span(sentence.base + start, sentence.base + end)


def _text(draft: Draft, sentence: Sentence, words: Span) -> str:
    """As it was typed, with its markup."""
    return draft.source[slice(*_source(sentence, words))] if words.start < words.end else ""


def _holds_only_words(draft: Draft, sentence: Sentence, words: Span) -> bool:
    """Replacing them loses no citation, footnote or comment, none of which shows in the sentence's text."""
    mapped, groups = sentence.wording.mapped, sentence.wording.groups
    span = source_of(mapped, groups, *words)
    if any(span.start <= one.start < span.end for one in sentence.citations if one.command != TYPED):
        return False
    if sentence.skipped == RAW_CODE or any(
        one.kind != "style" and one.start < span.start and span.end < one.end for one in groups
    ):
        return False  # within a link or the like, where no citation can stand
    starts, ends = [*mapped.starts[slice(*words)], span.end], [span.start, *mapped.ends[slice(*words)]]
    links = [group for group in groups if group.kind == "sealed"]
    unread = (
        draft.source[sentence.base + end : sentence.base + start]
        for end, start in zip(ends, starts, strict=True)
        if not any(link.start <= end and start <= link.end for link in links)
    )
    return is_replaceable(mapped, groups, *words, span) and all(map(_ONLY_MARKUP.fullmatch, unread))


RULE = Rule(
    code="citation-typed",
    title="Typed citation",
    noun="typed citation",
    advice="A citation typed by hand, or a pasted DOI, gets no entry in the list of references. Cite it by key.",
    check=_check,
    fixes=_fixes,
)
