import csv

import pytest

from citelsp.formats.latex import LATEX
from citelsp.project.selection import select
from citelsp.project.workspace import Workspace
from tests.project.layouts import document, lay_out, names, notices, prose, selected

OWLS = "Barn owls hunt mostly by ear in tall grass."
SECRET = "The spare key is under the third flower pot."

# The first file is the root, and each of the others is reached from it, in this order.
LAYOUTS = {
    "paths from the root's folder": {
        "main.tex": document(r"\include{a/one}"),
        "a/one.tex": r"\input{a/two.tex}",
        "a/two.tex": OWLS,
    },
    "dots in a name": {"main.tex": document(r"\input{1.2-birds}"), "1.2-birds.tex": OWLS},
    "root in a sibling folder": {"build/thesis.tex": document(r"\input{../text/one}"), "text/one.tex": OWLS},
    "class in a preamble file": {
        "paper.tex": "\\input{setup}\n\\begin{document}\\input{one}\\end{document}",
        "setup.tex": r"\documentclass{article}",
        "one.tex": OWLS,
    },
    "import": {
        "main.tex": document(r"\import{a/}{index}"),
        "a/index.tex": r"\subimport{b/}{index}",
        "a/b/index.tex": r"\input{leaf}",
        "a/b/leaf.tex": OWLS,
    },
    "subfiles": {
        "main.tex": document(r"\subfile{a/one}"),
        "a/one.tex": document(r"\input{two}", kind="[../main]{subfiles}"),
        "a/two.tex": OWLS,
    },
    "standalone": {"main.tex": document(r"\input{one}"), "one.tex": document(OWLS, kind="{standalone}")},
    "a macro for the folder": {
        "main.tex": document(r"\input{\parts/one}", r"\input{paths}"),
        "paths.tex": r"\def\parts{text}",
        "text/one.tex": OWLS,
    },
    "a macro that includes": {
        "main.tex": document(r"\chap{one}", r"\newcommand{\chap}[1]{\input{text/#1/body}}"),
        "text/one/body.tex": OWLS,
    },
    "an unknown folder macro": {
        "main.tex": document(r"\input{a/one}"),
        "a/one.tex": r"\input{\currfiledir two}",
        "a/two.tex": OWLS,
    },
    "the job name": {"main.tex": document(r"\input{\jobname-body}"), "main-body.tex": OWLS},
    "a search path": {
        "main.tex": document(r"\input{one}", r"\makeatletter\def\input@path{{text/}}\makeatother"),
        "text/one.tex": OWLS,
    },
    "a list of includes": {
        "main.tex": document(r"\input{all.texinput}"),
        "all.texinput": r"\input{a/one}",
        "a/one.tex": OWLS,
    },
    "quarto": {
        "paper.qmd": "{{< include a/_one.qmd >}}\n",
        "a/_one.qmd": "{{< include /a/_two.md >}}\n",
        "a/_two.md": OWLS,
    },
    "myst": {"paper.md": ":::{include} a/one.md\n:::\n", "a/one.md": "```{include} two.md\n```\n", "a/two.md": OWLS},
    "knitr": {"paper.Rmd": "```{r, child='a/one.Rmd'}\n```\n", "a/one.Rmd": OWLS},
}


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_includes_are_followed_down_and_the_root_is_found_from_below(tmp_path, files):
    root, *_, leaf = files
    selection = selected(lay_out(tmp_path, {**files, "letter.tex": document("")}), tmp_path / root)
    assert names(tmp_path, selection.paths) == list(files)
    assert (prose(selection), notices(selection)) == ([OWLS], ())
    assert Workspace(folders=(tmp_path,)).manuscript(tmp_path / leaf).root == tmp_path / root


def test_a_magic_comment_wins_over_the_setting_and_that_over_the_search(tmp_path):
    both = document(r"\input{one}\input{two}")
    files = {
        "main.tex": both,
        "b.tex": both,
        "c.tex": both,
        "one.tex": "",
        "two.tex": "%!TeX root=c.tex\n",
        "own.tex": document(""),
    }
    assert lay_out(tmp_path, files).manuscript(tmp_path / "one.tex").root.name == "main.tex"
    workspace = lay_out(tmp_path, files, root="b.tex")
    roots = [workspace.manuscript(tmp_path / name).root.name for name in ("one.tex", "two.tex", "own.tex")]
    assert roots == ["b.tex", "c.tex", "own.tex"]


def test_a_root_that_does_not_exist_is_a_warning(tmp_path):
    workspace = lay_out(tmp_path, {"one.tex": "% !TEX root = gone.tex\n"}, root="lost.tex")
    first, second = (notice.message for notice in notices(workspace.manuscript(tmp_path / "one.tex")))
    assert "gone.tex" in first and "lost.tex" in second


