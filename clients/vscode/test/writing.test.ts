import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { eventually, given, inWorkbench, writeUserSettings } from "./workbench";

test("a writer works through the findings", (t) =>
  inWorkbench({}, async (editor) => {
    const { page } = editor;
    const step = (name: string) => t.diagnostic(name);

    step("the findings are underlined");
    await editor.open("main.tex");
    await editor.status(/2 findings · [A-Z]+/);
    await page.locator(".squiggly-info").nth(1).waitFor({ state: "attached" });

    step("a setting applies at once");
    writeUserSettings({ "citelsp.inlayHints": true, "citelsp.severity": "warning" });
    await page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    await page.locator(".view-line [class*=dyn-rule]").first().waitFor();
    writeUserSettings({});
    await page.locator(".squiggly-info").first().waitFor({ state: "attached" });

    step("the empty fix leaves the cursor in the braces, with completion open");
    await editor.command("citelsp: Go to the Next Finding");
    await editor.sees(".statusbar-item", "Ln 7,");
    await editor.quickFix("Insert an empty citation");
    await editor.sees(".suggest-widget .monaco-list-row.focused", "quist2015");
    await page.keyboard.press("Enter");
    await editor.save("main.tex", /🏔.*~\\citep\{quist2015\}/u);
    await editor.status("1 finding ");

    step("a dismissal outlasts a restart");
    await editor.command("citelsp: Go to the Next Finding");
    await editor.sees(".statusbar-item", "Ln 9,");
    await editor.quickFix("does not need a citation");
    await editor.status("no findings");
    writeUserSettings({ "citelsp.server.path": "/nowhere/citelsp" });
    await editor.notification("no program at /nowhere/citelsp");
    await editor.status("error");
    await editor.statusItem.click();
    await editor.sees(".panel .view-line", "/nowhere/citelsp");
    writeUserSettings({});
    await editor.status("no findings");
    await editor.command("citelsp: Restart");
    await editor.sees(".panel .view-line", "Starting");
    await eventually(
      "the third start",
      async () => (await page.locator(".panel .view-line", { hasText: "Starting" }).count()) === 3,
    );
    await editor.open("main.tex");
    await editor.status("no findings");

    step("the whole project has only the finding of the file that was never opened");
    await editor.command("citelsp: Check the Whole Project");
    await editor.notification("checked 2 files: 1 finding.");
    await editor.sees(".markers-panel .monaco-list-row", "methods.tex");
    await editor.open("main.tex");
    await editor.statusItem.click();
    await editor.pick("Restore a Dismissed Sentence");
    await editor.pick("Several authors");
    await editor.status("1 finding ");
    await editor.command("citelsp: Go to the Next Finding");
    await editor.sees(".tab.active", "methods.tex");
    await editor.status("1 finding ");

    step("a file is switched off");
    await editor.command("citelsp: Switch Off for This File");
    await editor.status("no findings");
    await editor.save("methods.tex", /^% citelsp/);

    step("Quarto and R Markdown need no other extension");
    for (const name of ["notes.md", "notes.qmd", "notes.Rmd"]) {
      fs.writeFileSync(path.join(given("WORKSPACE"), name), "Earlier work has shown that permafrost is thawing.\n");
      await editor.open(name);
      await editor.sees(".view-line", "permafrost");
      await editor.status("1 finding ");
    }

    step("looser starts from the threshold in citelsp.toml");
    await editor.command("citelsp: Stricter");
    await editor.notification("already as strict");
    await editor.command("citelsp: Looser");
    await editor.notification("fewer sentences");
    const saved = fs.readFileSync(path.join(given("WORKSPACE"), ".vscode/settings.json"), "utf8");
    assert.deepEqual(JSON.parse(saved), { "citelsp.threshold": 0.1 });
  }));
