/** The public module of a site: `openEngine()`, and the `<paragraph-scanner>` element. */

import { engine } from "./engine/client.js";
import { ReadingScanner } from "./reader/element.js";
import { loadLanguage } from "./ui/language.js";

export { Problem } from "./problem.js";

/**
 * Load the site's packs. A page has one engine, which its scanners share.
 * @param {{onProgress?: (progress: Progress) => void, language?: string}} [options] `language`
 *   is a tag for its hints and problems, in place of the reader's own
 * @returns {Promise<import("./engine/client.js").EngineClient>} the engine, once it can answer
 */
export async function openEngine({ onProgress, language } = {}) {
  await loadLanguage(language);
  await engine.ready(onProgress);
  return engine;
}

customElements.define("paragraph-scanner", ReadingScanner);
