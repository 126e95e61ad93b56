// The picture of `dhmap draw`, beside the map and following the typing.
//
// While the text cannot be drawn, the last picture stays, with the reason above it.

import * as vscode from "vscode";

/** Drawing waits for a pause in the typing of this many milliseconds. */
const PAUSE = 200;

export class Picture implements vscode.Disposable {
  private shown?: { panel: vscode.WebviewPanel; map: vscode.TextDocument; svg: string };
  private timer?: NodeJS.Timeout;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === this.shown?.map) this.redrawSoon();
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      const map = editor?.document;
      if (this.shown && map?.languageId === "dhmap" && map !== this.shown.map) this.show(map);
    }),
  );

  constructor(private readonly draw: (map: vscode.TextDocument) => Promise<string>) {}

  show(map: vscode.TextDocument): void {
    const panel = this.shown?.panel ?? this.open();
    panel.title = `Picture of ${map.uri.path.split("/").at(-1) ?? ""}`;
    panel.reveal(undefined, true);
    this.shown = { panel, map, svg: "" };
    this.redrawSoon();
  }

  dispose(): void {
    this.listeners.dispose();
    this.shown?.panel.dispose();
  }

  private open(): vscode.WebviewPanel {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const panel = vscode.window.createWebviewPanel("dhmap.picture", "", place, { localResourceRoots: [] });
    panel.onDidDispose(() => (this.shown = undefined));
    return panel;
  }

  private redrawSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.redraw(), PAUSE);
  }

  private async redraw(): Promise<void> {
    const shown = this.shown;
    if (!shown) return;
    let note = "";
    try {
      shown.svg = await this.draw(shown.map);
    } catch (error) {
      note = `The map cannot be drawn as it is now: ${error instanceof Error ? error.message : String(error)}`;
    }
    if (shown === this.shown) shown.panel.webview.html = page(shown.svg, note);
  }
}

/** dhmap escapes the map's text in the SVG. The page can run no script and load nothing all the same. */
function page(svg: string, note: string): string {
  const text = note.replace(/[&<>]/g, (sign) => `&#${String(sign.charCodeAt(0))};`);
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>svg { width: 100%; height: auto } p { color: var(--vscode-errorForeground) }</style>
</head>
<body><p>${text}</p>${svg}</body>
</html>`;
}
