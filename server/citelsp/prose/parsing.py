"""The ways into `prose`. None of them does I/O, or raises on bad markup."""

from collections.abc import Collection

from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import Context, Document, Outline
from citelsp.prose.sentence import Language, Span

DEFAULT_SKIP_SECTIONS = ("abstract", "acknowledgements", "proof")
_TOP_LEVEL = Context()


def outline(source: str, language: Language, definitions: Definitions = NO_DEFINITIONS) -> Outline:
    return Outline()


def parse(
    source: str,
    language: Language,
    definitions: Definitions | None = None,
    skip_sections: Collection[str] = DEFAULT_SKIP_SECTIONS,
    context: Context = _TOP_LEVEL,
) -> Document:
    return Document()


def citation_at(source: str, offset: int, language: Language, definitions: Definitions = NO_DEFINITIONS) -> Span | None:
    return None


def latex_to_text(fragment: str) -> str:
    return fragment
