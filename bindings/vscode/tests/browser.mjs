// Installs the packed extension in code-server, outside the checkout, and uses it in Chromium as a person would.
//
// Run it by hand after `npm run package`, with `dhmap`, `code-server` and `chromium` on the PATH. It leaves
// screenshots in the folder that it prints.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "dhmap-vscode-"));
const [project, data] = [join(folder, "my maps"), join(folder, "data")];
const map = join(project, "harbor.dh-map");
const harbor = readFileSync("../../examples/harbor.dh-map", "utf8");
/** As Windows saves it. */
const sound = `\ufeff${harbor.replace('"name": "pier", ', '"name": "pi🌊r",').replaceAll("\n", "\r\n")}`;

/** @param {string} name */
const onPath = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

const settings = {
  "telemetry.telemetryLevel": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
};

mkdirSync(join(project, ".vscode"), { recursive: true });
mkdirSync(join(data, "User"), { recursive: true });
writeFileSync(map, sound.replace('"material": "wood" }', '"material": "wod" }'));
writeFileSync(join(data, "User/settings.json"), JSON.stringify(settings));
// The editor runs on a server, so a program's path is a setting of that machine.
mkdirSync(join(data, "Machine"));
writeFileSync(join(data, "Machine/settings.json"), JSON.stringify({ "dhmap.path": onPath("dhmap") }));
const own = ["--config", join(folder, "config.yaml"), "--user-data-dir", data, "--extensions-dir", join(folder, "extensions")];
// With no gallery, the editor asks nobody about extensions.
const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
execFileSync("code-server", [...own, "--install-extension", "dhmap.vsix"], { stdio: "inherit", env });

const options = "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-workspace-trust";
// In a process group of its own, since `code-server` may be a script that passes no signal on.
const server = spawn("code-server", [...own, ...options.split(" ")], { stdio: ["ignore", "pipe", "inherit"], env, detached: true });
const browser = await chromium.launch({ executablePath: onPath("chromium") });
const page = await browser.newPage({ viewport: { width: 1700, height: 950 } });
page.setDefaultTimeout(40_000);

/** @param {string} name */
const screenshot = (name) => page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });

/**
 * Types into the box at the top, and takes the first entry once it has this text.
 * @param {string} typed
 * @param {string} entry
 */
async function choose(typed, entry = typed.slice(1)) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(typed);
  await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: entry }).waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

/** @param {string} wanted */
async function assertSaved(wanted) {
  await page.locator(".tab.dirty").waitFor();
  await page.keyboard.press("Control+S");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
  assert.equal(readFileSync(map, "utf8"), wanted);
}

try {
  let address;
  for await (const line of createInterface(server.stdout)) {
    if ((address = /listening on (http:\S+)/.exec(line)?.[1])) break;
  }
  assert(address, "code-server did not start");
  server.stdout.resume();
  await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
  await page.goto(`${address}?folder=${encodeURIComponent(project)}`);
  await page.getByRole("treeitem", { name: "harbor.dh-map" }).dblclick();

  // A finding, and its fix.
  await page.locator(".squiggly-warning").first().waitFor();
  await choose(">View: Focus Problems", "Focus Problems");
  await page.locator(".markers-panel .monaco-list-row", { hasText: "no material slot `wod`" }).dblclick();
  await page.locator(".monaco-editor [class*=lightbulb-auto-fix], .monaco-editor [class*=lightbulb-autofix]").click();
  await page.locator(".action-widget", { hasText: "Change to" }).waitFor();
  await screenshot("1-finding");
  await page.keyboard.press("Enter");
  await assertSaved(sound);

  // Completion in a word that is half typed.
  await choose(":32:53", "32");
  await page.keyboard.type(', "mat', { delay: 100 });
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "material" }).waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.type('"');
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "concrete" }).waitFor();
  await screenshot("2-completion");
  await page.keyboard.type("ic", { delay: 100 });
  await page.locator(".suggest-widget .monaco-list-row.focused", { hasText: "ice" }).waitFor();
  await page.keyboard.press("Enter");
  const icy = sound.replace('"state": "trigger" }', '"state": "trigger", "material": "ice" }');
  await assertSaved(icy);

  await choose(">Format Document");
  await assertSaved(icy.replace('"hull", "points"', '"hull",    "points"'));

  // The picture follows the text, saved or not.
  await choose(">dhmap: Show the Picture");
  const picture = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await picture.locator("svg title", { hasText: "gate" }).first().waitFor({ state: "attached" });
  await choose(":30:54", "30");
  await page.keyboard.press("F2");
  await page.locator(".rename-box input").fill("sluice");
  await page.keyboard.press("Enter");
  await picture.locator("svg title", { hasText: "sluice" }).first().waitFor({ state: "attached" });
  await choose(":30:54", "30");
  await choose(">Show or Focus Hover");
  await page.locator(".monaco-hover", { hasText: "In effect" }).waitFor();
  await screenshot("3-picture");

  // A settings file counts as soon as it is there, and has its schema.
  writeFileSync(join(project, ".dhmap.jsonc"), '{ "layout": { "partkey": "node" } }');
  await page.locator(".markers-panel", { hasText: "in `.dhmap.jsonc`" }).waitFor();
  await page.getByRole("treeitem", { name: ".dhmap.jsonc", exact: true }).first().dblclick();
  await page.locator(".markers-panel", { hasText: "Property partkey is not allowed" }).waitFor();

  // A program that is not there is told, and the server starts again once the setting is right.
  const ownSettings = join(project, ".vscode/settings.json");
  writeFileSync(ownSettings, JSON.stringify({ "dhmap.path": join(folder, "absent") }));
  await page.locator(".notification-toast", { hasText: "dhmap could not be started" }).waitFor();
  writeFileSync(ownSettings, "{}");
  writeFileSync(join(project, ".dhmap.jsonc"), "{}");
  await page.locator(".markers-panel", { hasText: "model-not-found" }).waitFor();
  console.log("All is well.");
} finally {
  await screenshot("4-end");
  console.log(`The screenshots are in ${folder}`);
  await browser.close();
  if (server.pid) process.kill(-server.pid);
}
