import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { given, inWorkbench } from "./workbench";

const SENTENCE = "Earlier work has shown that permafrost is thawing.";
const cell = (cell_type: string, source: string) => ({ cell_type, metadata: {}, source: [source] });

test("a finding is fixed in Typst and in a notebook's cell", () => {
  const cells = [cell("markdown", "# Introduction"), cell("markdown", SENTENCE)];
  const notebook = { cells, metadata: {}, nbformat: 4, nbformat_minor: 4 };
  fs.writeFileSync(path.join(given("WORKSPACE"), "notes.typ"), `// We say nothing more here.\n${SENTENCE}\n`);
  fs.writeFileSync(path.join(given("WORKSPACE"), "notes.ipynb"), JSON.stringify(notebook));

  return inWorkbench({}, async (editor) => {
    const chooseReference = async () => {
      await editor.status("1 finding ");
      // Escape would leave the cell's editor.
      await editor.quickFix("Insert an empty citation", false, () => editor.command("citelsp: Go to the Next Finding"));
      await editor.page.keyboard.press("Enter");
      await editor.sees(".suggest-widget .monaco-list-row.focused", /20\d\d/);
      await editor.page.keyboard.press("Enter");
      await editor.status("no findings");
    };

    await editor.open("notes.typ");
    await chooseReference();
    await editor.save("notes.typ", / @[a-z]+20\d\d/);

    await (await editor.sees(".explorer-item", "notes.ipynb")).dblclick();
    await editor.sees(".tab.active", "notes.ipynb");
    await chooseReference();
    await editor.save("notes.ipynb", / \[@[a-z]+20\d\d\]/);
  });
});
