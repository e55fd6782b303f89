NAMED = "\\section{Ice}\nGlacier retreat can be forecast from satellite images with GlacierNet.\n"


def test_hover_gives_the_confidence_and_only_the_likely_references(plain, project):
    buffer = plain.open(project / "a.tex", NAMED)
    (found,) = plain.diagnostics(buffer)
    hover = plain.at("hover", buffer, buffer.offset(found["range"]["start"]))
    assert hover["range"] == found["range"] and hover["contents"]["kind"] == "plaintext"
    heading, _, best = hover["contents"]["value"].splitlines()
    assert abs(int(heading.split()[2].rstrip("%")) - 100 * found["data"]["confidence"]) < 1
    assert "okafor2019" in best and best.partition("%): ")[2]
    assert plain.at("hover", buffer, 2) is None


def test_a_title_stays_text(capable, project):
    (project / "refs.bib").unlink()
    (project / "refs.json").write_text('[{"id": "k", "type": "book", "title": "![x](y.png) *a* `b` moraines"}]')
    buffer = capable.open(project / "a.md", "Moraines [@].")
    contents = capable.at("hover", buffer, 10)["contents"]
    assert contents["kind"] == "markdown"
    assert "\\!\\[x\\](y.png)" in contents["value"]
