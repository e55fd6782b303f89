import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { changeSettings, eventually, given, inWorkbench } from "./workbench";

test("a writer works through the findings", (t) =>
  inWorkbench({}, async (editor) => {
    const { page } = editor;
    const step = (name: string) => t.diagnostic(name);

    step("the findings are underlined");
    await editor.open("main.tex");
    await editor.status(/2 findings · [A-Z]+/);
    await page.locator(".squiggly-info").nth(1).waitFor({ state: "attached" });

    step("a setting applies at once");
    changeSettings({ "citelsp.inlayHints": true, "citelsp.severity": "warning" });
    await page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    await page.locator(".view-line [class*=dyn-rule]").first().waitFor();
    changeSettings({});
    await page.locator(".squiggly-info").first().waitFor({ state: "attached" });

    step("the hover has Quick Fix in view");
    await editor.command("citelsp: Go to the Next Finding");
    await editor.sees(".statusbar-item", "Ln 7,");
    const hover = await editor.sees(".monaco-hover", "Quist 2015");
    await hover.getByText("Quick Fix").waitFor();
    assert.ok(
      await hover.evaluate((element) => {
        const content = element.querySelector(".monaco-hover-content");
        return content && content.scrollHeight <= content.clientHeight + 1;
      }),
    );
    assert.doesNotMatch(await hover.innerText(), /\b0%/);

    step("the empty fix leaves the cursor in the braces, with completion open");
    await editor.quickFix("Insert an empty citation");
    await editor.sees(".suggest-widget .monaco-list-row.focused", "quist2015");
    await page.keyboard.press("Enter");
    await editor.save("main.tex", /🏔.*~\\citep\{quist2015\}/u);
    await editor.status("1 finding ");

    step("after a comma and a space, completion is still ranked, without the key just cited");
    const entry = "@book{vanderberghe2010, author = {Berghe, Jo}, title = {Debris and Melting Ice}, year = 2010}";
    fs.appendFileSync(path.join(given("WORKSPACE"), "refs.bib"), entry);
    await page.keyboard.type(", ", { delay: 2000 });
    await editor.sees(".suggest-widget .monaco-list-row.focused", "vanderberghe2010");
    assert.equal(await page.locator(".suggest-widget .monaco-list-row", { hasText: "quist2015" }).count(), 0);
    for (const key of ["Escape", "Backspace", "Backspace"]) await page.keyboard.press(key);
    await editor.save("main.tex", /\{quist2015\}/);
    await editor.status("1 finding ");

    step("a dismissal is undone by the Undo key, which leaves the text alone, or from its notice");
    await editor.command("citelsp: Go to the Next Finding");
    await editor.sees(".statusbar-item", "Ln 9,");
    await editor.quickFix("does not need a citation");
    await editor.status("1 finding in 1 other file");
    await page.keyboard.press("ControlOrMeta+z");
    await editor.status("1 finding ·");
    assert.equal(await page.locator(".tab.active.dirty").count(), 0);
    await editor.quickFix("does not need a citation");
    await editor.status("in 1 other file");
    await (await editor.notification("Dismissed")).getByRole("button", { name: "Undo" }).click();
    await editor.status("1 finding ·");

    step("a dismissal outlasts a restart");
    await editor.open("main.tex");
    await editor.quickFix("does not need a citation");
    await editor.status("in 1 other file");
    changeSettings({ "citelsp.server.path": "/nowhere/citelsp" });
    await editor.notification("no program at /nowhere/citelsp");
    await editor.status("error");
    await editor.statusItem.click();
    await editor.sees(".panel .view-line", "/nowhere/citelsp");
    changeSettings({});
    await editor.status("in 1 other file");
    await editor.command("citelsp: Restart");
    await editor.sees(".panel .view-line", "Starting");
    await eventually(
      "the third start",
      async () => (await page.locator(".panel .view-line", { hasText: "Starting" }).count()) === 3,
    );
    await editor.open("main.tex");
    await editor.status("in 1 other file");

    step("the whole project has only the finding of the file that was never opened");
    await editor.command("citelsp: Check the Whole Project");
    await editor.notification(/1 finding in 2 files .* Not shown: 1 dismissed/);
    await editor.sees(".markers-panel .monaco-list-row", "methods.tex");
    await editor.sees(".markers-panel .monaco-list-row", /\(\d+%\) after "/);
    await editor.open("main.tex");
    await editor.statusItem.click();
    await editor.pick("Restore a Dismissed Sentence");
    await editor.pick("Several authors");
    await editor.status("1 finding ·");
    await editor.command("citelsp: Go to the Next Finding");
    await editor.sees(".tab.active", "methods.tex");
    await editor.status("1 finding ");

    step("a file is switched off, and on again from the status bar");
    await editor.command("citelsp: Switch Off for This File");
    await editor.status("switched off");
    await editor.save("methods.tex", /^% citelsp/);
    await editor.statusItem.click();
    await editor.status("1 finding ");
    await editor.save("methods.tex", /^\\section/);

    step("the other formats need no other extension");
    for (const name of ["notes.md"]) {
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
