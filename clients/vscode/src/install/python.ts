import { type Computer, findProgram } from "../programs";

export interface Python {
  program: string;
  pipReportsBytes: boolean;
}

// PyTorch follows a new Python by some months, so the versions that it is known to have come first.
const PREFERRED_VERSIONS = ["3.13", "3.12", "3.14", "3.11"];

const DESCRIBE_YOURSELF = `
import json, sys
try:
    import ensurepip, venv
    pip = [int(part) for part in ensurepip.version().split(".")[:2]]
except Exception:
    pip = None
print(json.dumps({
    "program": sys.executable, "version": "%d.%d" % sys.version_info[:2], "recent": sys.version_info >= (3, 11),
    "wide": sys.maxsize > 2**32, "venv": pip is not None, "pipReportsBytes": (pip or []) >= [24, 1],
}))`;

interface Description extends Python {
  version: string;
  recent: boolean;
  wide: boolean;
  venv: boolean;
}

function usualCommands(platform: NodeJS.Platform): string[][] {
  if (platform === "win32") {
    return [...PREFERRED_VERSIONS.map((version) => ["py", `-${version}`]), ["python"], ["python3"], ["py", "-3"]];
  }
  const names = [...PREFERRED_VERSIONS.map((version) => `python${version}`), "python3", "python"];
  // A running editor does not see the PATH that a Python installed a moment ago has changed.
  const offPath = platform === "darwin" ? ["/usr/local/bin/python3", "/opt/homebrew/bin/python3"] : [];
  return [...names, ...offPath].map((name) => [name]);
}

async function describe(computer: Computer, [name = "", ...args]: string[]): Promise<Description | undefined> {
  const program = findProgram(computer, name);
  const output = program && (await computer.outputOf(program, [...args, "-I", "-c", DESCRIBE_YOURSELF]));
  try {
    return output ? JSON.parse(output) : undefined;
  } catch {
    return undefined;
  }
}

function faultOf({ program, version, recent, wide, venv }: Description): string | undefined {
  if (!recent) return `${program} is Python ${version}`;
  if (!wide) return `${program} is a 32-bit Python`;
  if (!venv) return `${program} lacks its venv module (on Debian and Ubuntu: sudo apt install python${version}-venv)`;
  return undefined;
}

/** A Python that can install the server, or else what the user should do about it. */
export async function findPython(computer: Computer, chosen: string): Promise<Python | { advice: string }> {
  let fault: string | undefined;
  for (const command of chosen ? [[chosen]] : usualCommands(computer.platform)) {
    const description = await describe(computer, command);
    if (description) {
      if (!faultOf(description)) return description;
      fault ??= faultOf(description);
    }
  }
  fault ??= chosen ? `${chosen} is not a Python that runs` : "none was found";
  const remedy = chosen
    ? "Correct or clear the setting citelsp.install.python."
    : "Install one from python.org or with your package manager, then restart the editor.";
  return { advice: `citelsp needs Python 3.11 or newer, but ${fault}. ${remedy}` };
}
