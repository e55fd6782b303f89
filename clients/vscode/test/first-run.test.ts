import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { changeSettings, eventually, given, inWorkbench, userData } from "./workbench";

test("from a machine without the server to the first finding", () => {
  const environment = path.join(userData(), "User/globalStorage/citelsp.citelsp/env");
  const receipt = path.join(environment, "citelsp-receipt.json");
  const settings = { "citelsp.install.python": "/nowhere/python", "citelsp.install.torchIndex": given("TORCH_INDEX") };

  return inWorkbench({ settings }, async (editor) => {
    await editor.open("main.tex");
    await editor.notification("needs Python 3.11 or newer");
    await editor.status("click to install");

    changeSettings({ ...settings, "citelsp.install.python": given("PYTHON") });
    const offer = editor.page.locator(".notification-list-item", {
      hasText: /PyTorch \(\d+ MB\).*libraries \(\d+ MB\)/,
    });
    await eventually("the offer", async () => {
      await editor.statusItem.click();
      return offer.waitFor({ timeout: 15_000 }).then(
        () => true,
        () => false,
      );
    });
    assert.ok(!fs.existsSync(environment), "nothing is installed before the user agrees");
    await offer.getByRole("button", { name: "Install", exact: true }).click();
    await editor.notification("Installing citelsp");
    await editor.status("2 findings");

    // As after an update of the extension.
    const current = fs.readFileSync(receipt, "utf8");
    fs.writeFileSync(receipt, JSON.stringify({ version: 1, wheel: "an older one" }));
    await editor.command("citelsp: Restart");
    await eventually("the update", () => fs.readFileSync(receipt, "utf8") === current);
    await editor.status("2 findings");
  });
});
