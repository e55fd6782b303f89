import * as vscode from "vscode";

/** VS Code makes a link of [label](command:...) in a notification, and messages quote the workspace's files. */
export function asText(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function showFailure(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(asText(message), "Show the Log")) {
    await vscode.commands.executeCommand("citelsp.showLog");
  }
}
