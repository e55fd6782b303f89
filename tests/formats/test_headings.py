"""Bold words that open a paragraph are a heading in every format, or in none."""

import pytest

from citelsp.formats.latex import LATEX
from citelsp.formats.markdown import MARKDOWN
from citelsp.formats.typst import TYPST
from citelsp.formats.word import WORD
from tests.formats.word_files import paragraph, run, word_file

WIDE_SPACES = {LATEX: r" \quad ", MARKDOWN: "&emsp;", TYPST: " #h(1em) ", WORD: "\u2003"}


def checked(language, bold, rest):
    if language is WORD:
        source = WORD.unpack(word_file(paragraph(run(bold, "<w:b/>"), rest)))
    else:
        source = {LATEX: "\\textbf{%s}", MARKDOWN: "**%s**", TYPST: "*%s*"}[language] % bold + rest
    return [sentence.text for sentence in language.parse(source).sentences if not sentence.skipped]


@pytest.mark.parametrize("language", WIDE_SPACES, ids=lambda language: language.name)
def test_bold_words_are_a_heading_only_if_a_sentence_plainly_follows(language):
    assert checked(language, "Baseline", " We sieve the silt.") == ["We sieve the silt."]
    assert checked(language, "Baseline", f"{WIDE_SPACES[language]}Rivers carry silt.") == ["Rivers carry silt."]
    assert checked(language, "Large", " Asian rivers carry silt.") == ["Large Asian rivers carry silt."]
