from importlib.metadata import version


def rows(outcome):
    return {line[:14].strip(): line[14:] for line in outcome.out.splitlines()}


def test_it_shows_the_installation_and_what_is_found_for_a_file(citelsp, paper):
    citelsp("check", "--device", "cpu")  # on a new machine, this fetches the base model
    outcome = citelsp("doctor", "methods.tex", "--device", "cpu")
    shown = rows(outcome)
    assert (outcome.status, outcome.err) == (0, "")
    assert (shown["citelsp"], shown["torch"]) == (version("citelsp"), version("torch"))
    assert (shown["root"], shown["style"]) == ("main.tex (2 files in all)", "'~\\citep{}'")
    assert shown["bibliography"] == "refs.bib (2 references)"
    assert shown["device"].startswith("cpu") and "default.safetensors" in shown["model"] and "trial" in shown


def test_it_downloads_nothing(citelsp, write, monkeypatch):
    monkeypatch.setattr("citelsp.predict.base_model.cached_base_model", lambda _: None)
    monkeypatch.delattr("citelsp.predict.hub.download")
    outcome = citelsp("doctor", "--method", "gm-s2orc")
    assert outcome.status == 0 and rows(outcome)["base model"].startswith("not downloaded yet")


def test_each_fault_is_named_and_hides_no_other(citelsp, write):
    write("citelsp.toml", "sensitivity = 'loud'")
    outcome = citelsp("doctor", "gone.tex", "--model", "gone.safetensors")
    faults = outcome.err.splitlines()
    assert outcome.status == 2 and "device" in rows(outcome)
    assert [name in fault for name, fault in zip(("loud", "gone.tex", "gone.safetensors"), faults, strict=True)] == [
        True
    ] * 3
