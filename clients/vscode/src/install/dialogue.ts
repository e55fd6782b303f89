import * as vscode from "vscode";
import { asText, messageOf, showFailure } from "../messages";
import { thisComputer } from "../programs";
import { ownSetting } from "../settings";
import type { Watcher } from "./environment";
import { findPython, type Python } from "./python";
import { describeDownloads, type TorchBuild, torchBuilds } from "./torch";

export interface Consent {
  python: Python;
  torch: TorchBuild;
}

/** Says what would be downloaded, and asks. It never settles if the user leaves the question unanswered. */
export async function askToInstall(): Promise<Consent | "declined" | undefined> {
  const python = await findPython(thisComputer, ownSetting("install.python"));
  if ("advice" in python) {
    const answer = await vscode.window.showWarningMessage(asText(python.advice), "Get Python", "Choose a Python");
    if (answer === "Get Python") await vscode.env.openExternal(vscode.Uri.parse("https://www.python.org/downloads/"));
    else if (answer) await vscode.commands.executeCommand("workbench.action.openSettings", "citelsp.install.python");
    return undefined;
  }
  const builds = await torchBuilds(thisComputer, ownSetting("install.torchIndex"));
  const choices = builds.map((torch, rank) => ({ title: rank === 0 ? "Install" : "Install for the GPU", torch }));
  const answer = await vscode.window.showInformationMessage<{ title: string; torch?: TorchBuild }>(
    `To find missing citations, citelsp has to install its checker once. It downloads about this much: ` +
      `${describeDownloads(builds)}. Your text never leaves this computer.`,
    ...choices,
    { title: "Not Now" },
  );
  return answer && (answer.torch ? { python, torch: answer.torch } : "declined");
}

/** Shows the progress of an installation, and its failure. Tells whether it was completed. */
export async function watchInstallation(
  title: string,
  log: vscode.LogOutputChannel,
  work: (watcher: Watcher) => Promise<void>,
): Promise<boolean> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (progress, cancellation) => {
    const abort = new AbortController();
    cancellation.onCancellationRequested(() => abort.abort());
    try {
      await work({
        signal: abort.signal,
        log: (line) => log.info(line),
        show: (step) => progress.report({ message: asText(step) }),
      });
      return true;
    } catch (error) {
      if (!abort.signal.aborted) void showFailure(`${title} failed: ${messageOf(error)}.`);
      return false;
    }
  });
}
