/**
 * The oldest browsers that the app runs in, by their names in MDN's data. esbuild compiles for
 * them, and check_browsers.mjs checks the code against them. A test checks that the manual agrees.
 *
 * Pyodide sets the minimum in Safari and Chrome, and `:has()` sets it in Firefox.
 */
export const BROWSERS = {
  safari: "16.4",
  safari_ios: "16.4",
  chrome: "112",
  chrome_android: "112",
  firefox: "121",
  firefox_android: "121",
};
