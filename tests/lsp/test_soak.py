import psutil
import pytest

from benchmarks.soak import Soak


def test_a_short_soak(plain, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    report = Soak(plain, tmp_path, files=4, seed=1).run(edits=300)
    assert report.faults == []
    assert report.counts["of them as cancelled"] and report.counts["findings that equal those of a fresh check"] > 10


@pytest.mark.skipif(not psutil.LINUX, reason="limits another process's files, which only Linux can")
def test_a_full_disk_costs_no_finding(plain, project):
    server = psutil.Process(plain.process.pid)
    limits = server.rlimit(psutil.RLIMIT_FSIZE)
    server.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
    try:
        buffer = plain.open(project / "a.md", "Nothing more can be written to the cache of results.")
        assert [found["code"] for found in plain.settled(buffer)] == ["citation-needed"]
    finally:
        server.rlimit(psutil.RLIMIT_FSIZE, limits)
    assert plain.messages() == []