def test_a_shared_file_takes_the_macros_of_the_root_that_was_named(tmp_path):
    roots = {f"{name}.tex": document(r"\input{one}", rf"\def\venue{{{name}}}") for name in ("main", "talk")}
    workspace = lay_out(tmp_path, {**roots, "one.tex": r"This is the \venue{} version of it."})
    assert prose(selected(workspace, tmp_path / "talk.tex")) == ["This is the talk version of it."]


def test_a_chapter_that_nothing_includes_yet_uses_the_paper_beside_it(tmp_path):
    files = {
        "main.tex": document(r"\bibliography{used}", r"\usepackage{mine}"),
        "mine.sty": r"\RequirePackage{natbib}\newcommand{\bird}{owl}",
        "text/new.tex": r"Each \bird{} was ringed in May.",
        "used.bib": "",
        "unused.bib": "",
    }
    selection = selected(lay_out(tmp_path, files), tmp_path / "text/new.tex")
    manuscript = selection.workspace.manuscript(tmp_path / "text/new.tex")
    assert prose(selection) == ["Each owl was ringed in May."]
    assert (str(manuscript.style(LATEX)), manuscript.bibliography_paths) == (r"~\citep{}", (tmp_path / "used.bib",))


def test_cycles_and_missing_files_are_warnings_at_the_include_but_a_repeat_is_not(tmp_path):
    one = OWLS + r" \input{main} \input{gone} \InputIfFileExists{optional}{}{}"
    workspace = lay_out(tmp_path, {"main.tex": document(r"\input{one}\input{one}"), "one.tex": one})
    selection = selected(workspace, tmp_path / "main.tex")
    assert (prose(selection), selection.errors) == ([OWLS], ())
    cycle, missing = notices(selection)
    assert "cycle" in cycle.message and cycle.offset == one.index(r"\input{main}")
    assert "gone was not found" in missing.message and missing.offset == one.index(r"\input{gone}")


def test_a_very_deep_chain_ends_in_a_warning(tmp_path):
    workspace = lay_out(tmp_path, {f"f{n}.tex": rf"{OWLS} \input{{f{n + 1}}}" for n in range(400)})
    selection = selected(workspace, tmp_path / "f0.tex")
    assert workspace.manuscript(tmp_path / "f0.tex").sentences(tmp_path / "f99.tex")
    assert "nested" in notices(selection)[0].message


def test_an_included_file_is_skipped_where_its_include_is(tmp_path):
    body = "\\begin{abstract}\\input{a}\\end{abstract}\n\\section{Birds}\\input{b}\n"
    body += "% citelsp: off\n\\input{c}\n% citelsp: on\n"
    body += "\\begin{tabular}{l}\\input{d}\\end{tabular}\n\\section*{Acknowledgements}\\input{e}\\input{f}"
    files = {"main.tex": document(body, r"\input{g}"), "a.tex": r"\input{a2}", "f.tex": r"\section{Appendix}" + OWLS}
    workspace = lay_out(tmp_path, files | {f"{name}.tex": OWLS for name in ("a2", *"bcdeg")})
    paths = [tmp_path / f"{name}.tex" for name in ("a2", *"bcdefg")]
    skipped = [[sentence.skipped for sentence in workspace.manuscript(path).sentences(path)] for path in paths]
    assert skipped == [["abstract"], [None], ["switched off"], [], ["acknowledgements"], [None], []]


def test_a_manuscript_cannot_pull_other_files_into_a_report(tmp_path):
    outside = {"notes.txt": SECRET, "token": SECRET}
    includes = rf"\input{{../notes.txt}} \input{{{tmp_path}/token}} \input{{.env}} \input{{link}} \input{{run.py}}"
    inside = {
        "paper/citelsp.toml": "root = '../token'",
        "paper/.env": SECRET,
        "paper/run.py": SECRET,
        "paper/main.tex": "% !TEX root = ../token\n" + document(includes),
        "paper/notes.qmd": "{{< include ../notes.txt >}}\n\n{{< include run.py >}}\n",
    }
    workspace = lay_out(tmp_path, outside | inside)
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "token")
    assert "is a link to" in selected(workspace, tmp_path / "paper/link.tex").errors[0]
    for path in ("paper", "paper/main.tex", "paper/notes.qmd"):
        selection = selected(workspace, tmp_path / path)
        assert prose(selection) == []
        assert any("not a manuscript" in notice.message for notice in notices(selection))


