import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { LastDismissal } from "./dismissals";
import { asText, messageOf, showFailure } from "./messages";
import { proxySettings, serverSettings } from "./settings";

// Not "tex", which in VS Code means .sty and .cls files. "latex-expl3" is LaTeX Workshop's.
const LANGUAGES = ["latex", "latex-expl3", "markdown", "quarto", "rmd", "typst"];
const FILES = ["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language })));
// The library sends these as whole notebooks, since the server asks for that.
export const CELL_SCHEME = "vscode-notebook-cell";
const MANUSCRIPTS = [...FILES, { scheme: CELL_SCHEME, language: "markdown" }];
// Sent along so that an unsaved entry or setting counts.
const CSL = "**/*{[Rr]ef,[Bb]ib,[Cc]it,[Ll]it,[Ll]ibrar,[Ss]ource,[Ww]orks}*.{json,yaml,yml}";
const COMPANIONS = ["**/*.bib", CSL, "**/citelsp.toml"].map((pattern) => ({ scheme: "file", pattern }));

/** In a notebook whose Markdown is all rendered, no cell has an editor; the first then stands for them all. */
export function activeManuscript(): vscode.TextDocument | undefined {
  const cells = vscode.window.activeNotebookEditor?.notebook.getCells() ?? [];
  const documents = [vscode.window.activeTextEditor?.document, ...cells.map((cell) => cell.document)];
  return documents.find((document) => document && vscode.languages.match(MANUSCRIPTS, document));
}

function logLines(input: Readable, log: vscode.LogOutputChannel): void {
  createInterface(input).on("line", (line) => log.info(line));
}

export class Client extends lsp.LanguageClient {
  constructor(program: string, workingFolder: string, log: vscode.LogOutputChannel, lastDismissal: LastDismissal) {
    super(
      "citelsp",
      "citelsp",
      {
        command: program,
        args: ["serve"],
        options: { cwd: workingFolder, env: { ...process.env, ...proxySettings() } },
      },
      {
        documentSelector: [...MANUSCRIPTS, ...COMPANIONS],
        initializationOptions: () => ({ ...serverSettings(), trusted: vscode.workspace.isTrusted }),
        outputChannel: log,
        revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
        // The server's log is its standard error, and most of that is no error.
        stdioOptions: { stdout: logLines, stderr: logLines },
        // Failures are reported by whoever started the client, and in the status bar.
        initializationFailedHandler: () => false,
        middleware: {
          // Not through `next`, which would hide a failure in the log.
          executeCommand: async (command, args) => {
            const send = (name: string) =>
              this.sendRequest(lsp.ExecuteCommandRequest.type, { command: name, arguments: args });
            try {
              const result = await send(command);
              if (command === "citelsp.dismiss") void lastDismissal.announce(() => send("citelsp.undoDismissal"));
              return result;
            } catch (error) {
              void showFailure(messageOf(error));
            }
          },
          workspace: {
            // The library would send VS Code's defaults too, which would hide citelsp.toml. See sendSettings.
            didChangeConfiguration: async () => {},
            configuration: ({ items }) => items.map(({ section }) => (section === "citelsp" ? serverSettings() : null)),
          },
        },
      },
    );
    this.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) => {
      if (type === lsp.MessageType.Error) void showFailure(message);
      else if (type === lsp.MessageType.Warning) void vscode.window.showWarningMessage(asText(message));
      else void vscode.window.showInformationMessage(asText(message));
    });
  }

  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { citelsp: { placeCursor: true, searchLiterature: true, summary: true } };
    // The findings of closed files are pushed. Pulling those of open ones would make a second list of the same.
    delete params.capabilities.textDocument?.diagnostic;
  }

  /** A server that crashes is started again, up to four times in three minutes. One that never came up is not. */
  override createDefaultErrorHandler(): lsp.ErrorHandler {
    const usual = super.createDefaultErrorHandler();
    return {
      error: (...details) => usual.error(...details),
      closed: async () => ({
        ...(this.isRunning() ? await usual.closed() : { action: lsp.CloseAction.DoNotRestart }),
        handled: true,
      }),
    };
  }

  /** Only logs: the library would show several notifications for one failure, in the protocol's words. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  sendSettings(): Promise<void> {
    return this.sendNotification(lsp.DidChangeConfigurationNotification.type, {
      settings: { citelsp: serverSettings() },
    });
  }

  execute<Result>(command: string, document: vscode.TextDocument, more: object = {}): Promise<Result> {
    const uri = this.code2ProtocolConverter.asUri(document.uri);
    return this.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: [{ uri, ...more }] });
  }
}
