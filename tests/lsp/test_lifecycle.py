import subprocess
import sys
import time

import psutil
import pytest

from benchmarks.editor import RequestError

SENTENCE = "Rivers that rise in the mountains run low in late summer.\n"


def code_of(editor, method, params=None):
    with pytest.raises(RequestError) as error:
        editor.request(method, params)
    return error.value.code


def test_from_start_to_exit(fresh):
    assert code_of(fresh, "citelsp/status") == -32002
    answer = fresh.initialize(capabilities={"textDocument": {"from a later protocol": 1, "hover": "odd"}})
    assert answer["serverInfo"]["name"] == "citelsp" and "diagnosticProvider" not in answer["capabilities"]
    assert fresh.request("citelsp/status") == {"state": "idle", "device": "auto", "message": "", "tokensComputed": 0}
    assert fresh.request("shutdown") is None
    assert code_of(fresh, "citelsp/status") == -32600
    fresh.notify("exit")
    assert fresh.process.wait(60) == 0


def test_it_exits_when_its_input_closes_even_while_loading(fresh, project):
    fresh.initialize()
    fresh.open(project / "a.md", SENTENCE)
    fresh.wait(lambda: fresh.sent("citelsp/status"))
    fresh.process.stdin.close()
    assert fresh.process.wait(60) == 1


def test_it_exits_when_its_editor_dies_although_its_input_stays_open(fresh):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        fresh.initialize(processId=editor.pid)
        fresh.request("citelsp/status")
        editor.kill()
    assert fresh.process.wait(60) == 1


def test_loading_is_shown_and_then_the_device(capable):
    at_start = capable.at_start
    states = [message["params"]["state"] for message in at_start if message.get("method") == "citelsp/status"]
    kinds = [message["params"]["value"]["kind"] for message in at_start if message.get("method") == "$/progress"]
    assert "loading" in states and states[-1] == "idle"
    assert (kinds[0], kinds[-1]) == ("begin", "end")
    status = capable.request("citelsp/status", {})
    assert status["device"] == "cpu" and status["tokensComputed"] > 0


def test_a_model_that_fails_is_shown_once_and_the_rest_goes_on(plain, project):
    (project / "broken.safetensors").write_text("half a download")
    plain.configure({"model": str(project / "broken.safetensors")})
    buffer = plain.open(project / "a.md", f"{SENTENCE}It is so [@].")
    plain.settle()
    plain.edit(buffer, 0, 0, "Lakes freeze later than they used to. ")
    assert [found["code"] for found in plain.diagnostics(buffer)] == ["citation-unfinished"]
    assert plain.at("completion", buffer, len(buffer.text) - 2)["items"]
    with pytest.raises(RequestError, match=r"broken\.safetensors"):
        plain.command("citelsp.checkProject", {"uri": buffer.uri})
    (message,) = plain.messages()
    assert "broken.safetensors" in message and plain.settle()["state"] == "error"
    plain.configure({})
    plain.wait(lambda: len(plain.published[buffer.uri]["diagnostics"]) == 3)
    assert plain.settle()["state"] == "idle"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"{not json", -32700),
        (b"\xff\xfe\xfd", -32700),
        (b"", -32700),
        (b"[" * 100_000, -32700),
        (b"[]", -32600),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "citelsp/status"}', -32600),
        (b'{"jsonrpc": "2.0", "method": 7}', -32600),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_message_gets_an_error(plain, body, code):
    plain.write(b"stray words\r\nContent-Length: many\r\n\r\nmore content-length: %d\r\n\r\n%s" % (len(body), body))
    with pytest.raises(RequestError) as error:
        plain.answer(None)
    assert error.value.code == code
    assert plain.request("citelsp/status")


def test_a_stray_byte_within_a_string_does_not_lose_the_message(plain):
    body = b'{"jsonrpc": "2.0", "id": "latin", "method": "citelsp/status", "params": {"text": "caf\xe9"}}'
    plain.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    assert "device" in plain.answer("latin")


def test_wrong_requests_are_answered_and_wrong_notifications_ignored(plain, project):
    unopened = {"textDocument": {"uri": (project / "a.md").as_uri(), "version": 2}}
    plain.notify("textDocument/didChange", unopened | {"contentChanges": [{"text": ""}]})
    for method in ("textDocument/didOpen", "textDocument/hover", "$/cancelRequest", "no/such"):
        plain.notify(method, {"textDocument": 3})
    plain.send({"id": "never asked", "result": None})
    assert code_of(plain, "no/such") == -32601
    assert code_of(plain, "initialize", {"capabilities": {}}) == -32600
    assert code_of(plain, "textDocument/hover", {"position": "here"}) == -32602
    assert code_of(plain, "workspace/executeCommand", {"command": "no.such"}) == -32602
    assert code_of(plain, "workspace/executeCommand", {"command": "citelsp.dismiss", "arguments": [{}]}) == -32602
    assert plain.request("textDocument/hover", unopened | {"position": {"line": 9, "character": 9}}) is None
    assert plain.diagnostics(plain.open("file://[odd/a.md", f"Half a pair \ud835 is here. {SENTENCE}"))
    assert plain.messages() == []


def test_an_idle_server_does_not_spin(plain, project):
    plain.settled(plain.open(project / "a.md", SENTENCE))
    plain.at("completion", plain.open(project / "b.md", "It is so [@]."), 11)  # waits for the bibliography's index
    plain.settle()
    server = psutil.Process(plain.process.pid)
    before = server.num_ctx_switches().voluntary
    time.sleep(2)
    assert server.num_ctx_switches().voluntary - before < 20
