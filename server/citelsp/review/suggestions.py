"""Which entry to cite at a place: what quick fixes, hover, completion and `check` all show.

numpy is imported, and the index built, at the first question.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from threading import Lock
from typing import TYPE_CHECKING, cast

from cachetools import LRUCache

from citelsp.errors import CitelspError
from citelsp.project.bibliography.reading import libraries, references
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.project.latest import Latest
from citelsp.prose.names import names_in
from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import Sentence
from citelsp.reference import Reference
from citelsp.review.diagnostic import Place
from citelsp.review.draft import Draft

if TYPE_CHECKING:
    from citelsp.suggest.entries import Entries
    from citelsp.suggest.named import Named
    from citelsp.suggest.usage import Question, Usage

_SMALL_BIBLIOGRAPHY = 200_000  # characters, which take about a fifth of a second to read and index
_MOST_FIXES = 3
_MOST_LISTED = 5
_LONGEST_TEXT = 2000  # characters
_TITLE_LENGTH = 50
_NAME_LENGTH = 30
_JUST_AFTER = 80  # a citation still being typed may lie this far past the end of its sentence


@dataclass(frozen=True, slots=True)
class Suggestion:
    reference: Reference
    score: float  # the chance that the author would cite it here, from 0 to 1
    fits: bool  # likely enough to be offered as a quick fix
    reason: str  # plain text; empty far down the list
    external: bool  # it is in a library, and not yet in the project's bibliography
    sure: bool = False  # likely enough for its fix to come first

    @property
    def key(self) -> str:
        return self.reference.key

    @property
    def title(self) -> str:
        return self.reference.title

    @property
    def label(self) -> str:
        """One line of plain text, such as "He et al. 2016, Deep Residual Learning for Image Recognition"."""
        authors = [_shortened(name, _NAME_LENGTH) for name in self.reference.authors[:3]]
        who = f"{authors[0]} et al." if len(authors) > 2 or "others" in authors[1:] else " and ".join(authors)
        source = f"{who} {self.reference.year}".strip() if who else self.key
        label = f"{source}, {_shortened(self.title, _TITLE_LENGTH)}" if self.title else source
        return "".join(filter(str.isprintable, label))


_INDEXES: "Latest[Entries]" = Latest(3)
_USAGES: "Latest[Usage]" = Latest(3)
_NAMED: "Latest[Named]" = Latest(3)
_INDEXED: LRUCache[int, None] = LRUCache(64)  # hashes of the bibliographies that have been through `warm_up`
_BUILDING = Lock()  # so that a request waits for the index that is being built, and does not build another


def candidates(draft: Draft, place: Place) -> list[Suggestion]:
    """The five best, ranked once for a report and its fixes."""
    asked = candidates, place.insert_at, place.hint
    if asked not in draft.memo:
        draft.memo[asked] = suggest(draft, place.insert_at, hint=place.hint)
    return cast(list[Suggestion], draft.memo[asked])


def suggest(
    draft: Draft, offset: int, limit: int | None = _MOST_LISTED, hint: str = "", beside: tuple[str, ...] | None = None
) -> list[Suggestion]:
    """The entries for a citation at `offset`, best first. `beside` wins over the keys that it is read to hold."""
    if not (evidence := _usage(draft)):
        return []
    from citelsp.suggest.usage import Question

    usage, first = evidence
    sentence, index = _sentence_at(draft, offset)
    position, (word, held) = min(first + index, len(usage.sentences) - 1), _place_in(sentence, offset)
    return _ranked(draft, usage, Question(sentence, position, word, held if beside is None else beside, hint), limit)


def suggest_for_text(draft: Draft, text: str) -> list[Suggestion]:
    """The best for a sentence as a whole, or for any name in it. If the manuscript has it, its neighbours count."""
    if len(text) > _LONGEST_TEXT:
        raise CitelspError(f"the sentence has {len(text):,} characters, and the limit is {_LONGEST_TEXT:,}")
    # A percent sign that is typed in a terminal begins no comment.
    read = draft.format.parse(re.sub(r"(?<!\\)%", r"\\%", text), draft.manuscript.definitions).sentences
    sentence = lone_sentence(" ".join(one.text for one in read) or text)
    if not sentence.text:
        raise CitelspError("the sentence is empty")
    if not (evidence := _usage(draft)):
        return []
    from citelsp.suggest.usage import Question

    usage, best = evidence[0], dict[str, Suggestion]()
    position = next((at for at, one in enumerate(usage.sentences) if one.text == sentence.text), usage.nowhere)
    words = {sentence.text.count(" "), *(name.place for name in names_in(sentence.text, named(draft).plain))}
    found = (one for word in words for one in _ranked(draft, usage, Question(sentence, position, word), _MOST_LISTED))
    for suggestion in sorted(found, key=lambda one: -one.score):
        best.setdefault(suggestion.key, suggestion)
    return list(best.values())[:_MOST_LISTED]


def named(draft: Draft) -> "Named":
    """The names that the project's own entries go by; none while a large bibliography is being indexed."""
    return _named(references(draft.manuscript) if draft.bibliography_ready else ())


