import * as vscode from "vscode";
import { activeManuscript } from "./client";
import { findingsIn } from "./findings";
import { counted } from "./messages";

/** The server's own states, and those before there is a server. */
export interface Status {
  state: "loading" | "checking" | "idle" | "error" | "absent" | "installing" | "starting";
  device?: string;
  message?: string;
}

interface Look {
  text: string;
  tooltip: string;
  command: string;
  background?: "warningBackground" | "errorBackground";
}

function lookOf({ state, device, message }: Status, count: number): Look {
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
      // The device is "auto" until a model has been needed.
      const where = device && device !== "auto" ? ` · ${device.toUpperCase()}` : "";
      return {
        text: `$(${count ? "quote" : "check"}) citelsp: ${counted(count, "finding")}${where}`,
        tooltip: "Missing and unfinished citations in this file. Click for citelsp's commands.",
        command: "citelsp.showMenu",
      };
    }
  }
}

export class StatusBar implements vscode.Disposable {
  private status: Status = { state: "starting" };
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly resources = vscode.Disposable.from(
    this.item,
    vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
    // A change of language closes the document and opens it again.
    vscode.workspace.onDidOpenTextDocument(() => this.draw()),
    vscode.languages.onDidChangeDiagnostics(() => this.draw()),
  );
  private inManuscript = false;

  show(status: Status): void {
    this.status = status;
    this.draw();
  }

  private draw(): void {
    const manuscript = activeManuscript();
    if (this.inManuscript !== Boolean(manuscript)) {
      this.inManuscript = Boolean(manuscript);
      void vscode.commands.executeCommand("setContext", "citelsp.inManuscript", this.inManuscript);
    }
    const { background, ...look } = lookOf(this.status, manuscript ? findingsIn(manuscript.uri).length : 0);
    const backgroundColor = background && new vscode.ThemeColor(`statusBarItem.${background}`);
    Object.assign(this.item, { ...look, backgroundColor, name: "citelsp" });
    if (manuscript || this.status.state === "error") this.item.show();
    else this.item.hide();
  }

  dispose(): void {
    this.resources.dispose();
  }
}