def test_a_chapter_outside_the_project_is_read_but_counted_to_the_project(tmp_path):
    workspace = lay_out(
        tmp_path, {"paper/.git": "", "paper/main.tex": document(r"\input{../common/one}"), "common/one.tex": OWLS}
    )
    selection = selected(workspace, tmp_path / "paper/main.tex")
    assert prose(selection) == [OWLS]
    assert selection.workspace.manuscript(selection.paths[1]).project.folder == tmp_path / "paper"


def test_a_folder_means_each_manuscript_once(tmp_path):
    wanted = {"a/one.tex": "", "history.md": "", "main.tex": document(r"\input{a/one}"), "report.qmd": ""}
    litter = (
        "README.md",
        "a/Changelog.md",
        ".github/x.md",
        "node_modules/p/x.md",
        "_build/x.md",
        "report.tex",
        "report.html.md",
        "x.txt",
    )
    workspace = lay_out(tmp_path, wanted | dict.fromkeys(litter, OWLS))
    (tmp_path / "twin.tex").symlink_to(tmp_path / "main.tex")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert names(tmp_path, selected(workspace, tmp_path, tmp_path / "main.tex").paths) == list(wanted)
    assert prose(selected(workspace, tmp_path / "README.md")) == [OWLS]
    assert "holds no" in selected(workspace, tmp_path / ".github").errors[0]


def test_the_project_is_the_nearest_marked_folder_else_the_working_one_else_the_files_own(tmp_path):
    lay_out(tmp_path, {"w/a/myst.yml": "", "w/a/b/_quarto.yml": ""})
    workspace = Workspace(folders=(tmp_path / "w",))
    folders = [
        workspace.project(tmp_path / name).folder for name in ("w/a/b/c/x.md", "w/a/x.md", "w/d/x.md", "e/f/x.md")
    ]
    assert names(tmp_path, folders) == ["w/a/b", "w/a", "w", "e/f"]


def test_every_real_manuscript_has_its_bibliography_and_style(shared_data):
    styles = {"araa-gps": "citep", "deepsphere": "citep", "pca-bigbib": "citep", "kpa-emnlp": "citep"}
    styles |= {"finkelstein-phd": "autocite", "sequential-egm": "{cite:p}"}
    with (shared_data / "manuscripts/SOURCES.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["name"] not in ("hott-book", "hafiscal")]
    for row in rows:
        folder = shared_data / "manuscripts" / row["name"]
        roots = [path for pattern in row["root"].split() for path in sorted(folder.glob(pattern))]
        (selection,) = select(Workspace(folders=(folder,)), roots)
        assert (selection.errors, notices(selection)) == ((), ()), row["name"]
        last = selection.paths[-1]
        alone = Workspace(folders=(folder,)).manuscript(last)
        assert alone.root in roots and alone.bibliography_paths, row["name"]
        usual = "cite" if row["format"] == "latex" else "[@]"
        assert alone.style(alone.format(last)).command == styles.get(row["name"], usual), row["name"]


def test_quarto_variables_are_read_as_their_words(tmp_path):
    files = {"a.qmd": "We ringed {{< var bird.name >}} chicks in May.", "_variables.yml": "bird:\n  name: barn owl"}
    assert prose(selected(lay_out(tmp_path, files), tmp_path)) == ["We ringed barn owl chicks in May."]


def test_a_paper_outside_the_working_folder_stays_together(tmp_path):
    files = {
        "main.tex": document(r"\input{a/one}\input{a/b/two}", r"\def\bird{owl}"),
        "a/one.tex": r"Each \bird{} was ringed in May.",
        "a/b/two.tex": r"No \bird{} was seen again.",
    }
    lay_out(tmp_path, files)
    for path in (tmp_path, tmp_path / "main.tex"):
        selection = selected(Workspace(), path)
        assert set(prose(selection)) == {"Each owl was ringed in May.", "No owl was seen again."}
        assert {selection.workspace.project(part).folder for part in selection.paths} == {tmp_path}
    assert prose(selected(Workspace(), tmp_path / "a/one.tex")) == ["Each owl was ringed in May."]


def test_an_ignored_file_is_left_out_also_where_it_is_included(tmp_path):
    workspace = lay_out(tmp_path, {"main.tex": document(r"\input{quiz}"), "quiz.tex": OWLS}, ignoreFiles=["quiz.tex"])
    assert prose(selected(workspace, tmp_path / "main.tex")) == []


def test_chapters_that_name_one_root_are_read_together_though_it_does_not_reach_them(tmp_path):
    magic = "% !TEX root = ../main.tex\n"
    files = {"main.tex": document(r"\input{generated}"), "c/a.tex": magic, "c/b.tex": magic, "c/other.tex": ""}
    manuscript = lay_out(tmp_path, files).manuscript(tmp_path / "c/b.tex")
    assert names(tmp_path, manuscript.paths) == ["main.tex", "c/a.tex", "c/b.tex"]
