"""No link of the manual leads nowhere."""

import re
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[1]
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def tracked():
    if not (REPOSITORY / ".git").exists():
        pytest.skip("needs a git clone, to tell the project's files from what is installed among them")
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=REPOSITORY, capture_output=True, text=True, check=True)
    return [path for name in listed.stdout.split("\0") if (path := REPOSITORY / name).is_file()]


def without_blocks(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", without_blocks(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    return re.findall(r"\]\((?!\w+:)([^()\s]+)\)", re.sub(r"(`+).+?\1", "", without_blocks(page)))


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchors(target).count(anchor) == 1)


def test_each_link_leads_to_a_file_and_one_heading(tracked):
    found = [(page, link) for page in tracked if page.suffix == ".md" for link in links(page)]
    assert found
    assert [f"{page.name}: {link}" for page, link in found if not leads_somewhere(page, link)] == []


def test_the_pages_that_the_code_names_exist(tracked):
    sources = [path for path in tracked if path.suffix in ("", ".py", ".ts", ".lua", ".txt", ".sh", ".json", ".toml")]
    named = {page for path in sources for page in re.findall(rb"\bdocs/[\w-]+\.md", path.read_bytes())}
    assert named
    assert [page for page in named if not (REPOSITORY / page.decode()).exists()] == []


def test_the_readme_lists_every_page():
    pages = {f"docs/{page.name}" for page in REPOSITORY.glob("docs/*.md")}
    assert pages <= set(links(REPOSITORY / "README.md"))
