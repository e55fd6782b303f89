import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { lock } from "proper-lockfile";
import { programInEnvironment, thisComputer } from "../programs";
import type { Python } from "./python";
import type { TorchBuild } from "./torch";

export interface Watcher {
  signal: AbortSignal;
  log(line: string): void;
  show(step: string): void;
}

/** Turns pip's lines into what a progress message should say, or undefined where it should stay. */
export function pipNarrator(): (line: string) => string | undefined {
  let download = "";
  return (line) => {
    const file = /^\s*Downloading (?:\S*\/)?([^/\s-]+)-\S+ \((.+)\)/.exec(line);
    if (file) {
      download = `downloading ${file[1]} (${file[2]})`;
      return download;
    }
    const bytes = /^Progress (\d+) of ([1-9]\d*)/.exec(line);
    if (bytes) return `${download}, ${Math.floor((100 * Number(bytes[1])) / Number(bytes[2]))}%`;
    return line.startsWith("Installing collected packages") ? "unpacking, which can take a few minutes" : undefined;
  };
}

/** The cause of a failed installation in the user's terms, from all that pip wrote. */
export function explainFailure(output: string): string {
  if (/No space left|not enough space|quota exceeded/i.test(output)) return "the disk is full";
  if (/after connection broken|Read timed out|SSLError/.test(output)) {
    return "a download failed. Check your connection, or the setting http.proxy";
  }
  if (/No matching distribution found for torch/.test(output)) {
    return "the index has no PyTorch for this computer and Python. See the settings under citelsp.install";
  }
  const lines = output.trim().split("\n");
  return (lines.findLast((line) => /^error/i.test(line)) ?? lines.at(-1) ?? "").replace(/\.$/, "");
}

/** The virtual environment that the extension keeps for the server. */
export class Environment {
  readonly server: string;
  private readonly folder: string;
  private readonly python: string;
  /** Written last, so that an interrupted installation is never taken for a finished one. */
  private readonly receipt: string;

  constructor(
    private readonly storage: string,
    private readonly wheelFolder: string,
    private readonly proxy: () => Record<string, string>,
  ) {
    // A short name: PyTorch's own paths come close to Windows' limit.
    this.folder = path.join(storage, "env");
    this.server = programInEnvironment(thisComputer, this.folder, "citelsp");
    this.python = programInEnvironment(thisComputer, this.folder, "python");
    this.receipt = path.join(this.folder, "citelsp-receipt.json");
  }

  state(): "absent" | "outdated" | "current" {
    // The link to Python dangles once the Python that made it is removed.
    if (!fs.existsSync(this.receipt) || !thisComputer.isProgram(this.python)) return "absent";
    return fs.readFileSync(this.receipt, "utf8") === this.expectedReceipt() ? "current" : "outdated";
  }

  async create(python: Python, torch: TorchBuild, watcher: Watcher): Promise<void> {
    await this.alone(watcher, async () => {
      fs.rmSync(this.receipt, { force: true });
      const progress = python.pipReportsBytes ? ["--progress-bar", "raw"] : [];
      await this.run("preparing", python.program, ["-I", "-m", "venv", "--clear", this.folder], watcher);
      // pip takes the newest version on any index, so an extra one in its configuration would bring a CUDA build.
      const index = torch.index ? { PIP_INDEX_URL: torch.index, PIP_EXTRA_INDEX_URL: torch.index } : {};
      await this.pip("PyTorch", [...progress, "--no-deps", "torch"], watcher, index);
      await this.pip("libraries", [...progress, this.wheel()], watcher);
      await this.finish(watcher);
    });
  }

  /** Brings in the server that a new release of the extension carries, whatever its version number. */
  async update(watcher: Watcher): Promise<void> {
    await this.alone(watcher, async () => {
      if (this.state() === "current") return;
      await this.pip("libraries", [this.wheel()], watcher);
      await this.pip("the checker", ["--force-reinstall", "--no-deps", this.wheel()], watcher);
      await this.finish(watcher);
    });
  }

  /** Always by its path: the name on PyPI is not ours. */
  private wheel(): string {
    const name = fs.readdirSync(this.wheelFolder).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("this build of the extension carries no server");
    return path.join(this.wheelFolder, name);
  }

  private expectedReceipt(): string {
    const wheel = createHash("sha256").update(fs.readFileSync(this.wheel())).digest("hex");
    return JSON.stringify({ version: 1, wheel });
  }

  private async finish(watcher: Watcher): Promise<void> {
    await this.run("trying it", this.server, ["--version"], watcher);
    fs.writeFileSync(this.receipt, this.expectedReceipt());
  }

  /** Every window runs its own copy of the extension, and they share this environment. */
  private async alone(watcher: Watcher, work: () => Promise<void>): Promise<void> {
    watcher.show("waiting for another window's installation");
    let release: (() => Promise<void>) | undefined;
    while (!release) {
      watcher.signal.throwIfAborted();
      const options = { stale: 60_000, retries: 1, onCompromised: (error: Error) => watcher.log(error.message) };
      release = await lock(this.folder, { ...options, realpath: false }).catch((error: NodeJS.ErrnoException) => {
        if (error.code === "ELOCKED") return undefined;
        throw error;
      });
    }
    await work().finally(release);
  }

  private pip(step: string, args: string[], watcher: Watcher, variables = {}): Promise<void> {
    const install = [
      "-I",
      "-u",
      "-m",
      "pip",
      "install",
      "--no-input",
      "--disable-pip-version-check",
      "--prefer-binary",
    ];
    // A "user = true" in pip's configuration is an error in a virtual environment.
    return this.run(step, this.python, [...install, "--no-user", ...args], watcher, { ...this.proxy(), ...variables });
  }

  private run(step: string, program: string, args: string[], watcher: Watcher, variables = {}): Promise<void> {
    watcher.show(step);
    watcher.log([program, ...args].join(" "));
    const env = { ...process.env, ...variables };
    const child = spawn(program, args, { cwd: this.storage, env, signal: watcher.signal, windowsHide: true });
    const narrate = pipNarrator();
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      createInterface(stream).on("line", (line) => {
        const news = narrate(line);
        if (news) watcher.show(`${step}: ${news}`);
        if (line.startsWith("Progress ")) return;
        output += `${line}\n`;
        watcher.log(line);
      });
    }
    return new Promise((resolve, reject) => {
      child.on("error", reject);
      child.on("close", (status) =>
        status === 0 ? resolve() : reject(new Error(explainFailure(output) || `${program} ended with ${status}`)),
      );
    });
  }
}
