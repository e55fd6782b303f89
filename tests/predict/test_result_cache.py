import sqlite3
import subprocess
import sys

import pytest

from citelsp.predict.result_cache import ResultCache
from citelsp.predict.results import Place, Reading

READING = Reading(3, 0.625, True, (Place(3, 0.5),), b"\0\1\2")


def test_a_reading_comes_back_for_the_same_model_and_text_only(tmp_path):
    ResultCache(tmp_path, "one").put({"A secret result.": READING})
    assert ResultCache(tmp_path, "one").get(["A secret result.", "Another."]) == {"A secret result.": READING}
    assert ResultCache(tmp_path, "two").get(["A secret result."]) == {}
    assert b"secret" not in next(tmp_path.iterdir()).read_bytes()


def test_the_oldest_readings_make_room(tmp_path):
    cache, texts = ResultCache(tmp_path, "model", most_rows=5), list("abcdefgh")
    for text in texts:
        cache.put({text: READING})
    assert list(cache.get(texts)) == texts[-5:]


@pytest.mark.parametrize("spoil", [lambda content: b"junk" * 999, lambda content: content[:5000]])
def test_a_damaged_cache_is_rebuilt(tmp_path, spoil):
    ResultCache(tmp_path, "model").put(dict.fromkeys(map(str, range(500)), READING))
    (path,) = tmp_path.iterdir()
    path.write_bytes(spoil(path.read_bytes()))
    cache = ResultCache(tmp_path, "model")
    assert cache.get(["1"]) == {}
    cache.put({"1": READING})
    assert cache.get(["1"]) == {"1": READING}


def test_a_folder_that_cannot_be_made_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    cache = ResultCache(tmp_path / "file" / "cache", "model")
    cache.put({"a": READING})
    assert cache.get(["a"]) == {}


def test_a_locked_cache_is_left_whole(tmp_path):
    cache = ResultCache(tmp_path, "model")
    cache.put({"a": READING})
    other = sqlite3.connect(next(tmp_path.iterdir()))
    other.execute("BEGIN EXCLUSIVE")
    cache.put({"b": READING})
    other.close()
    assert cache.get(["a", "b"]) == {"a": READING}


WRITER = """
import pathlib, sys
from citelsp.predict.results import Reading
from citelsp.predict.result_cache import ResultCache
cache = ResultCache(pathlib.Path(sys.argv[1]), "model")
for n in range(50):
    cache.put({f"{sys.argv[2]}{n}": Reading(n, 0.5, False)})
"""


def test_two_processes_write_at_once(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    found = ResultCache(tmp_path, "model").get([f"{name}{n}" for name in "ab" for n in range(50)])
    # A write that waited too long for the lock is dropped, but none is mixed up.
    assert {text[0] for text in found} == {"a", "b"}
    assert all(reading.word == int(text[1:]) for text, reading in found.items())
