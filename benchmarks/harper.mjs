// Prints the milliseconds that Harper takes for each further linting of a text that it has linted already.
// Usage: node harper.mjs FILE LANGUAGE ROUNDS, beside a node_modules that holds harper.js.
import { readFileSync } from "node:fs";
import { LocalLinter } from "harper.js";
import { binary } from "harper.js/binary";

const [file, language, rounds] = process.argv.slice(2);
const text = readFileSync(file, "utf8");
const linter = new LocalLinter({ binary });
await linter.setup();

async function lint() {
  const start = performance.now();
  const lints = await linter.lint(text, { language });
  const elapsed = performance.now() - start;
  for (const found of lints) found.free();
  return elapsed;
}

// The first rounds fill its caches and compile its WebAssembly.
for (let round = 0; round < 3; round++) await lint();
const times = [];
for (let round = 0; round < Number(rounds); round++) times.push(await lint());
console.log(JSON.stringify(times));
