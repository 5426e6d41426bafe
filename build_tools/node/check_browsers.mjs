/**
 * Check scripts and styles against BROWSERS, by MDN's data: `node check_browsers.mjs [FILE]...`, at
 * the top of a checkout. By default it reads web/ and static/styles/. Syntax is left to esbuild.
 *
 * A script may use a newer API if the same file tests for it, as in `navigator.wakeLock?.request`.
 * A style sheet may use what is newer within `@supports`, or just after a fallback for it.
 */

import { globSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import * as css from "css-tree";
import ts from "typescript";
import { BROWSERS } from "./browsers.mjs";

/** @type {any} */
const mdn = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** The features that an older browser is allowed to lack. */
const OPTIONAL_FEATURES = new RegExp(
  `^(${[
    // It ignores these, and only looks a little plainer.
    "-webkit-.*|cursor|resize|scrollbar-.*|text-wrap|forced-color-adjust|font-family: ui-.*",
    "imageSmoothingQuality|disableRemotePlayback|disablePictureInPicture",
    // These are used only after a test in another file, or an event that it never sends.
    "VideoFrame|cancelVideoFrameCallback|segment|containing|webkitGetAsEntry",
  ].join("|")})$`,
);

/** @typedef {{file: string, line: number, name: string, feature: any}} Use */

/**
 * @param {any} feature an entry of MDN's data
 * @returns {string[]} the browsers that lack it
 */
function browsersWithout(feature) {
  const lacks = (/** @type {[string, string]} */ [browser, oldest]) =>
    ![feature.__compat.support[browser]].flat().some((each) => {
      const added = parseFloat(String(each.version_added).replace("≤", ""));
      const has = added <= Number(oldest) && !(parseFloat(each.version_removed) <= Number(oldest));
      return has && !each.flags && !each.alternative_name && !each.prefix;
    });
  const browsers = feature?.__compat ? Object.entries(BROWSERS).filter(lacks) : [];
  return browsers.map((each) => each.join(" "));
}

/**
 * @param {ts.Identifier} node
 * @param {ts.TypeChecker} checker
 * @returns {any} MDN's entry for it, if the browser is what declares it
 */
function featureOf(node, checker) {
  const { parent, text } = node;
  const symbol = ts.isBindingElement(parent)
    ? checker.getTypeAtLocation(parent.parent).getProperty(text)
    : checker.getSymbolAtLocation(node);
  const declaration = symbol?.declarations?.[0];
  if (!declaration || !/typescript\/lib\/lib\./.test(declaration.getSourceFile().fileName)) return;
  const findInterface = (/** @type {string} */ name) =>
    mdn.api[name] ?? mdn.javascript.builtins[name] ?? mdn.javascript.builtins.Intl[name];
  // A member of a mixin or of an array of any kind is listed under the type that has it.
  const holder = ts.isPropertyAccessExpression(parent) && parent.name === node && parent.expression;
  const owner = ts.findAncestor(declaration.parent, (each) => "name" in each);
  const owners = [
    /** @type {any} */ (owner)?.name.text,
    holder && checker.getTypeAtLocation(holder).getNonNullableType().symbol?.name,
  ].map((name) => findInterface(String(name).replace(/^Readonly|Constructor$/, "")));
  const members = owners.map((each) => each?.[text] ?? each?.[`${text}_static`]);
  return (
    members.find(Boolean) ?? (!owner || ts.isModuleDeclaration(owner) ? findInterface(text) : null)
  );
}

/**
 * Return whether a use only tests that the feature is there.
 * @param {ts.Node} use
 */
function isFeatureTest(use) {
  const node = ts.isPropertyAccessExpression(use.parent) ? use.parent : use;
  const parent = /** @type {any} */ (node.parent);
  const isOptional = parent.expression === node && parent.questionDotToken;
  const isCondition = ts.isIfStatement(parent) || parent.condition === node;
  const isNegated = parent.operator === ts.SyntaxKind.ExclamationToken;
  return Boolean(isOptional || isCondition || isNegated || ts.isTypeOfExpression(parent));
}

/** @param {string[]} files @returns {Generator<Use>} */
function* usesInScripts(files) {
  const { config } = ts.readConfigFile(`${import.meta.dirname}/tsconfig.json`, ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, import.meta.dirname);
  const lib = [...(options.lib ?? []), "lib.esnext.d.ts"];
  const program = ts.createProgram(files, { ...options, lib });
  const checker = program.getTypeChecker();
  for (const file of files) {
    const source = /** @type {ts.SourceFile} */ (program.getSourceFile(file));
    /** @type {Use[]} */
    const uses = [];
    const tested = new Set();
    /** @param {ts.Node} node */
    const visit = (node) => {
      if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
        tested.add(/** @type {any} */ (node.left).text);
      } else if (ts.isIdentifier(node)) {
        const line = source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
        uses.push({ file, line, name: node.text, feature: featureOf(node, checker) });
        if (isFeatureTest(node)) tested.add(node.text);
      }
      ts.forEachChild(node, visit);
    };
    visit(source);
    // An instance of a newer interface can only come from a browser that has its members.
    yield* uses.filter(({ name, feature }) => !tested.has(name) && !isInNewerInterface(feature));
  }
}

