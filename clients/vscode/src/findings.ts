import * as vscode from "vscode";

export function isFinding({ source, code }: { source?: string; code?: unknown }): boolean {
  const name = code instanceof Object && "value" in code ? code.value : code;
  return source === "citelsp" && name !== "not-checked";
}

interface Place {
  uri: vscode.Uri;
  start: vscode.Position;
}

function cellIndex(uri: vscode.Uri): number {
  const notebook = vscode.workspace.notebookDocuments.find((open) => open.uri.path === uri.path);
  return notebook?.getCells().findIndex(({ document }) => document.uri.fragment === uri.fragment) ?? 0;
}

function compare(a: Place, b: Place): number {
  const byFile = a.uri.path.localeCompare(b.uri.path, undefined, { numeric: true });
  return byFile || cellIndex(a.uri) - cellIndex(b.uri) || a.start.compareTo(b.start);
}

/** Unlike F8, this passes over what other extensions report. It goes on into the next file, and round. */
export async function goToNextFinding(): Promise<void> {
  const places = vscode.languages
    .getDiagnostics()
    .flatMap(([uri, diagnostics]) => diagnostics.filter(isFinding).map(({ range }) => ({ uri, start: range.start })))
    .sort(compare);
  const editor = vscode.window.activeTextEditor;
  const here = editor && { uri: editor.document.uri, start: editor.selection.active };
  const next = places.find((place) => here && compare(place, here) > 0) ?? places[0];
  if (!next) {
    void vscode.window.showInformationMessage(
      'citelsp has nothing to show in the files checked so far. To check the others, run "Check the Whole Project".',
    );
    return;
  }
  await vscode.window.showTextDocument(next.uri, { selection: new vscode.Range(next.start, next.start) });
  await vscode.commands.executeCommand("editor.action.showHover");
}
