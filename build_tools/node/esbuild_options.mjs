/** How web/ is compiled, for a site and for the tests alike. */

import { fileURLToPath } from "node:url";

/** @type {import("esbuild").BuildOptions} */
export const OPTIONS = {
  bundle: true,
  charset: "utf8",
  jsx: "automatic",
  jsxImportSource: "preact",
  logLevel: "warning",
  nodePaths: [fileURLToPath(new URL("node_modules", import.meta.url))],
};
