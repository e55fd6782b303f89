"""A Word file's copy with comments. The original is only ever read."""

from collections.abc import Iterable
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.formats.word import WORD
from citelsp.project.files import naming
from citelsp.project.saving import write_atomically
from citelsp.prose.sentence import Span
from citelsp.review.draft import Draft


def is_word_file(draft: Draft) -> bool:
    """One on disk: not in a zip file, and not piped."""
    files = draft.manuscript.files
    return draft.format is WORD and not files.store.top and draft.path not in files.buffers


def is_word_copy(path: Path, original: Draft) -> bool:
    """It is as `write_copy` left it, so nothing is lost if it is written again."""
    return path.is_file() and not path.samefile(original.path) and WORD.is_untouched_copy(path.read_bytes())


def write_copy(draft: Draft, comments: Iterable[tuple[Span, str]], output: Path) -> None:
    with naming(draft.path):
        content = WORD.commented(draft.path.read_bytes(), draft.source, comments)
    try:
        write_atomically(output, content)
    except OSError as error:
        raise CitelspError(f"{output}: cannot be written: {error.strerror}; is it open in Word?") from None
