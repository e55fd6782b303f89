// node build.mjs extension | tests | vsix [OUTPUT]
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

/** Ours, and those of the packages in the bundle, which ask to go with their code. */
function writeLicences(bundledFiles) {
  const packages = new Set(bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const theirs = [...packages].map((folder) => {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
  });
  writeFileSync("dist/LICENSE.txt", [readFileSync("../../LICENSE", "utf8"), ...theirs].join("\n\n----\n\n"));
}

if (target === "tests") {
  await build({ ...common, entryPoints: ["test/*.test.ts"], outdir: "dist/test", packages: "external" });
} else {
  const entryPoints = ["src/extension.ts"];
  const { metafile } = await build({ ...common, entryPoints, outdir: "dist", external: ["vscode"], metafile: true });
  writeLicences(Object.keys(metafile.inputs));
}
if (target === "vsix") {
  buildServerWheel();
  const { createVSIX } = await import("@vscode/vsce");
  await createVSIX({ packagePath: output, dependencies: false, allowMissingRepository: true, skipLicense: true });
}
