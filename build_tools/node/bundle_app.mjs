/**
 * Bundle web/ and static/styles/: `node bundle_app.mjs FOLDER`, at the top of a checkout.
 *
 * Scripts and styles go into code/@APP_VERSION@/. `paragraph site` puts a hash of the whole app in
 * place of that placeholder, so a host may keep them for ever, and two versions can never be mixed.
 */

import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { OPTIONS } from "./esbuild_options.mjs";

const CODE = "code/@APP_VERSION@";
const [site] = process.argv.slice(2);
const options = { ...OPTIONS, minify: true, sourcemap: true, outdir: `${site}/${CODE}` };
const modules = { ...options, format: /** @type {const} */ ("esm"), chunkNames: "[name]-[hash]" };

await Promise.all([
  // These two share a chunk, so that a script which is added to the home page shares its engine.
  build({
    ...modules,
    splitting: true,
    entryPoints: { paragraph: "./web/paragraph", home: "./web/screens/home/main" },
  }),
  build({
    ...modules,
    entryPoints: {
      library: "./web/screens/library/main",
      notes: "./web/screens/notes/main",
      original: "./web/screens/original/main",
      pen: "./web/screens/pen/main",
      selftest: "./web/screens/selftest/main",
      studio: "./web/screens/studio/main",
      "engine-worker": "./web/engine/worker/main",
      "documents-worker": "./web/documents/worker/main",
    },
  }),
  build({ ...options, entryPoints: ["static/styles/*.css"] }),
  build({ ...options, entryPoints: ["web/screens/language.js"], format: "iife" }),
  // A classic script, since the oldest Firefox that we serve has no module service workers.
  // It has no `import.meta`, and is given an address as deep in the site as the others'.
  build({
    ...options,
    entryPoints: ["web/sw.js"],
    format: "iife",
    outdir: site,
    define: { "import.meta.url": "codeFolder" },
    banner: { js: 'const codeFolder = new URL("code/any/", location).href;' },
  }),
]);
writeFileSync(`${site}/paragraph.js`, `export * from "./${CODE}/paragraph.js";\n`);
