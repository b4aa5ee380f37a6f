// Bundles the scripts, styles and fonts. `cargo xtask web` runs it:
//   node static/bundle.ts BINDINGS OUT [--release]

import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import subset from "subset-font";

const [bindings = "", outdir = "", release] = process.argv.slice(2);

/** What the fonts keep. Any other character comes from the system's fonts. */
const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, place) => 32 + place));
const CHARACTERS = `${ASCII}\u00a0·×…–—‘’“”‹›•−↑↓`;

const smallFonts: Plugin = {
  name: "small fonts",
  setup(bundler) {
    bundler.onLoad({ filter: /\.woff2$/ }, async ({ path }) => ({
      loader: "file",
      contents: await subset(readFileSync(path), CHARACTERS, {
        targetFormat: "woff2",
        keepFeatures: ["kern", "tnum"],
        ...(path.includes("-wght-") && { variationAxes: { wght: { min: 400, max: 700 } } }),
      }),
    }));
  },
};

const { metafile } = await build({
  entryPoints: [
    { in: "static/src/page.ts", out: "page" },
    { in: "static/src/editor-script.ts", out: "editor" },
    { in: "static/src/glossary-script.ts", out: "glossary" },
    { in: "static/src/worker.ts", out: "worker" },
    { in: "static/styles/index.css", out: "page" },
  ],
  outdir,
  bundle: true,
  // Classic scripts also run in a page that was saved as one file.
  format: "iife",
  target: "es2022",
  minify: release !== undefined,
  alias: { "cutaway-frontend": join(bindings, "cutaway.js"), "cutaway-worker": join(bindings, "worker.js") },
  define: { PAGE_PROGRAM_BYTES: String(statSync(join(outdir, "cutaway.wasm")).size) },
  assetNames: "[name]",
  plugins: [smallFonts],
  metafile: true,
});

const packages = Object.keys(metafile.inputs).flatMap(
  (input) => /(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
);
const licence = (name: string) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`;
writeFileSync(join(outdir, "licenses.txt"), [...new Set(packages)].map(licence).join("\n\n"));
