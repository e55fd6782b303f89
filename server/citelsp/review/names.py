"""Where a manuscript mentions each name and where it cites it, and what follows for the places of a sentence."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple, cast

from citelsp.predict.names_and_claims import what_needs_support
from citelsp.project.latest import Latest
from citelsp.prose.names import Name, cited_names, name_before, names_in
from citelsp.prose.sentence import TYPED, Sentence, Wording
from citelsp.review.draft import Draft
from citelsp.review.suggestions import named

if TYPE_CHECKING:
    from citelsp.suggest.named import Named

# How often the authors of the development papers cite such a name: `python -m training.ranking.gate` counts it.
LISTED_WITH_ENTRY, LISTED, WITH_ENTRY = 0.95, 0.9, 0.7


class Further(NamedTuple):
    name: Name
    confidence: float


class _Open(NamedTuple):
    """What a sentence alone says of a name that has neither a citation nor a place."""

    name: Name
    keys: Sequence[str]  # of the entries that go by it
    is_listed: bool  # with a name that has one
    is_next: bool  # and that one is not for the whole list, as a citation after the last item often is


class Mention(NamedTuple):
    number: int  # of the sentence in its file
    sentence: Sentence
    name: Name


class FileNames:
    """By spelling, in source order. An abstract is no first mention."""

    def __init__(self, sentences: Sequence[Sentence], plain: frozenset[str]) -> None:
        self.sentences, self._plain = sentences, plain
        self.citing = [one for one in sentences if one.wording.citations and not one.skipped]
        self.citations: dict[str, list[tuple[Sentence, Name, tuple[str, ...] | None]]] = {}
        for sentence in self.citing:
            for name, keys in cited_names(sentence.wording, plain):
                self.citations.setdefault(name.spelling, []).append((sentence, name, keys))

    @cached_property
    def first_cited(self) -> dict[str, int]:
        """For each key, where the first sentence that cites it starts."""
        citing = reversed(self.citing)
        return {key: one.start for one in citing for citation in one.wording.citations for key in citation.keys}

    @cached_property
    def naming(self) -> dict[str, list[int]]:
        """The numbers of the sentences that mention each name."""
        numbers, plain = defaultdict(list), self._plain
        for number, (wording, _, _, _, _, skipped) in enumerate(self.sentences):
            for name in () if skipped else names_in(wording.mapped.text, plain):
                numbers[name.spelling].append(number)
        return dict(numbers)

    def mentions(self, spelling: str) -> Iterator[Mention]:
        for number in dict.fromkeys(self.naming.get(spelling, ())):
            names = names_in(self.sentences[number].text, self._plain)
            yield Mention(number, self.sentences[number], next(one for one in names if one.spelling == spelling))


_FILES: Latest[FileNames] = Latest()


Where = tuple[int, ...]  # these sort in reading order, also where a file includes another in its midst


class Names:
    """As seen from one of the files. Each is given with its position in the whole."""

    def __init__(
        self, files: Mapping[Hashable, tuple[Where, Sequence[Sentence]]], here: Hashable, entries: "Named"
    ) -> None:
        self._plain, self._files, self._here = entries.plain, files, files[here][0]
        self._subject, self._open = _cached_readers(entries)
        self.own = self.of(here)

    def of(self, path: Hashable) -> FileNames:
        inputs = self._files[path][1], self._plain
        return _FILES.get(path, inputs, lambda: FileNames(*inputs))

    def where(self, sentence: Sentence) -> Where:
        return *self._here, sentence.start

    @cached_property
    def _all(self) -> list[tuple[Where, FileNames]]:
        return [(position, self.of(path)) for path, (position, _) in self._files.items()]

    def subject(self, sentence: Sentence, word: int) -> Name | None:
        """The name that a citation after this word is for. At the end of a claim, it is for the claim."""
        return self._subject(sentence.wording.mapped.text, word)

    def is_cited_by(self, sentence: Sentence, name: Name) -> bool:
        """In this sentence or before it."""
        for at, file in self._all:
            if (found := file.citations.get(name.spelling)) and (*at, found[0][0].start) <= self.where(sentence):
                return True
        return False

    def later_keys(self, sentence: Sentence, name: Name) -> tuple[str, ...]:
        """Where the name is cited only at later mentions, the keys that all of those have."""
        if self.is_cited_by(sentence, name):
            return ()
        later = [found for _, file in self._all for found in file.citations.get(name.spelling, ())]
        lists = [keys for citing, there, keys in later if keys and self.subject(citing, there.place)]
        return tuple(key for key in lists[0] if all(key in keys for keys in lists)) if lists else ()

    def further(self, sentence: Sentence, places: tuple[int, ...] = ()) -> list[Further]:
        """The names that want a citation of their own, beside the sentence's citations and these places."""
        found = []
        for name, keys, is_listed, is_next in self._open(sentence.wording, places):
            if self.is_cited_by(sentence, name):
                continue
            uses = [(*at, file.first_cited[key]) for key in keys for at, file in self._all if key in file.first_cited]
            if uses and min(uses) <= self.where(sentence):
                continue
            if is_listed and keys:
                found.append(Further(name, LISTED if uses else LISTED_WITH_ENTRY))
            elif not uses and self._is_first_mention(sentence, name):
                found.append(Further(name, LISTED if is_next else WITH_ENTRY))
        return found

    def _is_first_mention(self, sentence: Sentence, name: Name) -> bool:
        here = self.where(sentence)
        firsts = ((at, file, file.naming.get(name.spelling)) for at, file in self._all if at < here)
        return not any(found and (*at, file.sentences[found[0]].start) < here for at, file, found in firsts)


