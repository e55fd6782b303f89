from citelsp.project.bibliography.reading import bibliography, references
from citelsp.project.workspace import Workspace

PAPER = "\\documentclass{article}\n\\begin{document}\nSome words stand here.\n%s\n\\end{document}\n"


def manuscript(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Workspace(folders=(folder,)).manuscript(folder / next(iter(files)))


def test_files_and_bibitems_are_merged(tmp_path):
    ending = "\\bibliography{r}\n\\begin{thebibliography}{9}\n\\bibitem{b} Bo Li. On fog. 1990.\n\\end{thebibliography}"
    found = references(manuscript(tmp_path, {"main.tex": PAPER % ending, "r.bib": "@misc{a, title={On rain}}"}))
    assert [(reference.key, reference.title) for reference in found] == [("a", "On rain"), ("b", "On fog")]


def test_a_bibliography_written_inside_the_manuscript(tmp_path):
    embedded = "\\begin{filecontents}{r.bib}\n@misc{a, title={On rain}}\n\\end{filecontents}\n"
    found = references(manuscript(tmp_path, {"main.tex": embedded + PAPER % "\\bibliography{r}"}))
    assert [reference.title for reference in found] == ["On rain"]


def test_front_matter_items_and_manubot_aliases(tmp_path):
    text = "---\nreferences:\n- id: doi:10.5555/FOG\n  title: On fog\n---\n\n"
    text += "Fog [@tag:fog].\n\n[@tag:fog]: doi:10.5555/fog\n"
    found = references(manuscript(tmp_path, {"paper.md": text}))
    assert [(entry.key, entry.title) for entry in found] == [("tag:fog", "On fog"), ("doi:10.5555/FOG", "On fog")]


def test_a_file_that_is_not_utf8_is_read_with_a_warning(tmp_path):
    files = {
        "main.tex": PAPER % "\\bibliography{old,new}",
        "old.bib": b"@misc{a, title={\xe9}}",
        "new.bib": "@misc{b,}",
    }
    found = bibliography(manuscript(tmp_path, files))
    assert [(reference.key, reference.title) for reference in found.references] == [("a", "é"), ("b", "")]
    assert [(problem.path.name, "UTF-8" in problem.message) for problem in found.problems] == [("old.bib", True)]


def test_an_edit_to_the_text_reads_no_entry_again_and_one_to_the_bibliography_does(tmp_path):
    main, source = tmp_path / "main.tex", PAPER % "\\bibliography{r}"
    before = references(manuscript(tmp_path, {"main.tex": source, "r.bib": "@misc{a, title={A}}"}))
    edited = Workspace(folders=(tmp_path,)).with_buffer(main, source.replace("Some", "Other"))
    assert references(edited.manuscript(main)) is before
    assert references(edited.with_buffer(tmp_path / "r.bib", "@misc{b, title={B}}").manuscript(main))[0].key == "b"
