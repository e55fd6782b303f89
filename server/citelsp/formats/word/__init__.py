"""Word's .docx. It is read, and copied with comments, but never changed."""

from collections.abc import Iterable, Sequence

from citelsp.errors import CitelspError
from citelsp.formats.format import Format, Surroundings
from citelsp.formats.style import Style
from citelsp.formats.word.reader import read_blocks
from citelsp.formats.word.style import FIELD, WordStyle
from citelsp.formats.word.text import Paragraph, Piece, WordText
from citelsp.prose.assembly import Blocks
from citelsp.prose.definitions import Definitions
from citelsp.prose.document import Outline
from citelsp.prose.sentence import Span


class Word(Format):
    name = "word"
    style = WordStyle
    suffixes = (".docx",)
    packed_limit = 500 << 20
    editable = False

    def unpack(self, content: bytes) -> WordText:
        from citelsp.formats.word.package import opened  # lxml and zipfile are slow to import
        from citelsp.formats.word.walk import Walk

        with opened(content) as package:
            return Walk(package).text()

    def commented(self, content: bytes, as_read: str, comments: Iterable[tuple[Span, str]]) -> bytes:
        from citelsp.formats.word.comments import with_comments

        return with_comments(content, as_read, comments)

    def is_untouched_copy(self, content: bytes) -> bool:
        from citelsp.formats.word.package import is_untouched_copy

        return is_untouched_copy(content)

    def blocks(self, source: str, definitions: Definitions, prose: bool) -> Blocks:
        if not isinstance(source, WordText):
            source = WordText(source)
            source.paragraphs = [Paragraph(line, [Piece("text", 0, len(line))]) for line in source.split("\n")]
            source.works = []
        return read_blocks(source, prose)

    def usual_style(self, outlines: Sequence[Outline], project: Surroundings) -> Style:
        return WordStyle(FIELD, " ")

    def switch_off(self, source: str) -> tuple[int, str]:
        raise CitelspError("A Word file is never changed. Add a comment that says 'citelsp: ignore-file'.")


WORD = Word()
