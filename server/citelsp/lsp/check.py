"""Checking one file on the model's thread, in steps short enough for a keystroke to get in between them."""

import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.lsp.connection import Json
from citelsp.lsp.session import Document
from citelsp.lsp.text import Encoding, Text
from citelsp.lsp.translation import diagnostics_of, not_checked
from citelsp.predict.predictor import Predictor
from citelsp.project.workspace import Workspace
from citelsp.prose.sentence import Sentence
from citelsp.review.draft import Draft, prepare
from citelsp.review.finding import Finding
from citelsp.review.judging import judge

_STEP_SECONDS = 0.1
_LEAST_CHARACTERS, _CHARACTERS_PER_TOKEN = 1000, 4
_TYPED_SENTENCES = 3  # keys and values are kept for these, so they must be few
_SECONDS_BETWEEN_PARTS = 1.0
_STEPS_WORTH_A_PART = 4  # findings that are nearly complete are not sent in parts


@dataclass(frozen=True, eq=False)
class Result:
    path: Path
    document: Document | None  # None for a file that is not open
    diagnostics: list[Json]
    findings: tuple[Finding, ...] = ()
    complete: bool = True


class Pace:
    """How much text this machine reads in one step."""

    characters = _LEAST_CHARACTERS

    def learn(self, tokens: int, seconds: float) -> None:
        if tokens:  # else it came from the cache, which says nothing of the next batch
            fitting = int(tokens * _CHARACTERS_PER_TOKEN * _STEP_SECONDS / max(seconds, 1e-4))
            self.characters = min(max(fitting, _LEAST_CHARACTERS), 2 * self.characters)


class Check:
    def __init__(self, workspace: Workspace, path: Path, document: Document | None, encoding: Encoding) -> None:
        self._workspace, self._path, self._document = workspace, path, document
        self._encoding: Encoding = encoding
        self._draft: Draft | None = None
        self._edited: deque[Sentence] = deque()  # what is unread of the edited paragraph
        self._unread: deque[Sentence] = deque()  # and of the rest
        self._last_part = 0.0

    def step(self, predictor: Predictor | None, pace: Pace) -> Result | None:
        """Read some more, and give the findings when there are all of them or it is time for a part."""
        is_first = self._draft is None
        try:
            draft = self._draft = self._draft or prepare(self._workspace, self._path)
        except CitelspError as error:
            return Result(self._path, self._document, [not_checked(Text("", self._encoding), 0, str(error))])
        if predictor is None:
            return self._result(draft, [], complete=True)
        if is_first:
            self._plan(draft, predictor)
        is_awaited = bool(self._edited)
        if is_awaited and is_first:
            typed = [self._edited.popleft().text for _ in range(min(len(self._edited), _TYPED_SENTENCES))]
            predictor.read(typed, typing=True)
        elif self._edited or self._unread:
            _read_batch(self._edited or self._unread, predictor, pace)
        if self._edited:
            return None
        if not self._unread:
            return self._result(draft, judge(draft, predictor), complete=True)
        return self._part(draft, predictor, pace, is_awaited)

    def _plan(self, draft: Draft, predictor: Predictor) -> None:
        indexes = draft.wanted + draft.dismissed  # a dismissed sentence is still its neighbours' context
        texts = draft.texts(indexes)
        if not (unread := set(predictor.unread(texts))):
            return
        sentences = [draft.sentences[index] for index, text in zip(indexes, texts, strict=True) if text in unread]
        edited_at = self._document.edited_at if self._document else None
        if edited_at is None:
            self._unread.extend(sentences)
            return
        sentences.sort(key=lambda sentence: max(sentence.start - edited_at, edited_at - sentence.end))
        for sentence in sentences:
            (self._edited if sentence.paragraph == sentences[0].paragraph else self._unread).append(sentence)

    def _part(self, draft: Draft, predictor: Predictor, pace: Pace, is_awaited: bool) -> Result | None:
        """The findings of the paragraphs that have been read whole."""
        nearly_done = sum(len(sentence.text) for sentence in self._unread) < _STEPS_WORTH_A_PART * pace.characters
        if nearly_done or time.monotonic() < self._last_part + _SECONDS_BETWEEN_PARTS:
            return None
        waiting = {sentence.paragraph for sentence in self._unread}
        ready = [index for index in draft.wanted if draft.sentences[index].paragraph not in waiting]
        findings = judge(draft, predictor, ready)
        if not findings and not is_awaited:
            return None
        self._last_part = time.monotonic()
        return self._result(draft, findings, complete=False)

    def _result(self, draft: Draft, findings: list[Finding], complete: bool) -> Result:
        document = self._document
        text = document.text if document else Text(draft.source, self._encoding)
        diagnostics = diagnostics_of(draft, findings, text, document.uri if document else self._path.as_uri())
        return Result(self._path, document, diagnostics, tuple(findings), complete)


def _read_batch(unread: deque[Sentence], predictor: Predictor, pace: Pace) -> None:
    batch, room = [], pace.characters
    while unread and room > 0:
        batch.append(unread.popleft().text)
        room -= len(batch[-1])
    tokens, start = predictor.tokens_computed, time.monotonic()
    predictor.read(batch)
    pace.learn(predictor.tokens_computed - tokens, time.monotonic() - start)
