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
  { files: ["**/*.jsx"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ["**/*.mjs", "**/*.cjs"], languageOptions: { globals: globals.node } },
];
