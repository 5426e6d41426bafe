import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".*/", "paragraph_py/hosting/bundled/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["web/**", "static/**", "tests/**", "build_tools/bench/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker } },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