/**
 * Return whether a feature is a member of an interface that some of the browsers lack.
 * @param {any} feature
 */
function isInNewerInterface(feature) {
  const [, kind] = feature?.__compat?.mdn_url?.match(/\/API\/(\w+)\/(?!\1$)/) ?? [];
  return browsersWithout(mdn.api[kind]).length > 0;
}

/**
 * Find the entry with this name at any depth of MDN's data.
 * @type {(tree: any, name: string) => any}
 */
function findEntry(tree, name) {
  const branches = Object.keys(tree).filter((key) => key !== "__compat");
  return tree[name] ?? branches.map((key) => findEntry(tree[key], name)).find(Boolean);
}

/** @param {string} file @returns {Use[]} */
function usesInStyles(file) {
  const { properties, selectors, types, "at-rules": rules } = mdn.css;
  /** @type {Use[]} */
  const uses = [];
  css.walk(css.parse(readFileSync(file, "utf8"), { positions: true }), function (node, item) {
    const use = (/** @type {string} */ name, /** @type {any} */ feature) =>
      uses.push({ file, line: node.loc?.start.line ?? 0, name, feature });
    const property = this.declaration?.property ?? "";
    if (node.type === "Atrule" && node.name === "supports") return css.walk.skip;
    if (node.type === "Declaration") {
      const before = /** @type {css.Declaration | undefined} */ (item?.prev?.data)?.property;
      const hasFallback = before === node.property || before === `-webkit-${node.property}`;
      if (hasFallback || OPTIONAL_FEATURES.test(node.property)) return css.walk.skip;
      use(node.property, properties[node.property]);
    }
    if (node.type === "Rule" && this.rule) use("nesting", selectors.nesting);
    if (node.type === "Atrule") use(`@${node.name}`, rules[node.name]);
    if (node.type === "Feature") use(node.name, rules.media[node.name]);
    if (node.type === "Function") use(`${node.name}()`, findEntry(types, node.name));
    if (node.type === "Dimension") use(node.unit, types.length[node.unit]);
    if (node.type === "PseudoClassSelector" || node.type === "PseudoElementSelector") {
      use(`:${node.name}`, selectors[node.name]);
    }
    if (node.type === "Identifier" && properties[property]) {
      use(`${property}: ${node.name}`, findEntry(properties[property], node.name));
    }
  });
  return uses;
}

const fileArguments = process.argv.slice(2);
const files = fileArguments.length
  ? fileArguments
  : globSync(["web/**/*.{js,jsx}", "static/styles/**/*.css"]);
const [styles, scripts] = [true, false].map((is) => files.filter((f) => f.endsWith(".css") === is));
for (const { file, line, name, feature } of [
  ...usesInScripts(scripts),
  ...styles.flatMap(usesInStyles),
]) {
  const browsers = browsersWithout(feature);
  if (!browsers.length || OPTIONAL_FEATURES.test(name)) continue;
  console.error(`${relative(".", file)}:${line}: ${name} is not in ${browsers.join(", ")}`);
  process.exitCode = 1;
}
