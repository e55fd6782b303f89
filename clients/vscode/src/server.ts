import { mkdirSync } from "node:fs";
import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import { Client } from "./client";
import type { LastDismissal } from "./dismissals";
import { askToInstall, watchInstallation } from "./install/dialogue";
import { Environment } from "./install/environment";
import { asText, messageOf, showFailure } from "./messages";
import { findProgram, thisComputer } from "./programs";
import { ownSetting, proxySettings } from "./settings";
import type { Status, StatusBar, Summary } from "./status";

/** Finds or installs the server, and keeps one of it running. */
export class Server {
  private client: Client | undefined;
  /** Starts, stops and installations happen one after the other. */
  private queue: Promise<void> = Promise.resolve();
  private readonly storage: string;
  private readonly environment: Environment;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly statusBar: StatusBar,
    private readonly log: vscode.LogOutputChannel,
    private readonly lastDismissal: LastDismissal,
  ) {
    this.storage = context.globalStorageUri.fsPath;
    mkdirSync(this.storage, { recursive: true });
    this.environment = new Environment(this.storage, context.asAbsolutePath("dist/server"), proxySettings);
  }

  get running(): Client | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** A command may be what has activated the extension, and so come before the server is up. */
  async started(): Promise<Client | undefined> {
    await this.queue;
    return this.running;
  }

  restart(): Promise<void> {
    return this.enqueue(async () => {
      await this.stop();
      await this.start();
    });
  }

  async install(): Promise<void> {
    const theirs = ownSetting("server.path") || findProgram(thisComputer, "citelsp");
    if (theirs) {
      void vscode.window.showInformationMessage(asText(`There is nothing to install: citelsp uses ${theirs}.`));
      return this.running ? undefined : this.restart();
    }
    const wasAbsent = this.environment.state() === "absent";
    // Outside the queue, since the question may never be answered.
    const consent = await askToInstall();
    await this.context.globalState.update("installDeclined", consent === "declined");
    if (!consent || consent === "declined") return;
    await this.enqueue(async () => {
      await this.stop();
      this.statusBar.show({ state: "installing" });
      // Another window may have done it while the question stood.
      const installed =
        (wasAbsent && this.environment.state() !== "absent") ||
        (await watchInstallation("Installing citelsp", this.log, (watcher) =>
          this.environment.create(consent.python, consent.torch, watcher),
        ));
      await this.start(installed);
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // This throws for a client whose server has died, and ends the process in any case.
    await client?.dispose().catch((error) => this.log.info(messageOf(error)));
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(work).catch((error) => this.fail(messageOf(error)));
    return this.queue;
  }

  private fail(message: string): void {
    this.log.error(message);
    this.statusBar.show({ state: "error", message });
    void showFailure(message);
  }

  private async locate(): Promise<string | undefined> {
    const chosen = ownSetting("server.path");
    const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
    const found = findProgram(thisComputer, chosen || "citelsp", folder);
    if (found) return found;
    if (chosen)
      throw new Error(`citelsp found no program at ${chosen}. Correct or clear the setting citelsp.server.path.`);
    const state = this.environment.state();
    if (state === "outdated") {
      this.statusBar.show({ state: "installing" });
      // Should this fail, as it may offline, the older server is better than none.
      await watchInstallation("Updating citelsp", this.log, (watcher) => this.environment.update(watcher));
    }
    return state === "absent" ? undefined : this.environment.server;
  }

  private async start(mayOffer = true): Promise<void> {
    const program = await this.locate();
    if (!program) {
      this.statusBar.show({ state: "absent" });
      // After one "Not Now", the status bar alone offers it.
      if (mayOffer && !this.context.globalState.get("installDeclined")) void this.install();
      return;
    }
    this.statusBar.show({ state: "starting" });
    this.log.info(`Starting ${program}`);
    // Not in the workspace, where a folder named like a model would be loaded in its place.
    const client = new Client(program, this.storage, this.log, this.lastDismissal);
    this.client = client;
    client.onNotification("citelsp/status", (status: Status) => this.statusBar.show(status));
    client.onNotification("citelsp/summary", (summary: Summary) => this.statusBar.summarize(summary));
    client.onDidChangeState(({ newState }) => this.follow(client, newState));
    await client.start().catch((error) => {
      this.log.error(messageOf(error));
      throw new Error("citelsp could not start its checker. The log has what it printed.");
    });
  }

  private follow(client: Client, state: State): void {
    if (client !== this.client) return;
    if (state === State.Running) {
      client.sendRequest<Status>("citelsp/status").then(
        (status) => this.statusBar.show(status),
        (error) => this.log.error(messageOf(error)),
      );
    } else if (state === State.Starting) {
      this.statusBar.show({ state: "starting" });
    } else {
      this.statusBar.show({ state: "error", message: 'The checker has stopped. Run "citelsp: Restart".' });
    }
  }
}
