"""Where a manuscript mentions each name and where it cites it, and what follows for the places of a sentence."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, cast

from citelsp.predict.names_and_claims import what_needs_support
from citelsp.project.latest import Latest
from citelsp.prose.names import Name, cited_names, name_before, names_in
from citelsp.prose.sentence import Sentence
from citelsp.review.draft import Draft
from citelsp.review.suggestions import named

if TYPE_CHECKING:
    from citelsp.suggest.named import Named

# How often the authors of the development papers cite such a name: `python -m training.ranking.gate` counts it.
LISTED_WITH_ENTRY, LISTED, WITH_ENTRY = 0.95, 0.9, 0.7


class Further(NamedTuple):
    name: Name
    confidence: float


class Mention(NamedTuple):
    number: int  # of the sentence in its file
    sentence: Sentence
    name: Name


class FileNames:
    """By spelling, in source order. An abstract is no first mention."""

    def __init__(self, sentences: Sequence[Sentence], plain: frozenset[str]) -> None:
        self._sentences, self._plain = sentences, plain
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
    def mentions(self) -> dict[str, list[Mention]]:
        mentions: dict[str, list[Mention]] = {}
        for index, sentence in enumerate(self._sentences):
            for name in () if sentence.skipped else names_in(sentence.wording.mapped.text, self._plain):
                mentions.setdefault(name.spelling, []).append(Mention(index, sentence, name))
        return mentions


_FILES: Latest[FileNames] = Latest()


Where = tuple[int, ...]  # these sort in reading order, also where a file includes another in its midst


class Names:
    """As seen from one of the files. Each is given with its position in the whole."""

    def __init__(
        self, files: Mapping[Hashable, tuple[Where, Sequence[Sentence]]], here: Hashable, entries: "Named"
    ) -> None:
        self._entries, self._plain, self._files, self._here = entries.keys, entries.plain, files, files[here][0]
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
        text = sentence.wording.mapped.text
        name = name_before(text, word, self._plain)
        if name is None or word < text.count(" ") or name.spelling in self._entries:
            return name
        is_listed = any(other.series == name.series for other in names_in(text, self._plain) if other != name)
        return name if is_listed or what_needs_support(text, word) == "name" else None

    def is_cited_by(self, sentence: Sentence, name: Name) -> bool:
        """In this sentence or before it."""
        citing = ((at, file.citations[name.spelling]) for at, file in self._all if name.spelling in file.citations)
        return any((*at, found[0][0].start) <= self.where(sentence) for at, found in citing)

    def later_keys(self, sentence: Sentence, name: Name) -> tuple[str, ...]:
        """Where the name is cited only at later mentions, the keys that all of those have."""
        later = [found for _, file in self._all for found in file.citations.get(name.spelling, ())]
        if not later or self.is_cited_by(sentence, name):
            return ()
        lists = [keys for citing, there, keys in later if keys and self.subject(citing, there.place)]
        return tuple(key for key in lists[0] if all(key in keys for keys in lists)) if lists else ()

    def further(self, sentence: Sentence, places: Sequence[int] = ()) -> list[Further]:
        """The names that want a citation of their own, beside the sentence's citations and these places."""
        text = sentence.wording.mapped.text
        if len(names_in(text, self._plain)) < 2:
            return []
        anchors = {name: name.spelling in self._entries for word in places if (name := self.subject(sentence, word))}
        for name, keys in cited_names(sentence.wording, self._plain) if sentence.wording.citations else ():
            if keys is not None:
                anchors[name] = not set(keys).isdisjoint(self._entries.get(name.spelling, ()))
        found = dict(self._further(sentence, anchors))
        return [Further(name, confidence) for name, confidence in found.items()]

    def _further(self, sentence: Sentence, anchors: Mapping[Name, bool]) -> Iterator[tuple[Name, float]]:
        """`anchors` have a citation or a place, and say whether that is for the entry which goes by their name."""
        names = _distinct(sentence.wording.mapped.text, self._plain)
        with_entry = [name for name in names if name.spelling in self._entries]
        taken = {anchor.spelling for anchor in anchors}
        for name in names if anchors else with_entry:
            listed = [anchor for anchor in anchors if anchor.series == name.series]
            keys = self._entries.get(name.spelling, ())
            if name.spelling in taken or not (listed or keys) or self.is_cited_by(sentence, name):
                continue
            uses = [(*at, file.first_cited[key]) for at, file in self._all for key in keys if key in file.first_cited]
            if uses and min(uses) <= self.where(sentence):
                continue
            is_unused = keys and not uses
            if listed and keys:
                yield name, LISTED_WITH_ENTRY if is_unused else LISTED
            elif not self._is_first_mention(sentence, name):
                continue
            elif any(anchor.first < name.first or anchors[anchor] for anchor in listed):
                yield name, LISTED  # whereas a citation after a list's last item often answers for all of them
            elif is_unused and (anchors or any(other.series == name.series for other in with_entry if other != name)):
                yield name, WITH_ENTRY

    def _is_first_mention(self, sentence: Sentence, name: Name) -> bool:
        here = self.where(sentence)
        firsts = ((at, file.mentions.get(name.spelling)) for at, file in self._all if at < here)
        return not any(found and (*at, found[0].sentence.start) < here for at, found in firsts)


@lru_cache(maxsize=4096)
def _distinct(text: str, plain: frozenset[str]) -> tuple[Name, ...]:
    """Each spelling's first."""
    firsts = {name.spelling: name for name in reversed(names_in(text, plain))}
    return tuple(reversed(firsts.values()))


def names_of(draft: Draft) -> Names:
    if Names not in draft.memo:
        manuscript = draft.manuscript
        own = {path: manuscript.sentences(path) for path in manuscript.paths} | {draft.path: draft.sentences}
        draft.memo[Names] = Names(
            {path: (manuscript.position(path), own[path]) for path in own}, draft.path, named(draft)
        )
    return cast(Names, draft.memo[Names])
