/** Bundle web/models/ with three.js: `node bundle_models.mjs FILE`, at the top of a checkout. */

import { build } from "esbuild";
import { OPTIONS } from "./esbuild_options.mjs";

await build({
  ...OPTIONS,
  entryPoints: ["web/models/viewer.js"],
  format: "esm",
  minify: true,
  outfile: process.argv[2],
});
