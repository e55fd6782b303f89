import pytest

from citelsp.errors import CitelspError
from citelsp.scoring.gold import GoldSentence, parse_line, read_gold


@pytest.mark.parametrize(
    ("line", "text", "places"),
    [
        ("Moss grows slowly.", "Moss grows slowly.", set()),
        ("Moss grows slowly [1].", "Moss grows slowly.", {2}),
        ("Moss grows slowly. [1]", "Moss grows slowly.", {2}),
        ("Moss grows slowly[1].", "Moss grows slowly.", {2}),
        ("Moss [1], unlike ivy [1], is slow.", "Moss, unlike ivy, is slow.", {0, 2}),
        ("A plant (moss [1]) grows [1] (slowly).", "A plant (moss) grows (slowly).", {2, 3}),
        ("  Moss \t grows\N{NO-BREAK SPACE}[1]  slowly. ", "Moss grows slowly.", {1}),
        ("Moss [1]grows [1] [1].", "Moss grows.", {0, 1}),
        ("A cafe\u0301 [1].", "A caf\u00e9.", {1}),
        ("It lies in [0, 1] or [12].", "It lies in [0, 1] or [12].", set()),
    ],
)
def test_marks_leave_no_trace(line, text, places):
    assert parse_line(line) == (text, places)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "gold.txt"
    path.write_bytes("\ufeffMoss grows [1].\r\n\r\nWe\fagree.\r\n".encode())
    assert read_gold(path) == [GoldSentence("Moss grows.", frozenset({1})), GoldSentence("We agree.")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b"caf\xe9", "not UTF-8"),
        ("Moss grows.".encode("utf-16-le"), "not UTF-8"),
        (b" \n", "no sentences"),
        (b"Moss grows.\n[1] says so.", "gold.txt:2: "),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, message):
    path = tmp_path / "gold.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(CitelspError, match=message):
        read_gold(path)
