import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { Client } from "./client";

interface Result {
  id: string;
  title: string;
  about: string;
  key: string | null;
}

/** A quick pick draws $(name) as an icon. */
function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** Undefined if the user cancels it. */
function search(client: Client, argument: object): Thenable<Result[] | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: "Searching", cancellable: true };
  return vscode.window.withProgress(options, async (_, cancellation) => {
    try {
      const request = { command: "citelsp.search", arguments: [argument] };
      return (await client.sendRequest(lsp.ExecuteCommandRequest.type, request, cancellation)).results;
    } catch (error) {
      if (!cancellation.isCancellationRequested) throw error;
    }
  });
}

/** Only the words that the user confirms are sent. `at` is the finding's place; without it, the cursor's. */
export async function searchLiterature(client: Client, manuscript: vscode.TextDocument, at?: lsp.Position) {
  const cursor = vscode.window.activeTextEditor?.selection.active ?? new vscode.Position(0, 0);
  const position = at ?? client.code2ProtocolConverter.asPosition(cursor);
  const uri = client.code2ProtocolConverter.asUri(manuscript.uri);
  let { words } = await client.execute<{ words: string | undefined }>("citelsp.searchWords", manuscript, { position });
  let prompt = "These words, and nothing else, are sent to Crossref and arXiv. A DOI works too.";
  for (;;) {
    words = await vscode.window.showInputBox({ title: "Search the literature", value: words, prompt });
    const results = words?.trim() ? await search(client, { uri, position, words }) : undefined;
    if (!results) return;
    if (!results.length) {
      prompt = "Nothing was found. Try other words.";
      continue;
    }
    const items = results.map(({ id, title, about, key }) => ({
      id,
      label: withoutIcons(title),
      description: key ? `$(check) in the bibliography as ${withoutIcons(key)}` : "",
      detail: withoutIcons(about),
    }));
    const picked = await vscode.window.showQuickPick(
      [...items, { id: "", label: "$(search) Search for other words…" }],
      {
        title: "Choose the work to cite",
        matchOnDetail: true,
        ignoreFocusOut: true,
      },
    );
    if (!picked) return;
    if (picked.id) return client.execute("citelsp.citeResult", manuscript, { id: picked.id });
  }
}
