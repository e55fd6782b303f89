import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import manifest from "../package.json";
import { activeManuscript, type Client } from "./client";
import { goToNextFinding, isFinding } from "./findings";
import { searchLiterature } from "./literature";
import { asText, messageOf, showFailure } from "./messages";
import type { Server } from "./server";
import type { StatusBar } from "./status";
import { type Strictness, step } from "./strictness";

function tell(message: string): void {
  void vscode.window.showInformationMessage(asText(message));
}

async function checkWholeProject(client: Client): Promise<void> {
  const manuscript = activeManuscript();
  const argument = manuscript ? { uri: client.code2ProtocolConverter.asUri(manuscript.uri) } : {};
  const options = { location: vscode.ProgressLocation.Notification, title: "Checking citations", cancellable: true };
  await vscode.window.withProgress(options, async (progress, cancellation) => {
    const workDoneToken = randomUUID();
    let shown = 0;
    const reports = client.onProgress(lsp.WorkDoneProgress.type, workDoneToken, (report) => {
      const percentage = ("percentage" in report && report.percentage) || shown;
      progress.report({ message: asText(report.message ?? ""), increment: percentage - shown || undefined });
      shown = percentage;
    });
    try {
      const request = { command: "citelsp.checkProject", arguments: [argument], workDoneToken };
      const { files, summary }: { files: lsp.PublishDiagnosticsParams[]; summary: string } = await client.sendRequest(
        lsp.ExecuteCommandRequest.type,
        request,
        cancellation,
      );
      tell(`citelsp: ${summary}`);
      if (files.some((file) => file.diagnostics.some(isFinding))) {
        await vscode.commands.executeCommand("workbench.action.problems.focus");
      }
    } catch (error) {
      if (!cancellation.isCancellationRequested) throw error;
    } finally {
      reports.dispose();
    }
  });
}

async function changeStrictness(client: Client, manuscript: vscode.TextDocument, direction: 1 | -1): Promise<void> {
  const change = step(await client.execute<Strictness>("citelsp.strictness", manuscript), direction);
  if (!change) return tell(`citelsp is already as ${direction > 0 ? "strict" : "loose"} as it goes.`);
  const [key, value] = change;
  // In the user's settings it would override the citelsp.toml of every other paper.
  const target = vscode.ConfigurationTarget[vscode.workspace.workspaceFolders ? "Workspace" : "Global"];
  await vscode.workspace.getConfiguration("citelsp").update(key, value, target);
  tell(`citelsp now flags ${direction > 0 ? "more" : "fewer"} sentences (${key}: ${value}).`);
}

async function restoreDismissed(client: Client, manuscript: vscode.TextDocument): Promise<void> {
  const dismissals = await client.execute<{ sentence: string }[]>("citelsp.listDismissals", manuscript);
  if (!dismissals.length) return tell("No sentence of this project has been dismissed.");
  const sentence = await vscode.window.showQuickPick(
    dismissals.map((dismissal) => dismissal.sentence),
    { placeHolder: "Choose the sentence to check again" },
  );
  if (sentence) await client.execute("citelsp.undoDismissal", manuscript, { sentence });
}

async function placeCursor({ uri, position }: { uri: string; position: lsp.Position }): Promise<void> {
  const inside = new vscode.Position(position.line, position.character);
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection: new vscode.Range(inside, inside) });
  await vscode.commands.executeCommand("editor.action.triggerSuggest");
}

async function showMenu(isOff: boolean): Promise<void> {
  const leftOut = ["citelsp.install", isOff ? "citelsp.switchOff" : "citelsp.switchOn"];
  const entries = manifest.contributes.commands
    .filter(({ command }) => !leftOut.includes(command))
    .map(({ title, command }) => ({ label: title, run: [command] }));
  entries.push({ label: "Open the Settings", run: ["workbench.action.openSettings", "@ext:citelsp.citelsp"] });
  const [command, ...args] = (await vscode.window.showQuickPick(entries, { placeHolder: "citelsp" }))?.run ?? [];
  if (command) await vscode.commands.executeCommand(command, ...args);
}

/** These names differ from the server's commands, which the language client registers as they are. */
export function registerCommands(
  server: Server,
  statusBar: StatusBar,
  log: vscode.LogOutputChannel,
): vscode.Disposable[] {
  const withClient = (action: (client: Client) => Promise<unknown>) => async () => {
    const client = await server.started();
    if (!client) return tell('citelsp is not running. Run "citelsp: Install the Checker", or "citelsp: Show the Log".');
    await action(client).catch((error) => void showFailure(messageOf(error)));
  };
  const withManuscript = (action: (client: Client, manuscript: vscode.TextDocument) => Promise<unknown>) =>
    withClient(async (client) => {
      const manuscript = activeManuscript();
      return manuscript ? action(client, manuscript) : tell("Open a manuscript first.");
    });
  return Object.entries({
    checkWholeProject: withClient(checkWholeProject),
    nextFinding: goToNextFinding,
    searchLiterature: (place?: { position: lsp.Position }) =>
      withManuscript((client, manuscript) => searchLiterature(client, manuscript, place?.position))(),
    stricter: withManuscript((client, manuscript) => changeStrictness(client, manuscript, 1)),
    looser: withManuscript((client, manuscript) => changeStrictness(client, manuscript, -1)),
    switchOff: withManuscript((client, manuscript) => client.execute("citelsp.switchOffFile", manuscript)),
    switchOn: withManuscript((client, manuscript) => client.execute("citelsp.switchOnFile", manuscript)),
    restoreDismissed: withManuscript(restoreDismissed),
    restart: () => server.restart(),
    install: () => server.install(),
    showLog: () => log.show(true),
    showMenu: () => showMenu(statusBar.isOff),
    placeCursor,
  }).map(([name, action]) => vscode.commands.registerCommand(`citelsp.${name}`, action));
}
