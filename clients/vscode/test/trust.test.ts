import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { eventually, given, inWorkbench } from "./workbench";

test("a workspace chooses the program and the model only once it is trusted", () => {
  const inWorkspace = (name: string) => path.join(given("WORKSPACE"), name);
  fs.writeFileSync(inWorkspace("own-server"), '#!/bin/sh\ntouch "$0.ran"\nexit 1\n', { mode: 0o755 });
  fs.mkdirSync(inWorkspace(".vscode"));
  fs.writeFileSync(
    inWorkspace(".vscode/settings.json"),
    JSON.stringify({ "citelsp.server.path": inWorkspace("own-server"), "citelsp.model": "missing.safetensors" }),
  );
  fs.appendFileSync(inWorkspace("citelsp.toml"), 'model = "absent.safetensors"\n"[a](command:b)" = 1\n');

  return inWorkbench({ askForTrust: true }, async (editor) => {
    await editor.open("main.tex");
    const complaint = await editor.notification("unknown setting");
    assert.equal(await complaint.locator(".notification-list-item-message a").count(), 0);
    // Either model would have failed to load.
    await editor.status("2 findings");
    assert.ok(!fs.existsSync(inWorkspace("own-server.ran")));

    await (await editor.sees(".statusbar-item", "Restricted Mode")).click();
    await editor.page
      .getByRole("button", { name: "Trust", exact: false })
      .and(editor.page.locator(".monaco-button"))
      .first()
      .click();
    await eventually("the workspace's program runs", () => fs.existsSync(inWorkspace("own-server.ran")));
    await editor.notification("could not start");
    await editor.status("error");
  });
});
