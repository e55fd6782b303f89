"""What `prose` produces. All offsets count code points, and ends are exclusive."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from citelsp.prose.mapped_text import MappedText
from citelsp.prose.reminders import is_placeholder_key

Kind = Literal["body", "item", "caption", "footnote"]
GroupKind = Literal["style", "sealed", "display", "fragile", "label"]

TYPED = "typed"  # the `command` of a citation typed by hand, such as [12]
REMINDER = "reminder"  # and of one that is still to come, such as (ref)

# The size of a cache with an item for each sentence. A book of 1.7 MB has under 10,000, and drafts fill the rest.
SENTENCES_KEPT = 16_384


class Span(NamedTuple):
    start: int
    end: int


class Citation(NamedTuple):
    """One citation command. Offsets are relative to `Sentence.base`."""

    start: int
    end: int
    keys: tuple[str, ...]
    # How it is written: a LaTeX command's name ("citep"), "[@]", "@", a MyST role ("{cite:p}"), TYPED or REMINDER.
    command: str
    # Where the keys are written, or would be in an empty citation.
    keys_span: Span
    # It prints as running text, as \citet and a bare @key do.
    narrative: bool = False
    # The next three are filled in when the paragraph is cut into sentences.
    word: int = 0  # the index in `text.split()` of the word that it follows, or that stands for it
    grammatical: bool = False  # the sentence would break, or give itself away, without it
    after_punctuation: bool = False  # it follows the full stop or comma, as superscripts do
    in_note: bool = False  # it prints as a footnote, so it is never a word of the sentence

    def moved(self, by: int) -> "Citation":
        """Only what the command itself says, at other offsets."""
        start, end, keys, command, (keys_start, keys_end), narrative, *_ = self
        return Citation(start + by, end + by, keys, command, Span(keys_start + by, keys_end + by), narrative)

    @property
    def unfinished(self) -> bool:
        """It is empty, or a key is a reminder such as TODO."""
        return self.command != TYPED and (not self.keys or any(map(is_placeholder_key, self.keys)))


class Group(NamedTuple):
    """Markup round some words, which a new citation should stay out of."""

    start: int
    end: int
    # "style": \emph{...}, **...**; a citation may go inside where the group holds the whole sentence.
    # "sealed": a link; never inside. "display": displayed maths; neither inside nor after.
    # "fragile": soul's \hl; inside only if it goes on past the sentence, and then boxed. "label": an item's label.
    kind: GroupKind


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """A sentence apart from its position in the file, so that it is kept while the text above it changes."""

    mapped: MappedText
    span: Span
    citations: tuple[Citation, ...]
    groups: tuple[Group, ...]
    cited: bool
    kind: Kind


class Sentence(NamedTuple):
    wording: Wording
    base: int = 0  # add this to the wording's offsets to get offsets into the file
    paragraph: int = 0  # equal for the sentences of one paragraph
    section: str = ""  # the nearest heading
    chapter: str = ""  # the top-level heading that `section` lies under (or is)
    skipped: str | None = None  # why it is not checked

    @property
    def text(self) -> str:
        """Plain text as the model reads it: single spaces, and no trace of citations that are mere asides."""
        return self.wording.mapped.text

    @property
    def start(self) -> int:
        return self.base + self.wording.span.start

    @property
    def end(self) -> int:
        return self.base + self.wording.span.end

    @property
    def cited(self) -> bool:
        return self.wording.cited

    @property
    def citations(self) -> tuple[Citation, ...]:
        return self.wording.citations

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys cited, each once, without reminders such as TODO."""
        keys = (key for citation in self.citations for key in citation.keys)
        return tuple(dict.fromkeys(key for key in keys if not is_placeholder_key(key)))
