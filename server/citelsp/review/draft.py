"""The first half of a review: all that can be said of a file without the model."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.formats.format import Format
from citelsp.formats.style import Style
from citelsp.project.dismissals import dismissed, sentence_id
from citelsp.project.manuscript import Manuscript
from citelsp.project.notice import Notice
from citelsp.project.settings import Settings
from citelsp.project.workspace import Workspace
from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.placement import Placement, place_after
from citelsp.prose.sentence import Citation, Sentence, Span, Wording
from citelsp.prose.skipping import NOT_ENGLISH, SWITCHED_OFF
from citelsp.review.finding import Finding, Place


@dataclass(frozen=True, eq=False)
class Draft:
    path: Path
    source: str
    format: Format
    manuscript: Manuscript
    sentences: tuple[Sentence, ...]

    @property
    def settings(self) -> Settings:
        return self.manuscript.project.settings

    @property
    def style(self) -> Style:
        return self.manuscript.style(self.format)

    @cached_property
    def dismissed(self) -> tuple[int, ...]:
        """The indexes of sentences that would be judged, had the author not said no."""
        ids = self._dismissals[0]
        return tuple(index for index in self._checked if sentence_id(self.sentences[index].text) in ids) if ids else ()

    @cached_property
    def wanted(self) -> tuple[int, ...]:
        """The indexes of the sentences to judge."""
        spared = set(self.dismissed)
        return tuple(index for index in self._checked if index not in spared) if spared else self._checked

    def texts(self, indexes: Iterable[int] | None = None) -> list[str]:
        """What the model must read to judge these sentences, by default all that are wanted."""
        return [self.sentences[index].wording.mapped.text for index in (self.wanted if indexes is None else indexes)]

    def place(self, sentence: Sentence, word: int) -> Place:
        """Where and how a citation goes after this word."""
        found, base, style = _placement(sentence.wording, word), sentence.base, self.style
        insert_at = base + (found.after_punctuation if style.after_punctuation else found.insert_at)
        span = Span(base + found.word.start, base + found.word.end)
        return Place(word, span, insert_at, style.after(self.source[insert_at - 1]).citation())

    @cached_property
    def unfinished(self) -> tuple[Finding, ...]:
        """Empty and TODO citations: also in tables, headings and skipped parts, since all of those get printed."""
        citations = [citation for citation in self.manuscript.document(self.path).citations if citation.unfinished]
        holders = _holders(self.sentences) if citations else {}
        findings = (self._unfinished(citation, holders.get(citation.start)) for citation in citations)
        return tuple(finding for finding in findings if not self._is_switched_off(finding))

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        notices = self.manuscript.notices_in(self.path)
        notices += [Notice(self.path, *problem) for problem in self.manuscript.document(self.path).warnings]
        foreign = [sentence for sentence in self.sentences if sentence.skipped == NOT_ENGLISH]
        if foreign:
            more = len({sentence.paragraph for sentence in foreign}) - 1
            subject = f"This paragraph and {more} more are" if more else "This paragraph is"
            notices.append(Notice(self.path, foreign[0].start, f"{subject} not English, and so not checked."))
        if fault := self._dismissals[1]:
            notices.append(Notice(self.path, 0, f"Dismissals are not applied. {fault}"))
        return tuple(sorted(notices))

    @cached_property
    def _checked(self) -> tuple[int, ...]:
        also_cited = self.settings.check_cited
        return tuple(
            index
            for index, (wording, _, _, _, _, skipped) in enumerate(self.sentences)
            if skipped is None and wording.mapped.text and (also_cited or not wording.cited)
        )

    @cached_property
    def _dismissals(self) -> tuple[frozenset[str], str]:
        try:
            return dismissed(self.manuscript.project), ""
        except CitelspError as error:
            return frozenset(), str(error)

    def _is_switched_off(self, finding: Finding) -> bool:
        """A citation in a table or heading is off if the sentences on both sides of it are."""
        if finding.index >= 0:
            return finding.sentence.skipped == SWITCHED_OFF
        following = bisect_left(self.sentences, finding.place.span.start, key=lambda sentence: sentence.start)
        return {sentence.skipped for sentence in self.sentences[max(following - 1, 0) : following + 1]} == {
            SWITCHED_OFF
        }

    def _unfinished(self, citation: Citation, holder: tuple[int, int] | None) -> Finding:
        if holder:
            index, word = holder
            sentence = self.sentences[index]
        else:
            index, word = -1, 0
            sentence = lone_sentence(self.source[citation.start : citation.end])._replace(base=citation.start)
        fault = "has a reminder in place of a key" if any(citation.keys) else "has no key"
        place = Place(word, Span(citation.start, citation.end), citation.keys_span.start, "")
        return Finding(
            "citation-unfinished", self.path, sentence, index, place, 1.0, f"This citation {fault}.", (), citation
        )


def prepare(workspace: Workspace, path: Path) -> Draft:
    """Raises CitelspError if the file cannot be read."""
    manuscript = workspace.manuscript(path)
    return Draft(path, manuscript.source(path), manuscript.format(path), manuscript, manuscript.sentences(path))


@lru_cache(maxsize=4096)
def _placement(wording: Wording, word: int) -> Placement:
    return place_after(Sentence(wording), word)


def _holders(sentences: Iterable[Sentence]) -> dict[int, tuple[int, int]]:
    """For the offset of each citation, the index of its sentence and of the word that it follows."""
    return {
        sentence.base + citation.start: (index, citation.word)
        for index, sentence in enumerate(sentences)
        for citation in sentence.wording.citations
    }
