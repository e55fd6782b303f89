import functools
import tarfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from training import download

FILES = {"one.tex": b"First paper.", "deep/two b.tex": b"Second paper."}


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """A local server with one repository, from which every set is listed."""
    folder = tmp_path / "served/lab/papers/abc123/Some Folder"
    listing = "@ lab/papers abc123 Some Folder{}\n"
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        listing += f"{download.checksum(content)} {name}\n"
    sources = tmp_path / "sources"
    (sources / "more").mkdir(parents=True)
    for name in download.TARGETS:
        (sources / f"{name}.txt").write_text(listing.format(" -> thesis" if name == "manuscripts" else ""))
    (sources / "manuscripts.tsv").write_text("name\nthesis\n")
    monkeypatch.setattr(download, "SOURCES", sources)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    requests, refusals = [], []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not refusals:
                return super().do_GET()
            self.send_response(429)
            self.send_header("Retry-After", refusals.pop())
            return self.end_headers()

        def log_request(self, *_):
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        data, host = tmp_path / "data", f"http://127.0.0.1:{server.server_port}"
        yield SimpleNamespace(
            run=lambda *sets: download.main([str(data), "--host", host, *sets]),
            data=data,
            folder=folder,
            requests=requests,
            refusals=refusals,
        )
        server.shutdown()


def test_every_set_lands_where_the_other_commands_look(remote):
    assert remote.run() == 0
    with tarfile.open(remote.data / "corpora/elife.tar.xz") as archive:
        assert {member.name: archive.extractfile(member).read() for member in archive} == FILES
    assert (remote.data / "paper/s2orc-9k.tar.xz").is_file()
    assert (remote.data / "manuscripts/thesis/deep/two b.tex").read_bytes() == b"Second paper."
    assert (remote.data / "manuscripts/SOURCES.tsv").is_file()
    assert not list(remote.data.rglob("*.partial"))


def test_only_what_is_damaged_is_fetched_again(remote):
    remote.run()
    remote.requests.clear()
    assert remote.run() == 0
    assert remote.requests == []
    archive = remote.data / "corpora/plos.tar.xz"
    archive.write_bytes(archive.read_bytes()[:80])
    (remote.data / "paper/one.tex").write_text("edited")
    assert remote.run() == 0
    assert len(remote.requests) == 3


def test_a_changed_file_is_refused(remote, capsys):
    (remote.folder / "one.tex").write_text("Something else.")
    assert remote.run("plos") == 2
    assert "one.tex has the checksum" in capsys.readouterr().err
    assert not (remote.data / "corpora/plos.tar.xz").exists()


def test_a_failed_download_goes_on_where_it_stopped(remote, capsys):
    (remote.folder / "deep").rename(remote.folder / "away")
    assert remote.run("plos") == 2
    assert "404" in capsys.readouterr().err
    (remote.folder / "away").rename(remote.folder / "deep")
    remote.requests.clear()
    assert remote.run("plos") == 0
    assert remote.requests == ["/lab/papers/abc123/Some%20Folder/deep/two%20b.tex"]


def test_it_waits_as_long_as_the_host_asks_and_gives_up_in_the_end(remote, monkeypatch, capsys):
    waits = []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waits.append))
    (download.SOURCES / "gold.txt").write_text((download.SOURCES / "gold.txt").read_text().rsplit("\n", 2)[0])
    remote.refusals += ["soon"] * 7
    assert remote.run("gold") == 2
    assert "429" in capsys.readouterr().err
    remote.refusals += ["soon", "7"]
    assert remote.run("gold") == 0
    assert waits == [15, 30, 60, 120, 300, 600, 7, 30]


def test_an_unknown_set_is_named(remote, capsys):
    with pytest.raises(SystemExit):
        remote.run("pubmed")
    assert "no set is called pubmed" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["gold", "manuscripts", "plos"])
def test_the_listed_checksums_are_those_of_the_real_data(shared_data, name):
    files = download.read_sources(download.SOURCES / f"{name}.txt")
    target = shared_data / download.TARGETS[name]
    if target.is_dir():
        assert all(download.checksum((target / file.path).read_bytes()) == file.checksum for file in files)
    else:
        assert download._archive_holds(target, files)
