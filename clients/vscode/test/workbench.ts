import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Locator, type Page } from "playwright-core";

const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 180_000);

/** What tests/clients/test_vscode.py has prepared. */
export function given(name: string): string {
  const value = process.env[`TEST_${name}`];
  if (!value) throw new Error(`TEST_${name} is not set: run these tests through pytest`);
  return value;
}

export const userData = () => path.join(given("HOME"), "code-server");

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "security.workspace.trust.startupPrompt": "never",
};

function writeSettings(folder: "User" | "Machine", settings: object): void {
  fs.mkdirSync(path.join(userData(), folder), { recursive: true });
  fs.writeFileSync(path.join(userData(), folder, "settings.json"), JSON.stringify(settings));
}

/** In the Remote settings, over the User settings: a running code-server watches only that file. */
export const changeSettings = (settings: object) => writeSettings("Machine", settings);

export async function eventually(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`never happened: ${what}`);
    await sleep(300);
  }
}

/** What a user does and sees in VS Code. */
export class Workbench {
  constructor(readonly page: Page) {}

  get statusItem(): Locator {
    return this.page.locator('[id="citelsp.citelsp.status"]');
  }

  async sees(selector: string, text: string | RegExp): Promise<Locator> {
    const element = this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
    await element.waitFor();
    return element;
  }

  async status(text: string | RegExp): Promise<void> {
    await this.statusItem.filter({ hasText: text }).waitFor();
  }

  notification(text: string | RegExp): Promise<Locator> {
    return this.sees(".notification-list-item", text);
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async pick(label: string): Promise<void> {
    await (await this.sees(".quick-input-list .monaco-list-row", label)).click();
  }

  /** An editor that is still loading takes the focus, which closes the palette; hence the retries. */
  async command(title: string): Promise<void> {
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first();
    await eventually(`the command "${title}"`, async () => {
      try {
        await this.page.keyboard.press("F1");
        await this.page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 10_000 });
        await row.click({ timeout: 20_000 });
        return true;
      } catch {
        await this.page.keyboard.press("Escape");
        return false;
      }
    });
  }

  async open(name: string): Promise<void> {
    await (await this.sees(".explorer-item", name)).dblclick();
    await this.sees(".tab.active", name);
    await this.page.locator(".monaco-editor.focused").waitFor();
  }

  /** Chooses an action at the cursor. VS Code closes the menu whenever diagnostics change, hence the retries. */
  async quickFix(title: string, click = true, getReady = () => this.page.keyboard.press("Escape")): Promise<void> {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await eventually(`the action "${title}"`, async () => {
      await getReady();
      await this.page.keyboard.press("ControlOrMeta+.");
      try {
        await row.waitFor({ timeout: 10_000 });
        // The menu ignores the mouse until it has moved.
        await row.hover({ force: true, timeout: 5000, position: { x: 30, y: 8 } });
        if (click) await row.click({ timeout: 5000 });
        return true;
      } catch {
        return false;
      }
    });
  }

  async save(name: string, expected: RegExp): Promise<void> {
    await this.page.keyboard.press("ControlOrMeta+s");
    await eventually(`${expected} in ${name}`, () =>
      expected.test(fs.readFileSync(path.join(given("WORKSPACE"), name), "utf8")),
    );
  }
}

interface Options {
  settings?: object;
  askForTrust?: boolean;
  viewport?: { width: number; height: number };
}

export async function inWorkbench(options: Options, steps: (workbench: Workbench) => Promise<void>): Promise<void> {
  writeSettings("User", { ...QUIET, ...options.settings });
  const args = [
    ...["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"],
    ...["--extensions-dir", given("EXTENSIONS"), ...(options.askForTrust ? [] : ["--disable-workspace-trust"])],
  ];
  const server = spawn(given("CODE_SERVER"), args, { stdio: ["ignore", "pipe", "inherit"] });
  const address = new Promise<string>((resolve, reject) => {
    createInterface(server.stdout).on("line", (line) => {
      const listening = /listening on (http:\S+)/.exec(line);
      if (listening?.[1]) resolve(listening[1]);
    });
    void once(server, "exit").then(() => reject(new Error("code-server has ended")));
  });
  const browser = await chromium.launch({ executablePath: given("CHROMIUM"), timeout: PATIENCE_MS });
  const page = await browser.newPage({ viewport: options.viewport ?? { width: 1280, height: 800 } });
  try {
    page.setDefaultTimeout(PATIENCE_MS);
    await page.route(/^https?:\/\/(?!127\.0\.0\.1[:/])/, (route) => route.abort());
    await page.goto(`${await address}?folder=${encodeURIComponent(given("WORKSPACE"))}`);
    await steps(new Workbench(page));
  } catch (error) {
    const picture = path.join(given("HOME"), "failure.png");
    await page.screenshot({ path: picture });
    console.error(`The editor at the failure: ${picture}`);
    throw error;
  } finally {
    await browser.close();
    // pytest ends the whole process group, the extension host and the language server with it.
    server.stdout.destroy();
    server.kill();
  }
}
