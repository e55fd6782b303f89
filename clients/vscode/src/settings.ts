import * as vscode from "vscode";
import manifest from "../package.json";

type OwnSetting = "server.path" | "install.python" | "install.torchIndex";

// The extension's own settings are the ones with a dot in their name.
const SERVER_SETTINGS = manifest.contributes.configuration
  .flatMap((group) => Object.keys(group.properties))
  .map((id) => id.slice("citelsp.".length))
  .filter((key) => !key.includes("."));

export function ownSetting(key: OwnSetting): string {
  return String(vscode.workspace.getConfiguration("citelsp").get(key) ?? "").trim();
}

/**
 * What the user has set, and null for the rest: a default must not hide the value in citelsp.toml.
 * VS Code itself withholds an untrusted workspace's values for the manifest's restrictedConfigurations.
 */
export function serverSettings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("citelsp");
  return Object.fromEntries(
    SERVER_SETTINGS.map((key) => {
      const levels = configuration.inspect(key);
      const value = levels?.workspaceValue !== undefined ? levels.workspaceValue : levels?.globalValue;
      return [key, value === undefined || value === "" ? null : value];
    }),
  );
}
