import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import * as path from "node:path";
import { test } from "node:test";
import { given, inWorkbench } from "./workbench";

test("the server named in the User settings starts after every reload, whatever wakes the extension", async (t) => {
  const proxy = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  t.after(() => proxy.close());
  await once(proxy, "listening");
  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const program = path.join(given("WORKSPACE"), "../own-server");
  fs.writeFileSync(program, `#!/bin/sh\necho "$https_proxy" > "$0.proxy"\nexec '${given("SERVER")}' "$@"\n`, {
    mode: 0o755,
  });
  const names = ["notes.qmd", "notes.Rmd"];
  for (const name of names) fs.writeFileSync(path.join(given("WORKSPACE"), name), "Permafrost is thawing [@].\n");
  // No model is loaded for this rule alone.
  const settings = { "citelsp.server.path": program, "citelsp.select": ["citation-unfinished"], "http.proxy": address };

  await inWorkbench({ settings }, async (editor) => {
    await editor.sees(".explorer-item", "main.tex");
    await editor.command("citelsp: Check the Whole Project");
    await editor.notification("2 unfinished citations in 4 files");
    assert.equal(fs.readFileSync(`${program}.proxy`, "utf8").trim(), address);
    for (const name of names) {
      await editor.command("View: Close All Editors");
      await editor.reload();
      await editor.open(name);
      await editor.status("1 finding");
    }
  });
});
