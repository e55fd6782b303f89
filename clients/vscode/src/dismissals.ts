import * as vscode from "vscode";
import { asText, messageOf, showFailure } from "./messages";

/** A dismissal is no edit, so the editor's own Undo knows nothing of it. */
export class LastDismissal implements vscode.Disposable {
  private restore: (() => Promise<unknown>) | undefined;
  private readonly resources = vscode.Disposable.from(
    vscode.commands.registerCommand("citelsp.undoLastDismissal", () => this.undo(this.restore)),
    vscode.window.onDidChangeActiveTextEditor(() => this.hold(undefined)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length && document === vscode.window.activeTextEditor?.document) this.hold(undefined);
    }),
  );

  async announce(restore: () => Promise<unknown>): Promise<void> {
    this.hold(restore);
    const notice = "Dismissed. citelsp-dismissed.txt keeps it from being reported again.";
    if (await vscode.window.showInformationMessage(asText(notice), "Undo")) await this.undo(restore);
  }

  /** Until the next edit, the Undo key takes the dismissal back. */
  private hold(restore: typeof this.restore): void {
    if (restore === this.restore) return;
    this.restore = restore;
    void vscode.commands.executeCommand("setContext", "citelsp.justDismissed", Boolean(restore));
  }

  private async undo(restore: typeof this.restore): Promise<void> {
    if (restore === this.restore) this.hold(undefined);
    await restore?.().catch((error) => void showFailure(messageOf(error)));
  }

  dispose(): void {
    this.resources.dispose();
  }
}