def quick_fixes(ranked: Iterable[Suggestion]) -> list[Suggestion]:
    """The suggestions worth a quick fix: three at most, one for each work, and none where nothing fits."""
    by_work: dict[object, Suggestion] = {}
    for suggestion in ranked:
        if suggestion.fits:
            by_work.setdefault((suggestion.label.lower(), suggestion.title.lower()), suggestion)
    return list(by_work.values())[:_MOST_FIXES]


def is_quick_to_ask(draft: Draft) -> bool:
    """The bibliography is small, or has been indexed."""
    texts = _bibliography_texts(draft)
    return sum(map(len, texts)) <= _SMALL_BIBLIOGRAPHY or hash(texts) in _INDEXED


def warm_up(draft: Draft) -> None:
    """Do the slow work ahead of the first question."""
    try:
        from citelsp.review.background import match_ahead

        suggest(draft, 0, limit=1)
        _named(references(draft.manuscript))
        match_ahead(draft)
    finally:  # a fault is met again, and reported, by whoever asks next
        _INDEXED[hash(_bibliography_texts(draft))] = None


def _bibliography_texts(draft: Draft) -> tuple[str, ...]:
    manuscript = draft.manuscript
    paths = (*manuscript.bibliography_paths, *manuscript.library_paths)
    return tuple(manuscript.files.text_or_empty(path, BIBLIOGRAPHY_LIMIT) for path in paths)


def index_of(own: tuple[Reference, ...], outside: tuple[Reference, ...] = ()) -> "Entries":
    """The project's entries come first. A library's are left out where the project has the key or the work."""
    from citelsp.suggest.entries import Entries, work_of
    from citelsp.suggest.weights import load_weights

    def build() -> Entries:
        taken = {name for reference in own if outside for name in (reference.key.lower(), work_of(reference))}
        new = (entry for entry in outside if entry.key.lower() not in taken and work_of(entry) not in taken)
        return Entries((*own, *new), load_weights().rarity)

    with _BUILDING:
        return _INDEXES.get(tuple(entry.path for entry in own[:1] + outside[:1]), (own, outside), build)


def _named(own: tuple[Reference, ...]) -> "Named":
    from citelsp.suggest.named import named_entries

    return _NAMED.get(tuple(entry.path for entry in own[:1]), own, lambda: named_entries(own))


def _ranked(draft: Draft, usage: "Usage", question: "Question", limit: int | None) -> list[Suggestion]:
    """Without those whose key the manuscript could not hold."""
    from citelsp.suggest.ranker import rank
    from citelsp.suggest.weights import load_weights

    own, holds = len(references(draft.manuscript)), draft.style.holds
    return [
        Suggestion(one.reference, one.chance, one.fits, one.reason, one.row >= own, one.sure)
        for one in islice((one for one in rank(load_weights(), usage, question) if holds(one.reference.key)), limit)
    ]


def _usage(draft: Draft) -> tuple["Usage", int] | None:
    """The evidence from all the manuscript's sentences, and the position among them of this file's first."""
    own, outside = references(draft.manuscript), libraries(draft.manuscript).references
    if not own and not outside:
        return None
    from citelsp.suggest.usage import Usage

    entries = index_of(own, outside)
    files = {path: draft.manuscript.sentences(path) for path in draft.manuscript.paths}
    files[draft.path] = draft.sentences or (lone_sentence(""),)
    first = sum(len(sentences) for sentences in list(files.values())[: list(files).index(draft.path)])
    return _USAGES.get(draft.manuscript.root, (entries, files), lambda: Usage(entries, list(files.values()))), first


def _sentence_at(draft: Draft, offset: int) -> tuple[Sentence, int]:
    """The sentence that a citation at `offset` speaks for, and its index. In a table or heading, the line stands in."""
    index = draft.document.sentence_at(offset, or_before=True)
    end = 0 if index is None else draft.sentences[index].end
    if index is not None and offset - end < _JUST_AFTER and "\n" not in draft.source[end:offset]:
        return draft.sentences[index], index
    line = draft.source[max(0, offset - 300) : offset].rpartition("\n")[2]
    return lone_sentence(draft.format.words_before_citation(line)), index or 0


def _place_in(sentence: Sentence, offset: int) -> tuple[int, tuple[str, ...]]:
    """The word that a citation at `offset` follows, and the keys that it has already."""
    offset -= sentence.base
    for citation in sentence.citations:
        if citation.start < offset < citation.end:
            return citation.word, citation.keys
    mapped = sentence.wording.mapped
    return mapped.text.count(" ", 0, max(0, bisect_right(mapped.starts, offset - 1) - 1)), ()


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0].rstrip(" ,:;.") + "…"
