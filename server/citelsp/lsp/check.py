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
        self._unread: deque[str] | None = None
        self._last_part = 0.0

    def prepare(self) -> Result | None:
        """A result only if the file cannot be read."""
        try:
            self._draft = self._draft or prepare(self._workspace, self._path)
        except CitelspError as error:
            exists = self._workspace.files.is_file(self._path)
            diagnostics = [not_checked(Text("", self._encoding), 0, str(error))] if exists else []
            return Result(self._path, self._document, diagnostics)
        return None

    def step(self, predictor: Predictor | None, pace: Pace) -> Result | None:
        """Read some more, and give the findings when there are all of them or it is time for a part."""
        if (refusal := self.prepare()) or self._draft is None:
            return refusal
        draft = self._draft
        if predictor is None:
            return self._result(draft, [], complete=True)
        typed: list[str] = []
        if self._unread is None:
            self._unread, typed = self._plan(draft, predictor)
        if typed:
            predictor.read(typed, typing=True)
        elif self._unread:
            _read_batch(self._unread, predictor, pace)
        if not self._unread:
            return self._result(draft, judge(draft, predictor), complete=True)
        nearly_done = sum(map(len, self._unread)) < _STEPS_WORTH_A_PART * pace.characters
        if (nearly_done and not typed) or time.monotonic() < self._last_part + _SECONDS_BETWEEN_PARTS:
            return None
        waiting = set(self._unread)
        ready = [index for index, text in zip(draft.wanted, draft.texts(), strict=True) if text not in waiting]
        findings = judge(draft, predictor, ready)
        if not findings and not typed:
            return None
        self._last_part = time.monotonic()
        return self._result(draft, findings, complete=False)

    def _plan(self, draft: Draft, predictor: Predictor) -> tuple[deque[str], list[str]]:
        """What is to be read, nearest the edit first, and apart from it what has just been typed."""
        texts = draft.texts()
        unread = dict.fromkeys(predictor.unread(texts))
        edited_at = self._document.edited_at if self._document else None
        if edited_at is None or not unread:
            return deque(unread), []
        sentences = [draft.sentences[index] for index, text in zip(draft.wanted, texts, strict=True) if text in unread]
        sentences.sort(key=lambda sentence: max(sentence.start - edited_at, edited_at - sentence.end))
        edited = [sentence.text for sentence in sentences if sentence.paragraph == sentences[0].paragraph]
        typed = list(dict.fromkeys(edited[:_TYPED_SENTENCES]))
        rest = dict.fromkeys([*edited, *(sentence.text for sentence in sentences)])
        return deque(text for text in rest if text not in typed), typed

    def _result(self, draft: Draft, findings: list[Finding], complete: bool) -> Result:
        document = self._document
        text = document.text if document else Text(draft.source, self._encoding)
        diagnostics = diagnostics_of(draft, findings, text, document.uri if document else self._path.as_uri())
        return Result(self._path, document, diagnostics, tuple(findings), complete)


def _read_batch(unread: deque[str], predictor: Predictor, pace: Pace) -> None:
    batch, room = [], pace.characters
    while unread and room > 0:
        batch.append(unread.popleft())
        room -= len(batch[-1])
    tokens, start = predictor.tokens_computed, time.monotonic()
    predictor.read(batch)
    pace.learn(predictor.tokens_computed - tokens, time.monotonic() - start)
