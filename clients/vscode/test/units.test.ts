import assert from "node:assert/strict";
import { test } from "node:test";
import { explainFailure, pipNarrator } from "../src/install/environment";
import { findPython } from "../src/install/python";
import { describeDownloads, torchBuilds } from "../src/install/torch";
import { type Computer, findProgram, programInEnvironment, thisComputer } from "../src/programs";
import { proxyVariables } from "../src/proxy";
import { step } from "../src/strictness";

/** A computer with these programs, each with what it prints. */
function computer(platform: NodeJS.Platform, searchPath: string, programs: Record<string, string>): Computer {
  return {
    platform,
    searchPath,
    home: platform === "win32" ? "C:\\Users\\Zoë" : "/home/zoe",
    isProgram: (file) => file in programs,
    outputOf: async (program) => programs[program],
  };
}

function python(program: string, faults = {}): Record<string, string> {
  return { [program]: JSON.stringify({ program, version: "3.12", recent: true, wide: true, venv: true, ...faults }) };
}

async function adviceOn(machine: Computer, chosen = ""): Promise<string> {
  const found = await findPython(machine, chosen);
  assert.ok("advice" in found);
  return found.advice;
}

test("programs are found on Windows, by name and by path", () => {
  const program = "C:\\Users\\Zoë\\my tools\\citelsp.exe";
  const windows = computer("win32", 'C:\\Windows;"C:\\Users\\Zoë\\my tools"', { [program]: "" });
  for (const name of ["citelsp", "citelsp.exe", program, ` "${program}" `, "~\\my tools\\citelsp"]) {
    assert.equal(findProgram(windows, name), program);
  }
  assert.equal(programInEnvironment(windows, "C:\\env", "python"), "C:\\env\\Scripts\\python.exe");
});

test("only a trusted folder is searched by a relative path", () => {
  const linux = computer("linux", ".::bin", { citelsp: "", "bin/citelsp": "", "/paper/bin/citelsp": "" });
  assert.equal(findProgram(linux, "citelsp", "/paper"), undefined);
  assert.equal(findProgram(linux, "bin/citelsp"), undefined);
  assert.equal(findProgram(linux, "bin/citelsp", "/paper"), "/paper/bin/citelsp");
  assert.equal(findProgram(linux, `\${workspaceFolder}/bin/citelsp`, "/paper"), "/paper/bin/citelsp");
});

test("an unsuitable Python is passed over, or named with the remedy", async () => {
  const old = python("/bin/python3", { version: "3.9", recent: false });
  const found = await findPython(computer("linux", "/bin", { ...old, ...python("/bin/python") }), "");
  assert.equal("program" in found && found.program, "/bin/python");
  assert.match(await adviceOn(computer("linux", "/bin", old)), /\/bin\/python3 is Python 3\.9\. Install one/);
  assert.match(await adviceOn(computer("linux", "/bin", old), "python3"), /setting citelsp\.install\.python/);
  const debian = computer("linux", "/bin", python("/bin/python3", { venv: false }));
  assert.match(await adviceOn(debian), /apt install python3\.12-venv/);
  assert.match(await adviceOn(computer("win32", "C:\\", python("C:\\py.exe", { wide: false }))), /32-bit/);
  const storeAlias = computer("win32", "C:\\", { "C:\\python.exe": "Python was not found" });
  assert.match(await adviceOn(storeAlias), /none was found/);
});

test("a real Python is found on PATH", async () => {
  const found = await findPython(thisComputer, "");
  assert.ok("program" in found && thisComputer.isProgram(found.program), JSON.stringify(found));
});

test("the CUDA build is offered only beside a GPU, and never as the first choice", async () => {
  const cpu = { gpu: false, index: "https://download.pytorch.org/whl/cpu" };
  assert.deepEqual(await torchBuilds(computer("linux", "/bin", {}), ""), [cpu]);
  assert.deepEqual(await torchBuilds(computer("linux", "/bin", { "/bin/nvidia-smi": "No devices found." }), ""), [cpu]);
  assert.deepEqual(await torchBuilds(computer("darwin", "/bin", {}), ""), [{ gpu: false, index: undefined }]);
  const both = await torchBuilds(computer("linux", "/bin", { "/bin/nvidia-smi": "GPU 0: Some card" }), "");
  assert.deepEqual(both, [cpu, { gpu: true, index: undefined }]);
  assert.match(describeDownloads(both), /PyTorch \(\d+ MB, or [\d.]+ GB for the GPU\)/);
  const windows = await torchBuilds(computer("win32", "C:\\", { "C:\\nvidia-smi.exe": "GPU 0: Some card" }), "");
  assert.match(windows[1]?.index ?? "", /\/cu130$/);
});

test("pip's output becomes progress, and the cause of a failure", () => {
  const lines = [
    "Collecting torch",
    "  Downloading https://example.org/cpu/torch-2.9.0%2Bcpu-cp312-cp312-linux_x86_64.whl (184.4 MB)",
    "Progress 50 of 200",
  ];
  const download = "downloading torch (184.4 MB)";
  assert.deepEqual(lines.map(pipNarrator()), [undefined, download, `${download}, 25%`]);
  const noTorch = "ERROR: No matching distribution found for torch\n";
  assert.match(explainFailure(noTorch), /no PyTorch for this computer/);
  assert.match(explainFailure(`WARNING: Retrying after connection broken by 'x'\n${noTorch}`), /your connection/);
  assert.equal(explainFailure("ERROR: [Errno 28] No space left on device"), "the disk is full");
  assert.equal(explainFailure("one\nERROR: Something else.\nhint"), "ERROR: Something else");
});

test("VS Code's proxy becomes the variables that Python reads", () => {
  const proxy = "http://proxy.example:3128";
  const variables = proxyVariables({ proxy, noProxy: ["a.example", "b.example"] });
  assert.deepEqual([variables.https_proxy, variables.HTTP_PROXY], [proxy, proxy]);
  assert.equal(variables.no_proxy, "a.example,b.example");
  assert.ok(!("no_proxy" in proxyVariables({ proxy, noProxy: [] })));
  assert.deepEqual([proxyVariables({ proxy: "" }), proxyVariables({ proxy, proxySupport: "off" })], [{}, {}]);
});

test("stricter and looser move the setting that is in force", () => {
  assert.deepEqual(step({ sensitivity: "medium", threshold: null }, 1), ["sensitivity", "high"]);
  assert.equal(step({ sensitivity: "low", threshold: null }, -1), undefined);
  assert.deepEqual(step({ sensitivity: "low", threshold: 0.3 }, 1), ["threshold", 0.2]);
  assert.deepEqual(step({ sensitivity: "low", threshold: 0.95 }, -1), ["threshold", 1]);
  assert.equal(step({ sensitivity: "low", threshold: 0 }, 1), undefined);
});
