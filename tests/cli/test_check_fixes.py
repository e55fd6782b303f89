"""`check --fix` and `--diff`, with a rule whose fix is safe."""

import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from citelsp.review.diagnostic import Edit, Fix
from tests.review import shouting_rule

LOUD = "The gulls were VERY loud on that day."


@pytest.fixture(autouse=True)
def use_fixes(monkeypatch):
    def use(fixes):
        monkeypatch.setattr(shouting_rule, "RULE", replace(shouting_rule.RULE, fixes=fixes))
        monkeypatch.setattr("citelsp.review.check.RULES", [shouting_rule.RULE])

    use(shouting_rule.fixes)
    return use


@pytest.mark.parametrize(
    "content",
    [
        f"{LOUD}\n\n{LOUD}".encode(),
        f"\ufeffCafé.\r\n\t\f\r\n{LOUD}\r\n".encode(),
        f"% Müller\nÉté was hot. {LOUD}\n".encode("latin-1"),
    ],
)
def test_the_diff_is_what_fix_writes_and_no_other_byte_changes(citelsp, write, content):
    path, expected = write("my paper.tex", content), content.replace(b"VERY", b"very")
    assert citelsp("check", "--diff", "-o", "fixes.diff").status == 1 and path.read_bytes() == content
    subprocess.run(["git", "apply", "--whitespace=nowarn", "fixes.diff"], check=True)
    assert path.read_bytes() == expected

    path.write_bytes(content)
    path.chmod(0o640)
    status, out, err = citelsp("check", "--fix", "--strict")
    assert (status, path.read_bytes()) == (0, expected) and "No problems" in out and "in my paper.tex" in err
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o640
    assert citelsp("check", "--diff")[:2] == (0, "")


def test_a_printed_diff_cannot_drive_the_terminal(citelsp, write):
    write("a.md", f"\x1b[2J\n\n{LOUD}\r\n")
    _, out, err = citelsp("check", "--diff")
    assert "\x1b" not in out and f"-{LOUD}\r\n" in out and "spelled out" in err


def test_a_fix_that_needs_judgement_or_was_dismissed_is_left(citelsp, write, use_fixes):
    path = write("a.md", LOUD)
    use_fixes(lambda found, draft: [fix._replace(safe=False) for fix in shouting_rule.fixes(found, draft)])
    (problem,) = citelsp("check", "--fix", "--format", "json").json["problems"]
    use_fixes(shouting_rule.fixes)
    citelsp("dismissals", "--add", problem["id"])
    citelsp("check", "--fix")
    assert path.read_text() == LOUD


def test_of_two_fixes_that_overlap_one_is_made(citelsp, write, use_fixes):
    path = write("a.md", "It was VERY VERY loud on that day.")
    use_fixes(lambda found, draft: [Fix("", (Edit(draft.path, 7, found.span.end, "so"),), safe=True)])
    citelsp("check", "--fix")
    assert path.read_text() == "It was so VERY loud on that day."


def test_a_zip_file_is_refused(citelsp, write):
    with zipfile.ZipFile(write("paper.zip", b""), "w") as archive:
        archive.writestr("a.md", LOUD)
    status, _, err = citelsp("check", "--fix", "paper.zip")
    assert status == 2 and "unpack it" in err
