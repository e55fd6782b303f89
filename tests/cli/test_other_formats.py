"""Word, notebooks, pipes, and the files that are not read."""

import io
import json
import subprocess
import zipfile

import pytest

from citelsp.formats.word import WORD, package
from tests.formats.word_files import REED, paragraph, run, word_file, zotero

MOSS = "We measured the age of each sample of moss."
NO_MODEL = ("--ignore", "citation-needed")


def notebook(*cells):
    listed = [{"cell_type": kind, "metadata": {}, "source": text.splitlines(keepends=True)} for kind, text in cells]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4}, indent=1, ensure_ascii=False) + "\n"


@pytest.fixture
def manuscript(write):
    theirs = '<w:commentRangeStart w:id="1"/>', "Ivy climbs walls ", '<w:commentRangeEnd w:id="1"/>'
    content = word_file(
        paragraph(*theirs, '<w:r><w:commentReference w:id="1"/></w:r>', zotero(REED), "."),
        paragraph(f"<w:ins w:id='7' w:author='Bo'>{run(MOSS + ' It was <wet> (ref).', '<w:i/>')}</w:ins>"),
        comments=f'<w:comment w:id="1" w:author="Bo">{paragraph("Nice.")}</w:comment>',
    )
    return write("paper.docx", content)


@pytest.mark.usefixtures("keyword_model", "fitting_references")
class TestTheCopyWithComments:
    def test_it_adds_comments_and_changes_nothing_else(self, citelsp, manuscript, tool):
        before, copy = manuscript.read_bytes(), manuscript.with_name("checked.docx")
        assert citelsp("check", "paper.docx", "--format", "docx", "-o", copy, "--fix").status == 1
        assert manuscript.read_bytes() == before
        old, new = WORD.unpack(before), WORD.unpack(copy.read_bytes())
        assert (str(new), new.works, new.paragraphs[0].comments) == (str(old), old.works, old.paragraphs[0].comments)
        needed, reminder = new.paragraphs[1].comments
        assert [new.paragraphs[1].text[one.start : one.end] for one in (needed, reminder)] == ["moss", "(ref)"]
        assert "Reed 2020, Rivers Carry Silt" in needed.text

        markup = zipfile.ZipFile(copy).read("word/document.xml").decode().partition("<w:ins ")[2]
        assert markup.count("<w:i/>") == markup.count("</w:t>") > 1

        def converted(path, *flags):
            return subprocess.check_output(
                [tool("pandoc"), path, "-t", "plain" if not flags else "markdown", "--wrap=none", *flags], text=True
            )

        assert converted(copy) == converted(manuscript)
        assert converted(copy, "--track-changes=all").count('author="citelsp"') == 2

    def test_a_file_without_comments_gains_the_part(self, citelsp, write):
        folder = write("paper.docx", word_file(paragraph(MOSS))).parent
        for source, copy in [("paper", "once"), ("paper", "once"), ("once", "twice")]:
            assert citelsp("check", f"{source}.docx", "--format", "docx", "-o", f"{copy}.docx").status == 1
            assert len(WORD.unpack((folder / f"{copy}.docx").read_bytes()).paragraphs[0].comments) == 1
        assert b"/word/comments.xml" in zipfile.ZipFile(folder / "once.docx").read("[Content_Types].xml")

    @pytest.mark.parametrize("flags", [("-o", "paper.docx"), ("-o", "other.docx"), ("-o", "a.txt"), ()])
    def test_no_manuscript_is_overwritten(self, citelsp, manuscript, write, flags):
        other = write("other.docx", before := manuscript.read_bytes())
        assert citelsp("check", "paper.docx", "--format", "docx", *flags).status == 2
        assert manuscript.read_bytes() == other.read_bytes() == before

    def test_a_report_offers_no_edit(self, citelsp, manuscript):
        (finding,) = citelsp("check", "paper.docx", "--format", "json").json["findings"]
        assert (finding["line"], finding["column"], finding["fixes"]) == (2, len(MOSS), [])


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.docx", b"", "is damaged"),
        ("a.docx", word_file(paragraph(MOSS))[:-200], "is damaged"),
        ("a.docx", word_file("<w:p>"), "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "has a password"),
        ("a.docx", word_file(paragraph(" " * (2 << 20))), "limit of 1 MB"),
        ("a.ipynb", '{\n"cells": [\n<<<<<<< HEAD', "not valid JSON (see line 3)"),
        ("a.ipynb", '{"worksheets": []}', "format 4"),
        ("a b.odt", b"PK", "pandoc 'a b.odt' -o 'a b.md'"),
        ("a.rst", MOSS, "pandoc a.rst -o a.md"),
        ("a.doc", b"\xd0\xcf", "save it as .docx"),
        ("a.pdf", "%PDF", "the file that it was made from"),
        ("a.xyz", MOSS, ".xyz files are not read; citelsp reads"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_read_gets_one_line(citelsp, write, monkeypatch, name, content, said):
    monkeypatch.setattr(package, "XML_LIMIT", 1 << 20)
    write(name, content)
    status, out, err = citelsp("check", name)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"error: {name}: ")
    assert said in err


def test_a_folder_names_what_it_passed_over(citelsp, write):
    for name in ("paper.qmd", "paper.docx", "paper.pdf", "old/draft.odt", "figure.pdf", "~$open.docx", "thesis.pdf"):
        write(name, MOSS)
    passed_over = citelsp("check", "--format", "json", *NO_MODEL).json["passed_over"]
    assert passed_over == ["paper.docx", "thesis.pdf", "old/draft.odt"]
    assert "Passed over: paper.docx, thesis.pdf, old/draft.odt." in citelsp("check", *NO_MODEL).out
    assert "pandoc draft.odt" in citelsp("check", "old").err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", MOSS.encode()),
        ("a.docx", word_file(paragraph(MOSS))),
        ("a.ipynb", notebook(("markdown", MOSS)).encode()),
    ],
    ids=["text", "Word", "notebook"],
)
def test_a_pipe_is_read_as_the_file_that_it_stands_for(citelsp, write, monkeypatch, keyword_model, name, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    piped = citelsp("check", "-", "--stdin-filename", name, "--format", "json").json
    write(name, content)
    assert piped["findings"]
    assert piped == citelsp("check", name, "--format", "json").json
    assert "--stdin-filename" in citelsp("check", "-").err
    assert "not on a pipe" in citelsp("check", "-", "--stdin-filename", name, "--fix").err


@pytest.fixture
def cells(write):
    write("works.bib", "@article{ivy, title={How Ivy Climbs}, author={Vine, Ann}, year=2001, journal={Walls}}")
    return write(
        "a.ipynb",
        notebook(
            ("raw", "---\nbibliography: works.bib\n---"),
            ("markdown", "# Methods\nIvy climbs walls {cite:p}`ivy`"),
            ("code", "# We counted all the moss here.\n"),
            ("markdown", f"Über ivy we say no more {{cite:p}}`Ivy`.\n\n{MOSS}"),
        ),
    )


def test_a_notebooks_positions_count_within_its_cells(citelsp, cells, keyword_model):
    (finding,) = citelsp("check", cells, "--format", "json").json["findings"]
    assert [finding[name] for name in ("cell", "line", "column", "section")] == [4, 3, len(MOSS), "Methods"]
    assert (finding["insert"], finding["fixes"][-1]["edits"][0]["cell"]) == (" {cite:p}``", 4)
    for report in ("text", "github"):
        assert f"a.ipynb:cell 4:3:{len(MOSS)}: " in citelsp("check", cells, "--format", report).out
    assert citelsp("check", cells, "--format", "sarif").json["runs"][0]["results"][-1]["properties"]["cell"] == 4
    assert "cell 4" in citelsp("check", cells, "--format", "html").out
    assert [row["cell"] for row in citelsp("extract", cells, "--format", "json").json["sentences"]] == [2, 4, 4]


def test_a_fix_changes_one_line_of_a_notebook(citelsp, cells):
    before = cells.read_text(encoding="utf-8")
    citelsp("check", cells, "--fix", *NO_MODEL)
    assert cells.read_text(encoding="utf-8") == before.replace("`Ivy`", "`ivy`")


def test_a_books_notebooks_and_pages_are_one_manuscript(citelsp, write, keyword_model):
    write("_toc.yml", "root: intro\nchapters:\n- file: run")
    write("intro.md", "Ivy climbs by small roots {footcite}`ivy`.")
    write("run.ipynb", notebook(("markdown", MOSS)))
    assert citelsp("check", "run.ipynb", "--format", "json").json["findings"][0]["insert"] == " {footcite}``"
