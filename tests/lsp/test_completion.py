import pytest

NAMED = "Glacier retreat can be forecast from satellite images with GlacierNet"


def complete(editor, path, marked):
    buffer = editor.open(path, marked.replace("|", ""))
    return buffer, editor.at("completion", buffer, marked.index("|"))


@pytest.mark.parametrize(
    ("name", "typed", "completed"),
    [
        ("a.tex", "~\\citep{|}.", "~\\citep{okafor2019}."),
        ("a.tex", "~\\autocite[see][]{x, ok|a}.", "~\\autocite[see][]{x, okafor2019}."),
        ("a.tex", " \\cite{|", " \\cite{okafor2019"),
        ("a.md", " [@|].", " [@okafor2019]."),
        ("a.md", " {cite:p}`o|`.", " {cite:p}`okafor2019`."),
    ],
)
def test_the_entry_that_fits_comes_first_and_replaces_the_key(plain, project, name, typed, completed):
    buffer, answer = complete(plain, project / name, NAMED + typed)
    items = sorted(answer["items"], key=lambda item: item["sortText"])
    assert [item["label"] for item in items] == ["okafor2019", "brandt2004"]
    assert buffer.edited(items[0]["textEdit"]) == NAMED + completed


def test_the_order_follows_the_sentence(plain, project):
    _, answer = complete(plain, project / "a.tex", "The soil of alpine meadows holds little nitrogen~\\cite{|}.")
    assert answer["items"][0]["label"] == "brandt2004"


@pytest.mark.parametrize(("name", "text"), [("a.tex", "See \\ref{|}."), ("a.md", "Write to ada@|")])
def test_nothing_outside_a_citation(plain, project, name, text):
    assert complete(plain, project / name, text)[1] is None


def test_a_key_that_pandoc_cannot_hold_plainly_is_quoted(plain, project):
    (project / "refs.bib").write_text("@book{odd., title = {Odd}}")
    buffer, answer = complete(plain, project / "a.md", "It is so [@|].")
    assert buffer.edited(answer["items"][0]["textEdit"]) == "It is so [@{odd.}]."


def test_a_huge_bibliography_is_narrowed_by_what_is_typed(plain, project):
    (project / "refs.bib").write_text("".join(f"@book{{key{n}x, title = {{Volume {n}}}}}\n" for n in range(600)))
    _, everything = complete(plain, project / "a.tex", "It is so~\\cite{|}.")
    _, narrowed = complete(plain, project / "b.tex", "It is so~\\cite{key599|}.")
    assert everything["isIncomplete"] and len(everything["items"]) == 500
    assert [item["label"] for item in narrowed["items"]] == ["key599x"]


@pytest.mark.parametrize(
    ("name", "typed"),
    [("a.tex", "~\\cite{okafor2019, |}."), ("a.tex", "~\\cite{okafor2019, |"), ("a.md", " [@okafor2019; @|].")],
)
def test_a_key_that_the_citation_holds_is_not_offered_again(plain, project, name, typed):
    buffer, answer = complete(plain, project / name, NAMED + typed)
    (item,) = answer["items"]
    assert buffer.edited(item["textEdit"]) == NAMED + typed.replace("|", "brandt2004")


def test_a_space_asks_anew_only_after_a_comma(plain, project):
    buffer = plain.open(project / "a.tex", "It is so~\\cite{ okafor2019, }.")
    asked = buffer.identifier | {"context": {"triggerKind": 2, "triggerCharacter": " "}}
    first, second = (
        plain.request("textDocument/completion", asked | {"position": buffer.position(buffer.text.index(before))})
        for before in ("okafor", "}")
    )
    assert (first, len(second["items"])) == (None, 1)
