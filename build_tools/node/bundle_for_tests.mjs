/**
 * Compile code that imports from web/, and print it: `node bundle_for_tests.mjs FORMAT < SOURCE`,
 * in the folder that its imports start from. `import.meta.url` becomes the global `codeUrl`.
 */

import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { OPTIONS } from "./esbuild_options.mjs";

const { outputFiles } = buildSync({
  ...OPTIONS,
  stdin: { contents: readFileSync(0, "utf8"), resolveDir: process.cwd() },
  format: /** @type {import("esbuild").Format} */ (process.argv[2]),
  ...(process.argv[2] === "cjs" && { platform: "node", target: "esnext" }),
  define: { "import.meta.url": "globalThis.codeUrl" },
  write: false,
});
process.stdout.write(outputFiles[0].text);
