"""What a model may know of a manuscript, beyond the file that it judges."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from citelsp.predict.library import Library
from citelsp.prose.sentence import Sentence

# Sentences. Each costs time at every keystroke, and what lies further off says little.
_MOST_BEFORE, _MOST_AFTER = 1500, 500


class Background(NamedTuple):
    before: Sequence[Sentence] = ()  # of the files that come earlier
    after: Sequence[Sentence] = ()
    library: Library | None = None
    far_keys: frozenset[str] = frozenset()  # cited further off than `before` and `after` reach


NO_BACKGROUND = Background()


def background_among(files: Sequence[Sequence[Sentence]], number: int, library: Library | None) -> Background:
    """For the file of this number, among a manuscript's in reading order."""
    before, after = list(chain(*files[:number])), list(chain(*files[number + 1 :]))
    far = keys_in(before[:-_MOST_BEFORE] + after[_MOST_AFTER:])
    return Background(before[-_MOST_BEFORE:], after[:_MOST_AFTER], library, far)


def keys_in(sentences: Sequence[Sentence]) -> frozenset[str]:
    return frozenset([key for one in sentences for citation in one.wording.citations for key in citation.keys])
