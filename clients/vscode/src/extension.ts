import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { LastDismissal } from "./dismissals";
import { Server } from "./server";
import { StatusBar } from "./status";

const AT_START = ["citelsp.server", "http.proxy", "http.proxySupport", "http.noProxy"];

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("citelsp", { log: true });
  const statusBar = new StatusBar();
  const lastDismissal = new LastDismissal();
  server = new Server(context, statusBar, log, lastDismissal);
  context.subscriptions.push(
    log,
    statusBar,
    lastDismissal,
    ...registerCommands(server, statusBar, log),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server?.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (AT_START.some((section) => change.affectsConfiguration(section))) void server?.restart();
      else if (change.affectsConfiguration("citelsp")) void server?.running?.sendSettings();
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
