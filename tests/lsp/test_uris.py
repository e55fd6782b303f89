import pytest

from citelsp.lsp.protocol.uris import path_of, pure_path_of


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/My%20Thesis/main.tex", r"C:\My Thesis\main.tex"),
        ("file:///C:/My%20Thesis/main.tex", r"C:\My Thesis\main.tex"),
        ("file://server/share/main.tex", r"\\server\share\main.tex"),
    ],
)
def test_windows(uri, path):
    assert str(pure_path_of(uri, windows=True)) == path


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///Users/zo%C3%AB/th%C3%A8se%20%231/a.tex", "/Users/zoë/thèse #1/a.tex"),
        ("file://localhost/Users/a.tex", "/Users/a.tex"),
        ("file:/Users/a;b+c.tex", "/Users/a;b+c.tex"),
    ],
)
def test_posix(uri, path):
    assert str(pure_path_of(uri, windows=False)) == path


def test_an_unsaved_buffer_has_no_path():
    assert path_of("untitled:Untitled-1") is None
