/** How web/ is compiled, for a site and for the tests alike. */

import { fileURLToPath } from "node:url";
import { BROWSERS } from "./browsers.mjs";

const { safari, safari_ios: ios, chrome, firefox } = BROWSERS;

/** @type {import("esbuild").BuildOptions} */
export const OPTIONS = {
  bundle: true,
  charset: "utf8",
  jsx: "automatic",
  jsxImportSource: "preact",
  logLevel: "warning",
  nodePaths: [fileURLToPath(new URL("node_modules", import.meta.url))],
  target: [`safari${safari}`, `ios${ios}`, `chrome${chrome}`, `firefox${firefox}`],
};
