import * as vscode from "vscode";
import { activeManuscript, CELL_SCHEME } from "./client";

/** The server's own states, and those before there is a server. */
export interface Status {
  state: "loading" | "checking" | "idle" | "error" | "absent" | "installing" | "starting";
  device?: string;
  message?: string;
}

/** What the server says of one open manuscript. */
export interface Summary {
  uri: string;
  state: "found" | "clean" | "qualified" | "off" | "checking";
  text: string;
  detail: string;
}

const ICONS = { found: "quote", clean: "check", qualified: "info", off: "circle-slash" };

interface Look {
  text: string;
  tooltip: string;
  command: string;
  background?: "warningBackground" | "errorBackground";
}

function lookOf({ state, device, message }: Status, summary: Summary | undefined): Look {
  const busy = (doing: string, command = "citelsp.showLog") => ({
    text: `$(sync~spin) citelsp: ${doing}`,
    tooltip: message || `citelsp is ${doing}.`,
    command,
  });
  switch (state) {
    case "absent":
      return {
        text: "$(cloud-download) citelsp: click to install",
        tooltip: "citelsp has to install its checker before it can find missing citations.",
        command: "citelsp.install",
        background: "warningBackground",
      };
    case "error":
      return {
        text: "$(error) citelsp: error",
        tooltip: `${message}\nClick for the log.`,
        command: "citelsp.showLog",
        background: "errorBackground",
      };
    case "installing":
    case "starting":
      return busy(state);
    case "loading":
      return busy("loading the model");
    case "checking":
      return busy("checking", "citelsp.showMenu");
    case "idle": {
      if (!summary || summary.state === "checking") return busy("checking", "citelsp.showMenu");
      const isOff = summary.state === "off";
      // The device is "auto" until a model has been needed.
      const where = device && device !== "auto" && !isOff ? ` · ${device.toUpperCase()}` : "";
      return {
        text: `$(${ICONS[summary.state]}) citelsp: ${summary.text}${where}`,
        tooltip: `${summary.detail}\nClick ${isOff ? "to switch it on" : "for citelsp's commands"}.`,
        command: isOff ? "citelsp.switchOn" : "citelsp.showMenu",
      };
    }
  }
}

/** A notebook's cells share one summary. */
function keyOf(uri: vscode.Uri | undefined): string {
  return (uri?.scheme === CELL_SCHEME ? uri.with({ fragment: "" }) : uri)?.toString() ?? "";
}

export class StatusBar implements vscode.Disposable {
  private status: Status = { state: "starting" };
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly resources = vscode.Disposable.from(
    this.item,
    vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
    vscode.window.onDidChangeActiveNotebookEditor(() => this.draw()),
    // A change of language closes the document and opens it again.
    vscode.workspace.onDidOpenTextDocument(() => this.draw()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.summaries.delete(uri.toString())),
  );
  private file: string | undefined;
  private readonly summaries = new Map<string, Summary>();

  get isOff(): boolean {
    return this.summary?.state === "off";
  }

  private get summary(): Summary | undefined {
    return this.summaries.get(keyOf(activeManuscript()?.uri));
  }

  show(status: Status): void {
    if (status.state === "starting") this.summaries.clear();
    this.status = status;
    this.draw();
  }

  summarize(summary: Summary): void {
    this.summaries.set(keyOf(vscode.Uri.parse(summary.uri)), summary);
    this.draw();
  }

  private draw(): void {
    const manuscript = activeManuscript();
    const file = manuscript && (this.isOff ? "off" : "on");
    if (file !== this.file) void vscode.commands.executeCommand("setContext", "citelsp.file", file);
    this.file = file;
    const { background, ...look } = lookOf(this.status, this.summary);
    const backgroundColor = background && new vscode.ThemeColor(`statusBarItem.${background}`);
    Object.assign(this.item, { ...look, backgroundColor, name: "citelsp" });
    if (manuscript || this.status.state === "error") this.item.show();
    else this.item.hide();
  }

  dispose(): void {
    this.resources.dispose();
  }
}
