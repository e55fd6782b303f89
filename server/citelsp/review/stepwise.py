"""Checking one file for an editor, in steps short enough for a keystroke to get in between them."""

import time
from collections import deque

from citelsp.prose.sentence import Sentence
from citelsp.review.draft import Draft
from citelsp.review.first_mentions import by_name
from citelsp.review.judging import Predictor, judge
from citelsp.review.suggestions import is_quick_to_ask

_STEP_SECONDS = 0.1
_LEAST_CHARACTERS, _CHARACTERS_PER_TOKEN = 1000, 4
_TYPED_SENTENCES = 3  # keys and values are kept for these, so they must be few
_SECONDS_BETWEEN_PARTS = 1.0
_STEPS_WORTH_A_PART = 4  # findings that are nearly complete are not sent in parts


class Pace:
    """How much text this machine reads in one step."""

    characters = _LEAST_CHARACTERS

    def learn(self, tokens: int, seconds: float) -> None:
        if tokens:  # else it came from the cache, which says nothing of the next batch
            fitting = int(tokens * _CHARACTERS_PER_TOKEN * _STEP_SECONDS / max(seconds, 1e-4))
            self.characters = min(max(fitting, _LEAST_CHARACTERS), 2 * self.characters)


class StepwiseCheck:
    def __init__(self, draft: Draft, edited_at: int | None) -> None:
        draft.bibliography_ready = is_quick_to_ask(draft)
        self.draft, self._edited_at = draft, edited_at
        self._edited: deque[Sentence] = deque()  # what is unread of the edited paragraph
        self._unread: deque[Sentence] = deque()  # and of the rest
        self._planned = False
        self._last_part = 0.0

    @property
    def is_done(self) -> bool:
        return not self._edited and not self._unread

    def step(self, predictor: Predictor, pace: Pace) -> Draft | None:
        """Read some more, and give the judged draft when all is read or it is time for a part."""
        draft, is_first, self._planned = self.draft, not self._planned, True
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
            return by_name(judge(draft, predictor), predictor)
        return self._part(draft, predictor, pace, is_awaited)

    def _plan(self, draft: Draft, predictor: Predictor) -> None:
        indexes = draft.wanted + draft.dismissed  # a dismissed sentence is still its neighbours' context
        texts = draft.texts(indexes)
        if not (unread := set(predictor.unread(texts))):
            return
        sentences = [draft.sentences[index] for index, text in zip(indexes, texts, strict=True) if text in unread]
        edited_at = self._edited_at
        if edited_at is None:
            self._unread.extend(sentences)
            return
        sentences.sort(key=lambda sentence: max(sentence.start - edited_at, edited_at - sentence.end))
        for sentence in sentences:
            (self._edited if sentence.paragraph == sentences[0].paragraph else self._unread).append(sentence)

    def _part(self, draft: Draft, predictor: Predictor, pace: Pace, is_awaited: bool) -> Draft | None:
        """The findings of the paragraphs that have been read whole."""
        nearly_done = sum(len(sentence.text) for sentence in self._unread) < _STEPS_WORTH_A_PART * pace.characters
        if nearly_done or time.monotonic() < self._last_part + _SECONDS_BETWEEN_PARTS:
            return None
        waiting = {sentence.paragraph for sentence in self._unread}
        ready = [index for index in draft.wanted if draft.sentences[index].paragraph not in waiting]
        judged = by_name(judge(draft, predictor, ready), predictor)
        if not judged.flags and not is_awaited:
            return None
        self._last_part = time.monotonic()
        return judged


def _read_batch(unread: deque[Sentence], predictor: Predictor, pace: Pace) -> None:
    batch, room = [], pace.characters
    while unread and room > 0:
        batch.append(unread.popleft().text)
        room -= len(batch[-1])
    tokens, start = predictor.tokens_computed, time.monotonic()
    predictor.read(batch)
    pace.learn(predictor.tokens_computed - tokens, time.monotonic() - start)
