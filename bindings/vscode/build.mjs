// Fills `dist` with the extension as one file, and with the schemas of the files that are no maps.

import { cpSync, rmSync } from "node:fs";

import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
for (const name of ["collider", "edits", "layout", "settings"]) {
  cpSync(`../../grammar/${name}.schema.json`, `dist/${name}.schema.json`);
}
