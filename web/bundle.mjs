// Usage: node bundle.mjs ENTRY OUTPUT. Makes one classic script, since module scripts do not load from file://.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const [entry, output] = process.argv.slice(2);
const { outputFiles, metafile } = await build({
  entryPoints: [entry],
  nodePaths: [resolve("node_modules")],
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2020",
  loader: { ".css": "text" },
  legalComments: "none",
  metafile: true,
  write: false,
});

// Every offline page is a copy of these libraries, so it carries their licences.
const folders = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/[^/]+/) ?? []));
const licences = [...folders].map(
  (folder) => `${folder.split("/").pop()}\n${readFileSync(`${folder}/LICENSE`, "utf8")}`,
);
// A browser hashes the script with its line ends made uniform.
writeFileSync(output, `${outputFiles[0].text}/*\n${licences.sort().join("\n").replaceAll("\r", "")}*/\n`);