@lru_cache(maxsize=2)
def _cached_readers(
    entries: "Named",
) -> tuple[Callable[[str, int], Name | None], Callable[[Wording, tuple[int, ...]], list[_Open]]]:
    """An edit asks about every sentence again. The answers go when the bibliography does."""
    cached = lru_cache(maxsize=1 << 13)
    return cached(partial(_subject, entries)), cached(partial(_open_names, entries))


def _subject(entries: "Named", text: str, word: int) -> Name | None:
    name = name_before(text, word, entries.plain)
    if name is None or word < text.count(" ") or name.spelling in entries.keys:
        return name
    is_listed = any(other.series == name.series for other in names_in(text, entries.plain) if other != name)
    return name if is_listed or what_needs_support(text, word) == "name" else None


def _open_names(entries: "Named", wording: Wording, places: tuple[int, ...]) -> list[_Open]:
    text, known = wording.mapped.text, entries.keys
    # The names with a citation or a place, and whether that is for the entry which goes by the name.
    anchors = {name: name.spelling in known for word in places if (name := _subject(entries, text, word))}
    for name, cited in cited_names(wording, entries.plain):
        if cited is not None:
            anchors[name] = not set(cited).isdisjoint(known.get(name.spelling, ()))
    names, taken, found = names_in(text, entries.plain), {anchor.spelling for anchor in anchors}, []
    is_typed = any(one.command == TYPED for one in wording.citations)  # it has no key, so it may be any entry's
    for name in names:
        listed = [anchor for anchor in anchors if anchor.series == name.series]
        is_next = any(anchor.first < name.first or anchors[anchor] for anchor in listed)
        has_company = anchors or sum(one.series == name.series and one.spelling in known for one in names) > 1
        if name.spelling not in taken and (is_next or (name.spelling in known and has_company and not is_typed)):
            found.append(_Open(name, known.get(name.spelling, ()), bool(listed), is_next))
        taken.add(name.spelling)
    return found


def names_of(draft: Draft) -> Names:
    if Names not in draft.memo:
        manuscript = draft.manuscript
        own = {path: manuscript.sentences(path) for path in manuscript.paths} | {draft.path: draft.sentences}
        draft.memo[Names] = Names(
            {path: (manuscript.position(path), own[path]) for path in own}, draft.path, named(draft)
        )
    return cast(Names, draft.memo[Names])
