"""What a rule looks at: one file of a snapshot, with its sentences and the project's facts."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.formats.format import Format
from citelsp.formats.style import Style
from citelsp.predict.results import Prediction
from citelsp.project.bibliography.reading import bibliography, libraries
from citelsp.project.dismissals import dismissed, sentence_id
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.project.manuscript import Manuscript
from citelsp.project.notice import Notice
from citelsp.project.settings import Settings
from citelsp.project.workspace import Workspace
from citelsp.prose.document import Document
from citelsp.prose.lines import LineIndex
from citelsp.prose.sentence import Sentence
from citelsp.prose.skipping import NOT_ENGLISH

_line_index = lru_cache(maxsize=8)(LineIndex)


class Flag(NamedTuple):
    """A sentence in which the model wants a citation."""

    sentence: Sentence
    prediction: Prediction


@dataclass(eq=False)
class Draft:
    path: Path
    source: str
    format: Format
    manuscript: Manuscript
    document: Document
    flags: tuple[Flag, ...] = ()  # none until it has been judged
    # False in an editor while a large bibliography is being indexed. Nothing may read it then; a check follows.
    bibliography_ready: bool = True
    memo: dict[object, object] = field(default_factory=dict)  # for what is worked out from this text, by whoever asks

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.document.sentences

    @property
    def settings(self) -> Settings:
        return self.manuscript.project.settings

    @property
    def style(self) -> Style:
        return self.manuscript.style(self.format)

    @property
    def dismissed_ids(self) -> frozenset[str]:
        return self._dismissals[0]

    @cached_property
    def dismissed(self) -> tuple[int, ...]:
        """The indexes of sentences that would be judged, had the author not said no."""
        ids = self.dismissed_ids
        return tuple(index for index in self._checked if sentence_id(self.sentences[index].text) in ids) if ids else ()

    @cached_property
    def wanted(self) -> tuple[int, ...]:
        """The indexes of the sentences to judge."""
        spared = set(self.dismissed)
        return tuple(index for index in self._checked if index not in spared) if spared else self._checked

    def texts(self, indexes: Iterable[int] | None = None) -> list[str]:
        """What the model must read to judge these sentences, by default all that are wanted."""
        return [self.sentences[index].wording.mapped.text for index in (self.wanted if indexes is None else indexes)]

    def lines(self, path: Path) -> LineIndex:
        """Of this file, or of another that a diagnostic, notice or edit names."""
        return _line_index(self.manuscript.files.text_or_empty(path, BIBLIOGRAPHY_LIMIT))

    def with_flags(self, flags: Iterable[Flag]) -> "Draft":
        judged = copy(self)  # unlike `replace`, this keeps what has been worked out
        judged.flags = tuple(flags)
        return judged

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """What could not be read: in this file, then in the bibliography."""
        notices = self.manuscript.notices_in(self.path)
        notices += [Notice(self.path, *problem) for problem in self.document.warnings]
        foreign = [sentence for sentence in self.sentences if sentence.skipped == NOT_ENGLISH]
        if foreign:
            more = len({sentence.paragraph for sentence in foreign}) - 1
            subject = f"This paragraph and {more} more are" if more else "This paragraph is"
            notices.append(Notice(self.path, foreign[0].start, f"{subject} not English, and so not checked."))
        if fault := self._dismissals[1]:
            notices.append(Notice(self.path, 0, f"Dismissals are not applied. {fault}"))
        notices.sort()
        if self.bibliography_ready:
            for path, line, message in bibliography(self.manuscript).problems + libraries(self.manuscript).problems:
                if path == self.path or path not in self.manuscript.paths:
                    notices.append(Notice(path, self.lines(path).starts[:line][-1], message))
        return tuple(notices)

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


def prepare(workspace: Workspace, path: Path) -> Draft:
    """Raises CitelspError if the file cannot be read."""
    manuscript = workspace.manuscript(path)
    return Draft(path, manuscript.source(path), manuscript.format(path), manuscript, manuscript.document(path))
