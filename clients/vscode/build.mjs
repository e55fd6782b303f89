// node build.mjs extension | tests | vsix [OUTPUT]
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

const [target, output = "citelsp.vsix"] = process.argv.slice(2);
const common = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

function buildServerWheel() {
  const projectPython = process.platform === "win32" ? "../../.venv/Scripts/python.exe" : "../../.venv/bin/python";
  const systemPython = process.platform === "win32" ? "python" : "python3";
  rmSync("dist/server", { recursive: true, force: true });
  execFileSync(
    existsSync(projectPython) ? projectPython : systemPython,
    ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist/server", "../.."],
    { stdio: "inherit" },
  );
}

if (target === "tests") {
  await build({ ...common, entryPoints: ["test/*.test.ts"], outdir: "dist/test", packages: "external" });
} else {
  await build({ ...common, entryPoints: ["src/extension.ts"], outdir: "dist", external: ["vscode"] });
}
if (target === "vsix") {
  buildServerWheel();
  copyFileSync("../../LICENSE", "dist/LICENSE.txt");
  const { createVSIX } = await import("@vscode/vsce");
  await createVSIX({ packagePath: output, dependencies: false, allowMissingRepository: true, skipLicense: true });
}
