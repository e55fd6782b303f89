import { test } from "node:test";
import { given, inWorkbench } from "./workbench";

const settings = {
  "workbench.colorTheme": "Default Light Modern",
  "workbench.activityBar.location": "hidden",
  "workbench.layoutControl.enabled": false,
  "window.commandCenter": false,
  "window.menuBarVisibility": "hidden",
  "breadcrumbs.enabled": false,
  "editor.wordWrap": "on",
  "editor.stickyScroll.enabled": false,
  "editor.occurrencesHighlight": "off",
};

test("the example, with the default settings, has a reference to offer", () =>
  inWorkbench({ settings, viewport: { width: 1000, height: 600 } }, async (editor) => {
    const { page } = editor;
    await editor.open(given("MANUSCRIPT"));
    await page.keyboard.press("ControlOrMeta+b");
    await editor.status(/\d findings? ·/);
    await editor.command("citelsp: Go to the Next Finding");
    await editor.sees(".monaco-hover", /citation/i);
    await editor.quickFix("Cite ", false);
    await page.screenshot({ path: given("SCREENSHOT") });
  }));
