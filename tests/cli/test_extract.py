def test_json_lists_sentences_and_references(citelsp, paper):
    outcome = citelsp("extract", "main.tex", "--format", "json")
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.json["sentences"][2] == {
        "path": "methods.tex",
        "line": 2,
        "column": 1,
        "end_line": 3,
        "end_column": 23,
        "text": "We measured the age of each sample of moss.",
        "section": "Methods",
        "cited": False,
        "keys": [],
        "skipped": None,
    }
    assert [sentence["keys"] for sentence in outcome.json["sentences"] if sentence["cited"]] == [["ivy"], []]
    assert outcome.json["references"][0] == {"key": "ivy", "title": "How Ivy Climbs"}


def test_text_says_why_a_sentence_is_not_checked(citelsp, write):
    write(
        "a.tex",
        "\\begin{abstract}\nWe study the moss on walls.\n\\end{abstract}\n"
        "It is very old~\\cite{a,b}. We like it a lot.\n",
    )
    assert citelsp("extract").out.splitlines() == [
        "a.tex:2:1: [skipped: abstract] We study the moss on walls.",
        "a.tex:4:1: [cited: a, b] It is very old.",
        "a.tex:4:28: [uncited] We like it a lot.",
        "3 sentences: 1 uncited, 1 cited, 1 skipped. 0 references.",
    ]


def test_a_file_outside_the_working_folder_has_an_absolute_path(citelsp, paper, write, monkeypatch, tmp_path):
    monkeypatch.chdir(write("elsewhere/notes.txt", "").parent)
    outcome = citelsp("extract", "../methods.tex", "--format", "json")
    assert outcome.json["sentences"][0]["path"] == str(tmp_path / "methods.tex")
