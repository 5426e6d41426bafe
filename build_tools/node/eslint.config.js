import js from "@eslint/js";
import globals from "globals";

// Selectors for strings that are not shown to a reader as they are.
const IN_ERROR = "NewExpression[callee.name=/(Error|Problem)$/] *";
const USED_AS_NAME = [
  "BinaryExpression[operator=/==/] > *",
  "CallExpression[callee.property.name='get'] > *",
  "AssignmentExpression[left.property.name='name'] > *",
];
/** A capitalised word, alone or at the start of a phrase. */
const PROSE = "/^[A-Z][a-z’]+($|[ ,.:…])/";
const TEXT_ATTRIBUTE = "JSXAttribute[name.name=/^(alt|aria-label|error|label|placeholder|title)$/]";
/** Words for a reader that are written in the code. An error's technical cause may be English. */
const HARD_CODED = [
  "JSXText[value=/[a-z]{2}/]:not(JSXElement[openingElement.name.name='code'] *)",
  `${TEXT_ATTRIBUTE} > Literal[value=/^(?!https:).*[a-z]{2}/]`,
  `Literal[value=${PROSE}]:not(${IN_ERROR}, ${USED_AS_NAME})`,
  `TemplateElement[value.raw=${PROSE}]:not(${IN_ERROR})`,
  `:matches(JSXElement > JSXExpressionContainer, ${TEXT_ATTRIBUTE} > *)` +
    " > TemplateLiteral > [value.raw=/[a-z]{2}/]",
].map((selector) => ({
  selector,
  message: "A reader's string belongs in web/strings/catalogue/.",
}));

export default [
  { ignores: [".*/", "paragraph_py/hosting/bundled/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["web/**", "static/**", "tests/**", "build_tools/bench/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker } },
  },
  { files: ["**/*.jsx"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  {
    files: ["web/**"],
    ignores: [
      "web/screens/{selftest,studio}/**",
      // These hold the few English strings for when there is no catalogue.
      "web/{engine/worker/reasons,packs/offline-page,strings/translate}.js",
    ],
    rules: { "no-restricted-syntax": ["error", ...HARD_CODED] },
  },
  { files: ["**/*.mjs", "**/*.cjs"], languageOptions: { globals: globals.node } },
];
