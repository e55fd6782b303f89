import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { eventually, given, inWorkbench } from "./workbench";

const inPaper = (name: string) => path.join(given("WORKSPACE"), name);

test("a writer cites works that the bibliography lacks", () => {
  fs.writeFileSync(inPaper("notes.md"), "We use Kestrel [@].\n\nDunes drift arXiv:2101.00001");
  fs.mkdirSync(inPaper(".vscode"));
  fs.writeFileSync(inPaper(".vscode/settings.json"), JSON.stringify({ "citelsp.zotero": true }));
  return inWorkbench({ settings: { "citelsp.ignore": ["citation-needed"] } }, async (editor) => {
    const { keyboard } = editor.page;
    await editor.open("notes.md");
    await editor.status(/\d finding/);
    await editor.quickFix("Search the literature…");
    await editor.sees(".quick-input-message", "nothing else");
    assert.equal(await editor.page.locator(".quick-input-box input").inputValue(), "Kestrel");
    await keyboard.press("Enter");
    await editor.pick("cited 950 times");
    await editor.sees(".view-line", "[@holm2019]");

    await editor.page.locator(".view-line", { hasText: "Dunes" }).click();
    await editor.quickFix("Add to refs.bib and cite");
    await editor.sees(".view-line", "[@delarua2021]");
    await editor.command("File: Save All");
    await eventually("both entries", () => /holm2019.*delarua2021/s.test(fs.readFileSync(inPaper("refs.bib"), "utf8")));
  });
});
