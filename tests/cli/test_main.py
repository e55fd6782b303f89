import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "citelsp"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


def test_the_version_and_the_help(citelsp):
    assert citelsp("--version") == (0, f"citelsp {version('citelsp')}\n", "")
    for command in ("check", "extract", "eval", "dismissals", "doctor", "serve"):
        assert command in citelsp("--help").out
        assert citelsp(command, "--help").out.startswith(f"usage: citelsp {command}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "COMMAND"),
        ("chek", "'chek'"),
        ("check gone.tex", "gone.tex: no such file"),
        ("extract figure.png", "figure.png: .png files are not read"),
        ("check broken.zip", "broken.zip: not a zip file"),
        ("check empty", "empty: holds no"),
        ("check wrong", "unknown setting 'treshold'"),
        ("check --format xml", "'xml'"),
        ("check --top 0", "--top"),
        ("check --thresh 0", "--thresh"),
        ("check --threshold 2", "--threshold must be a number from 0 to 1"),
        ("check --threshold nan", "--threshold must be"),
        ("check --threshold 0 --sensitivity low", "not allowed with"),
        ("check --method gpt", "--method must be one of default"),
        ("check --w-gen 0", "--w-gen must be"),
        ("check --device gpu", "--device must be"),
        ("eval --gold gone.txt", "gone.txt: cannot be read"),
        ("eval --manuscript a.tex --predictions out", "--predictions"),
        ("dismissals gone", "gone: no such"),
        ("dismissals --undo abc", "'abc'"),
    ],
)
def test_a_failure_is_one_line_and_status_2(citelsp, write, arguments, cause):
    write("figure.png", b"\x89PNG\0")
    write("broken.zip", "text")
    write("empty/notes.txt", "")
    write("wrong/citelsp.toml", "treshold = 0.5")
    write("wrong/a.tex", "The moss is very old.")
    status, out, err = citelsp(*arguments.split())
    assert (status, out) == (2, "")
    assert err.startswith("error: ") and err.count("\n") == 1 and cause in err


def test_a_fault_of_our_own_is_one_line_unless_debugging(citelsp, monkeypatch):
    monkeypatch.setattr("citelsp.cli.commands.extract.run", lambda _: 1 / 0)
    monkeypatch.delenv("CITELSP_DEBUG", raising=False)
    status, _, err = citelsp("extract")
    assert status == 2 and "ZeroDivisionError" in err and err.count("\n") == 1
    monkeypatch.setenv("CITELSP_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        citelsp("extract")


@posix_only
@pytest.mark.parametrize("sentences", [1, 2000])
def test_a_closed_pipe_ends_quietly(write, sentences):
    write("a.tex", "The moss is very old.\n\n" * sentences)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "extract"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_reported(write):
    write("a.tex", "The moss is very old.\n")
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "extract"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"error: No space left on device\n")


@posix_only
def test_ctrl_c_gives_no_traceback(write):
    write("a.tex", "The moss is very old.\n\n" * 5000)
    with subprocess.Popen(
        [*COMMAND, "extract"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
    ) as process:
        process.stdout.readline()  # it now waits for the pipe to be read
        process.send_signal(signal.SIGINT)
        _, err = process.communicate()
    assert (process.returncode, err) == (130, b"error: interrupted\n")


def test_a_console_without_utf_8(write):
    write("thèse.tex", "The α form of the moss is very old.\n")
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "extract", ".", "é.tex"], capture_output=True, env=environment)
    assert b"th\\xe8se.tex:1:1: [uncited] The \\u03b1 form" in done.stdout
    assert done.stderr == b"error: \\xe9.tex: no such file\n"


def test_extract_imports_nothing_heavy(paper):
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "extract"], capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "citelsp.cli.inputs" in imported
    assert imported.isdisjoint({"torch", "numpy", "pygls", "tqdm"})
