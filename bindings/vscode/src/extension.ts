// Starts `dhmap lsp`, which does all the work, and adds the two commands.

import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";

import { Picture } from "./picture";

/** Besides the map itself, these decide what is found in it. */
const PROJECT_FILES = "**/*.{jsonc,json,glb,gltf}";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const watcher = vscode.workspace.createFileSystemWatcher(PROJECT_FILES);
  const log = vscode.window.createOutputChannel("dhmap", { log: true });
  const picture = new Picture(draw);
  // One restart waits for the last, so that no server is left behind.
  let started = Promise.resolve();
  const restart = (): Promise<void> => (started = started.then(() => start(watcher, log)));
  context.subscriptions.push(
    watcher,
    log,
    picture,
    vscode.commands.registerCommand("dhmap.restart", restart),
    vscode.commands.registerTextEditorCommand("dhmap.showPicture", (editor) => {
      picture.show(editor.document);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("dhmap.path")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.state === State.Running) await client.dispose();
}

async function start(watcher: vscode.FileSystemWatcher, log: vscode.LogOutputChannel): Promise<void> {
  const command = vscode.workspace.getConfiguration("dhmap").get("path", "dhmap");
  try {
    await deactivate();
    client = new LanguageClient(
      "dhmap",
      { command, args: ["lsp"] },
      {
        // The old side of a diff is no file of the project, and is not checked.
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "dhmap" })),
        synchronize: { fileEvents: watcher },
        outputChannel: log,
      },
    );
    await client.start();
  } catch {
    void offerSettings();
  }
}

async function offerSettings(): Promise<void> {
  const message = "dhmap could not be started. Install it, or give its full path in the setting dhmap.path.";
  if (await vscode.window.showErrorMessage(message, "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "dhmap.path");
  }
}

async function draw(map: vscode.TextDocument): Promise<string> {
  if (client?.state !== State.Running) throw new Error("dhmap is not running");
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(map);
  return client.sendRequest<string>("dhmap/draw", { textDocument });
}
