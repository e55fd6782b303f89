import * as vscode from "vscode";
import manifest from "../package.json";
import { proxyVariables } from "./proxy";

type OwnSetting = "server.path" | "install.python" | "install.torchIndex";

// The extension's own settings are the ones with a dot in their name.
const SERVER_SETTINGS = manifest.contributes.configuration
  .flatMap((group) => Object.keys(group.properties))
  .map((id) => id.slice("citelsp.".length))
  .filter((key) => !key.includes("."));

/**
 * A workspace has no say in what is installed. The scope "machine" would see to that too, but in a browser or a
 * remote window VS Code then passes over the value in the User settings.
 */
export function ownSetting(key: OwnSetting): string {
  const configuration = vscode.workspace.getConfiguration("citelsp");
  return String(
    (key === "server.path" ? configuration.get(key) : configuration.inspect(key)?.globalValue) ?? "",
  ).trim();
}

export function proxySettings(): Record<string, string> {
  return proxyVariables(vscode.workspace.getConfiguration().get("http", {}));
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
      // Nothing in a workspace may cause a request.
      const own = key === "zotero" ? undefined : levels?.workspaceValue;
      const value = own !== undefined ? own : levels?.globalValue;
      return [key, value === undefined || value === "" ? null : value];
    }),
  );
}
