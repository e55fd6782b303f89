def test_hints_are_off_until_asked_for_and_mark_the_place_of_the_fix(capable, project):
    buffer = capable.open(project / "a.tex", "Rivers that rise in the mountains run low in late summer.\n")
    asked = buffer.identifier | {"range": buffer.range(0, len(buffer.text))}
    (found,) = capable.pull(buffer)
    assert capable.request("textDocument/inlayHint", asked) == []
    capable.configure({"inlayHints": True})
    capable.wait(lambda: capable.sent("workspace/inlayHint/refresh"))
    (hint,) = capable.request("textDocument/inlayHint", asked)
    (change,) = capable.actions(buffer, found["range"])["Insert an empty citation"]["edit"]["documentChanges"]
    assert hint["textEdits"] == change["edits"]
    assert hint["position"] == change["edits"][0]["range"]["start"]
