import pytest

pytestmark = pytest.mark.usefixtures("keyword_model")


def test_an_annotation_for_each_finding(citelsp, paper, fitting_references):
    outcome = citelsp("check", "--format", "github")
    first, _, unfinished, summary = outcome.out.splitlines()
    assert outcome.status == 1
    assert first.startswith(
        "::warning file=main.tex,line=4,endLine=4,col=28,endColumn=34,title=citelsp (citation-needed)::main.tex:4:34: "
    )
    assert first.endswith(
        "%0AThe rocks are covered with lichen, which grows slowly."
        "%0ABest candidate: moss (Green 1999, Measuring the Age of Moss)"
    )
    assert "citation-unfinished" in unfinished and summary.startswith("2 findings")


def test_paths_start_at_the_checkout_and_are_escaped(citelsp, write, monkeypatch, tmp_path):
    write("docs/a,b%0A.md", "About 5%0A of the wall is moss.\n")
    monkeypatch.chdir("docs")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    annotation = citelsp("check", "--format", "github").out.splitlines()[0]
    assert annotation.startswith("::warning file=docs/a%2Cb%250A.md,line=1,")
    assert annotation.endswith("About 5%250A of the wall is moss.")
