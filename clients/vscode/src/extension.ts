import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Server } from "./server";
import { StatusBar } from "./status";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("citelsp", { log: true });
  const statusBar = new StatusBar();
  server = new Server(context, statusBar, log);
  context.subscriptions.push(
    log,
    statusBar,
    ...registerCommands(server, log),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server?.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("citelsp.server")) void server?.restart();
      else if (change.affectsConfiguration("citelsp")) void server?.running?.sendSettings();
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
