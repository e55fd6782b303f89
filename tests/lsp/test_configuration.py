SENTENCE = "Rivers that rise in the mountains run low in late summer.\n"


def test_settings_apply_at_once_over_the_initialization_options(plain, project):
    buffer = plain.open(project / "a.md", SENTENCE)
    plain.configure({"severity": "warning"})
    assert [found["severity"] for found in plain.settled(buffer)] == [2]
    plain.configure({"threshold": 1})
    assert plain.settled(buffer) == []


def test_settings_are_asked_for_when_the_notification_holds_none(capable, project):
    assert any(message.get("method") == "workspace/configuration" for message in capable.at_start)
    buffer = capable.open(project / "a.md", SENTENCE)
    assert capable.pull(buffer)
    capable.configuration = {"ignoreFiles": ["a.md"]}
    capable.notify("workspace/didChangeConfiguration", {"settings": None})
    capable.wait(lambda: capable.sent("workspace/diagnostic/refresh"))
    assert capable.pull(buffer) == []


def test_a_wrong_setting_is_named_once_and_the_rest_apply(plain, project):
    buffer = plain.open(project / "a.md", SENTENCE)
    plain.configure({"treshold": 1, "severity": "hint", "server": {"path": ""}})
    plain.edit(buffer, 0, 0, "\n")
    assert [found["severity"] for found in plain.settled(buffer)] == [4]
    (message,) = plain.messages()
    assert "'treshold'" in message


def test_null_lets_the_projects_file_show_through(plain, project):
    (project / "citelsp.toml").write_text("sensitivity = 'high'")
    plain.configure({"threshold": None, "sensitivity": None})
    here = {"uri": (project / "a.md").as_uri()}
    assert plain.command("citelsp.strictness", here) == {"sensitivity": "high", "threshold": None}
    plain.configure({"sensitivity": "low"})
    assert plain.command("citelsp.strictness", here) == {"sensitivity": "low", "threshold": None}


def test_a_change_on_disk_is_noticed_without_any_word_from_the_client(plain, project):
    buffer = plain.open(project / "a.md", SENTENCE)
    assert plain.settled(buffer)
    (project / "citelsp.toml").write_text("ignoreFiles = ['a.md']")
    plain.wait(lambda: plain.published[buffer.uri]["diagnostics"] == [])


def test_a_client_that_can_watch_files_is_asked_to(capable, project):
    (request,) = [message for message in capable.at_start if message.get("method") == "client/registerCapability"]
    (registration,) = request["params"]["registrations"]
    assert "bib," in registration["registerOptions"]["watchers"][0]["globPattern"]
    buffer = capable.open(project / "a.md", "It is so [@].")
    assert len(capable.at("completion", buffer, 11)["items"]) == 2
    (project / "refs.bib").write_text("@book{new, title = {New}}")
    changed = {"uri": (project / "refs.bib").as_uri(), "type": 2}
    capable.notify("workspace/didChangeWatchedFiles", {"changes": [changed]})
    assert [item["label"] for item in capable.at("completion", buffer, 11)["items"]] == ["new"]


def test_an_untrusted_project_cannot_choose_the_model(fresh, project):
    (project / "citelsp.toml").write_text("model = 'theirs.safetensors'")
    (project / "theirs.safetensors").write_text("not a model")
    fresh.initialize({"trusted": False, "threshold": 0}, {"general": {"positionEncodings": ["utf-32"]}})
    buffer = fresh.open(project / "a.md", f"{SENTENCE}😀 It is so [@].")
    needed, unfinished = fresh.settled(buffer)
    assert (needed["code"], unfinished["range"]["start"]) == ("citation-needed", {"line": 1, "character": 11})
    assert fresh.messages() == []


def test_a_relative_model_is_looked_for_in_the_workspace(fresh, project):
    fresh.initialize({"model": "models/own.safetensors"}, rootUri=project.as_uri())
    fresh.open(project / "a.md", SENTENCE)
    assert str(project / "models/own.safetensors") in fresh.settle()["message"]
