import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol.types import Position

from citelsp.lsp.protocol.client import choose_encoding
from citelsp.lsp.protocol.text import Text, encodable, first_difference

awkward_text = st.text("ab\r\n\f\u2028\x85é𝛼", max_size=12)


@pytest.mark.parametrize(("encoding", "character"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_columns_count_the_units_of_the_encoding(encoding, character):
    text = Text("one\r\né𝛼 x", encoding)
    assert text.position(8) == {"line": 1, "character": character}
    assert text.offset(Position(1, character)) == 8


def test_only_cr_and_lf_end_a_line():
    assert Text("a\fb\u2028c\x85d\re", "utf-16").position(8) == {"line": 1, "character": 0}


def test_a_position_past_the_end_means_the_end():
    text = Text("ab\r\ncd", "utf-16")
    assert text.offset(Position(0, 99)) == 2
    assert text.offset(Position(7, 0)) == 6


def test_a_position_inside_a_character_means_its_start():
    assert Text("a𝛼b", "utf-16").offset(Position(0, 2)) == 1


@settings(derandomize=True, max_examples=500, deadline=None)
@given(awkward_text, awkward_text, awkward_text, awkward_text)
def test_an_edit_gives_the_lines_that_a_fresh_reading_would(before, old, new, after):
    edited = Text(before + old + after, "utf-16").replaced(len(before), len(before + old), new)
    assert edited.source == before + new + after
    starts = [edited.offset(Position(line, 0)) for line in range(len(re.split("\r\n|\r|\n", edited.source)) + 1)]
    assert starts == [0, *(end.end() for end in re.finditer("\r\n|\r|\n", edited.source)), len(edited.source)]


def test_the_first_known_encoding_that_the_client_offers_is_chosen():
    assert choose_encoding(["utf-7", "utf-8", "utf-16"]) == "utf-8"
    assert choose_encoding(None) == "utf-16"


def test_half_a_surrogate_pair_is_replaced():
    assert encodable("a\ud835b") == "a\ufffdb"


def test_first_difference():
    assert [first_difference("abcd", other) for other in ("xbcd", "abXcd", "abcd", "abcde", "")] == [0, 2, 4, 4, 0]
