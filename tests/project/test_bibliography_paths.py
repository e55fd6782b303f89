import pytest

from tests.project.layouts import document, lay_out, names, notices

CSL = '[{"id": "a", "title": "On moss"}]'


def front(bibliography):
    return f"---\nbibliography: {bibliography}\n---\n"


# The first file is opened. Every project also holds a spare.bib, which counts only where nothing else does.
CASES = {
    "bibtex list": (
        {"m.tex": document(r"\bibliography{b/x, y.bib,v1.2}"), "b/x.bib": "", "y.bib": "", "v1.2.bib": ""},
        ["b/x.bib", "y.bib", "v1.2.bib"],
    ),
    "named in another part": (
        {"c/one.tex": "", "m.tex": document(r"\input{c/one}\input{end}"), "end.tex": r"\bibliography{x}", "x.bib": ""},
        ["x.bib"],
    ),
    "named in a local package": (
        {"m.tex": document("", r"\usepackage{mine}"), "mine.sty": r"\addbibresource{x.bib}", "x.bib": ""},
        ["x.bib"],
    ),
    "job name": ({"m.tex": document("", r"\addbibresource{\jobname.bib}"), "m.bib": ""}, ["m.bib"]),
    "glob": (
        {"m.tex": document("", r"\addbibresource[glob]{b/*.bib}"), "b/x.bib": "", "b/y.bib": ""},
        ["b/x.bib", "b/y.bib"],
    ),
    "found through BIBINPUTS": ({"m.tex": document(r"\bibliography{x}"), "texmf/bib/x.bib": ""}, ["texmf/bib/x.bib"]),
    "unknown macro": ({"m.tex": document(r"\bibliography{\allbibs}"), "m-blx.bib": ""}, ["spare.bib"]),
    "typed list": ({"m.tex": document(r"\begin{thebibliography}{9}\bibitem{a} On moss.\end{thebibliography}")}, []),
    "front matter": ({"p/m.md": front("[x.bib, ../y.json]"), "p/x.bib": "", "y.json": CSL}, ["p/x.bib", "y.json"]),
    "quarto": (
        {"c/m.qmd": "", "_quarto.yml": "format:\n  pdf:\n    n: !expr 1\n    bibliography: x.bib", "x.bib": ""},
        ["x.bib"],
    ),
    "quarto metadata file": (
        {"m.qmd": "", "_quarto.yml": "metadata-files: [more.yml]", "more.yml": "bibliography: x.bib", "x.bib": ""},
        ["x.bib"],
    ),
    "myst": ({"c/m.md": "", "myst.yml": "project:\n  bibliography:\n    - c/x.bib", "c/x.bib": ""}, ["c/x.bib"]),
    "jupyter book": ({"m.md": "", "_config.yml": "bibtex_bibfiles: [x.bib]", "x.bib": ""}, ["x.bib"]),
    "bookdown": ({"02-moss.Rmd": "", "index.Rmd": front("x.bib"), "x.bib": ""}, ["x.bib"]),
    "two papers in a folder": ({"a.md": front("a.bib"), "b.md": front("b.bib"), "a.bib": "", "b.bib": ""}, ["a.bib"]),
    "another paper's": (
        {"a/m.md": "", "a/x.bib": "", "b/m.tex": "", "b/r/y.bib": "", "r/z.bib": ""},
        ["a/x.bib", "spare.bib", "r/z.bib"],
    ),
    "lying about": (
        {"p/m.md": "", "p/references.json": CSL, "p/data.json": CSL, "p/refs.yml": "a: 1"},
        ["p/references.json", "spare.bib"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_which_files_belong(tmp_path, files, expected):
    manuscript = lay_out(tmp_path, {**files, "spare.bib": ""}).manuscript(tmp_path / next(iter(files)))
    assert (names(tmp_path, manuscript.bibliography_paths), notices(manuscript)) == (expected, ())


def test_a_missing_bibliography_is_a_warning_and_the_compiled_one_stands_in(tmp_path):
    files = {
        "m.tex": document(r"\bibliography{gone}"),
        "m.bbl": r"\begin{thebibliography}{1}\bibitem{a} On moss.\end{thebibliography}",
    }
    manuscript = lay_out(tmp_path, files).manuscript(tmp_path / "m.tex")
    assert [item.key for _, item in manuscript.bibitems] == ["a"]
    assert "gone was not found" in notices(manuscript)[0].message


def test_broken_or_explosive_configuration_loses_only_itself(tmp_path):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)) + "toc: *a60"
    manuscript = lay_out(tmp_path, {"m.md": "", "_quarto.yml": "a: [", "myst.yml": bomb, "x.bib": ""}).manuscript(
        tmp_path / "m.md"
    )
    assert names(tmp_path, manuscript.bibliography_paths) == ["x.bib"]
    assert "_quarto.yml: not valid YAML" in notices(manuscript)[0].message


def test_libraries_must_be_bibliographies(tmp_path):
    workspace = lay_out(tmp_path, {"m.md": "", "z/all.bib": "", "key.pem": ""}, libraries=["z/all.bib", "key.pem"])
    manuscript = workspace.manuscript(tmp_path / "m.md")
    assert names(tmp_path, manuscript.library_paths) == ["z/all.bib"]
    assert "key.pem" in notices(manuscript)[0].message


def test_a_bibliography_in_filecontents_needs_no_file(tmp_path):
    entry = "\n@book{a, title={On moss}}\n"
    text = "%\n\\begin{filecontents*}[overwrite]{\\jobname.bib}" + entry + "\\end{filecontents*}\n"
    workspace = lay_out(tmp_path, {"m.tex": text + document(r"\bibliography{\jobname}"), "spare.bib": ""})
    manuscript = workspace.manuscript(tmp_path / "m.tex")
    assert manuscript.embedded_bibliographies == ((tmp_path / "m.tex", "\n" + entry),)
    assert (manuscript.bibliography_paths, notices(manuscript)) == ((), ())
