"""Endurance over real pipes: random edits in many open files, with cancellations, closes, settings and changes on disk.

python -m benchmarks.soak [--edits 10000] [--files 20] [--seed 0]
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.editor import CITELSP, Buffer, Editor, Json

THRESHOLD = 0.2
ROUNDING = 0.01
_CANCELLED = -32800
# What follows an edit, in a hundred. "wait" is for its diagnostics; without that, the next edit overtakes the work.
_EVENTS = {"nothing": 64, "wait": 18, "request": 15, "close": 1, "settings": 0.5, "disk": 1, "project": 0.5}
_SUBJECTS = (
    "Sea ice",
    "The BRCA2 gene",
    "Random forests",
    "Our 𝛽 estimate",
    "Café culture",
    "Dark matter",
    "Zipf's law",
)
_VERBS = ("has been linked to", "was first described as", "is widely used for", "does not explain", "predicts")
_OBJECTS = ("early mortality", "protein folding", "word order", "the results below", "galaxy rotation 😀")
_PIECES = (
    *(" the", " model", " has", " shown", " earlier work", ",", ". ", ". It", " é", "𝛼", "\n", "\r\n", "\n\n", "\f"),
    *("\u2028", "{", "}", "$", "%", "*", "`", "\\", "~\\cite{ice}", "\\cite{}", " [@ice]", " [@]", "\\see{x}"),
)


@dataclass
class Report:
    faults: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    megabytes: list[int] = field(default_factory=list)  # after each tenth of the edits


class Soak:
    def __init__(self, editor: Editor, folder: Path, files: int, seed: int) -> None:
        self.editor, self.folder, self.random, self.report = editor, folder, random.Random(seed), Report()
        self.paths = [folder / f"part {n}.{'tex' if n % 2 else 'md'}" for n in range(files)]
        self.buffers: dict[Path, Buffer] = {}
        self.asked: set[int] = set()
        # The answer to a request shows that the server has seen all that was sent before it.
        self.witnesses: dict[int, tuple[str, int]] = {}
        self.seen: dict[str, int] = {}
        (folder / "citelsp.toml").write_text("")
        self.change_disk()
        for path in self.paths:
            path.write_bytes("\n\n".join(f"{self.sentence()} {self.sentence()}" for _ in range(8)).encode())
            self.buffers[path] = editor.open(path, path.read_bytes().decode())

    def sentence(self) -> str:
        words = (self.random.choice(choices) for choices in (_SUBJECTS, _VERBS, _OBJECTS))
        return f"{' '.join(words)} in {self.random.randrange(1900, 2020)}."

    def run(self, edits: int) -> Report:
        path = self.paths[0]
        for done in range(1, edits + 1):
            if self.random.random() < 0.1:
                path = self.random.choice(self.paths)
            self.edit(self.buffers[path])
            self.disturb(path)
            if done % max(edits // 10, 1) == 0:
                self.editor.settle()
                self.audit()
                self.report.megabytes.append(psutil.Process(self.editor.process.pid).memory_info().rss // 10**6)
        self.compare_with_check()
        self.editor.wait(lambda: self.asked <= self.editor.responses.keys())
        self.audit()
        return self.report

    def edit(self, buffer: Buffer) -> None:
        start = self.random.randint(0, len(buffer.text))
        end = min(start + self.random.choice((0, 0, 1, 5, len(buffer.text) // 25)), len(buffer.text))
        start, end = (at - (buffer.text[at - 1 : at + 1] == "\r\n") for at in (start, end))  # no position lies there
        new = f" {self.sentence()}\n\n" if self.random.random() < 0.25 else self.random.choice(_PIECES)
        self.editor.edit(buffer, start, end, new)
        self.witnesses[self.ask("citelsp/status")] = buffer.uri, buffer.version

    def ask(self, method: str, params: object = None) -> int:
        number = self.editor.ask(method, params)
        self.asked.add(number)
        return number

    def disturb(self, path: Path) -> None:
        editor, buffer, heads = self.editor, self.buffers[path], self.random.random() < 0.5
        (event,) = self.random.choices(list(_EVENTS), list(_EVENTS.values()))
        offset = self.random.randint(0, len(buffer.text))
        if event == "wait":
            editor.diagnostics(buffer)
        elif event == "request":
            method = self.random.choice(("codeAction", "completion", "hover", "inlayHint", "diagnostic"))
            where = {"position": buffer.position(offset), "range": buffer.range(offset, len(buffer.text))}
            number = self.ask(f"textDocument/{method}", buffer.identifier | where | {"context": _context(method)})
            if heads:
                editor.notify("$/cancelRequest", {"id": number})
        elif event == "close":
            editor.close(buffer)
            self.buffers[path] = editor.open(path, buffer.text, version=buffer.version + 1)
        elif event == "settings":
            thresholds, debounces = (0, 0.5, None), (0, 0, 5)
            chosen = {"threshold": self.random.choice(thresholds), "debounceMs": self.random.choice(debounces)}
            editor.configure(chosen | {"inlayHints": heads, "checkCited": self.random.random() < 0.3})
        elif event == "disk":
            self.change_disk()
            if heads:
                editor.notify("workspace/didChangeWatchedFiles", {"changes": []})
        elif event == "project":
            call = {"command": "citelsp.checkProject", "arguments": [{"uri": buffer.uri}]}
            number = self.ask("workspace/executeCommand", call)
            if heads:
                editor.notify("$/cancelRequest", {"id": number})

    def change_disk(self) -> None:
        macro = self.random.choice(("\\cite{#1}", "see #1"))
        parts = "".join(f"\\input{{{path.stem}}}\n" for path in self.paths if path.suffix == ".tex")
        preamble = f"\\documentclass{{book}}\n\\newcommand{{\\see}}[1]{{{macro}}}\n"
        (self.folder / "main.tex").write_text(f"{preamble}\\begin{{document}}\n{parts}\\end{{document}}\n")
        (self.folder / "refs.bib").write_bytes(f"@book{{ice, title = {{{self.sentence()}}}}}\n".encode())

    def audit(self) -> None:
        """Go through what has arrived, in order, and forget it."""
        arrived = self.editor.received[:]
        del self.editor.received[: len(arrived)]
        for message in arrived:
            if "method" not in message and message["id"] in self.asked:
                self.audit_response(message)
            elif message.get("method") == "window/showMessage":
                self.report.faults.append(f"a message was shown: {message['params']['message']}")
            elif message.get("method") == "textDocument/publishDiagnostics":
                params = message["params"]
                self.report.counts["diagnostics published"] += 1
                if "version" in params and params["version"] < self.seen.get(params["uri"], 0):
                    self.report.faults.append(f"stale diagnostics for version {params['version']} of {params['uri']}")

    def audit_response(self, response: Json) -> None:
        self.asked.remove(response["id"])
        del self.editor.responses[response["id"]]
        self.report.counts["requests answered"] += 1
        if witness := self.witnesses.pop(response["id"], None):
            self.seen[witness[0]] = witness[1]
        if "error" in response and response["error"]["code"] == _CANCELLED:
            self.report.counts["of them as cancelled"] += 1
        elif "error" in response:
            self.report.faults.append(f"a request failed: {response['error']}")

    def compare_with_check(self) -> None:
        for path, buffer in self.buffers.items():
            path.write_bytes(buffer.text.encode())
        self.editor.configure({"threshold": THRESHOLD})
        self.editor.notify("textDocument/didSave", self.buffers[self.paths[0]].identifier)
        self.editor.settle()
        options = ["--format", "json", "--no-cache", "--device", "cpu", "--threshold", str(THRESHOLD)]
        run = subprocess.run([*CITELSP, "check", self.folder, *options], capture_output=True)
        checked = json.loads(run.stdout)
        for path, buffer in self.buffers.items():
            in_code_points = Buffer(buffer.uri, buffer.text, "utf-32")
            theirs = {
                in_code_points.offset({"line": found["line"] - 1, "character": found["column"] - 1}): found[
                    "confidence"
                ]
                for found in checked["findings"]
                if Path(found["path"]).name == path.name
            }
            diagnostics = self.editor.diagnostics(buffer)
            needed = [found for found in diagnostics if found["code"] == "citation-needed"]
            ours = {self.place_of(buffer, found): found["data"]["confidence"] for found in needed}
            for offset, confidence in (ours | theirs).items():
                if offset in ours and offset in theirs:
                    self.report.counts["findings that equal those of a fresh check"] += 1
                elif abs(confidence - THRESHOLD) > ROUNDING:
                    finder = "the server" if offset in ours else "check"
                    self.report.faults.append(f"only {finder} has a finding at offset {offset} of {path.name}")
            unfinished = sum(Path(found["path"]).name == path.name for found in checked["unfinished"])
            if unfinished != sum(found["code"] == "citation-unfinished" for found in diagnostics):
                self.report.faults.append(f"the unfinished citations of {path.name} differ")

    def place_of(self, buffer: Buffer, diagnostic: Json) -> int:
        asked = buffer.identifier | {"range": diagnostic["range"], "context": _context("codeAction")}
        first, *_ = self.editor.request("textDocument/codeAction", asked)
        return buffer.offset(first["edit"]["changes"][buffer.uri][0]["range"]["start"])


def _context(method: str) -> Json:
    return {"triggerKind": 1} if method == "completion" else {"diagnostics": []}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--files", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as name, Editor(Path(name) / "cache") as editor:
        folder = Path(os.path.realpath(name)) / "book"
        folder.mkdir()
        editor.initialize({"debounceMs": 0, "device": "cpu"}, rootUri=folder.as_uri())
        report = Soak(editor, folder, arguments.files, arguments.seed).run(arguments.edits)
    print(f"{arguments.edits} edits in {arguments.files} files, in {time.perf_counter() - began:.0f} s")
    print(*(f"{count} {what}" for what, count in report.counts.items()), sep="\n")
    print("MB after each tenth:", *report.megabytes)
    print(f"{len(report.faults)} faults", *report.faults[:20], sep="\n")
    raise SystemExit(bool(report.faults))


if __name__ == "__main__":
    main()
