/** Small settings, in localStorage. Some iframes and private windows forbid access to that. */

const VERSION = 1;

/**
 * @param {string} key
 * @returns {Record<string, any>} not validated; empty if nothing is stored
 */
export function readSetting(key) {
  try {
    const setting = JSON.parse(localStorage.getItem(key) ?? "{}");
    return setting.version === VERSION ? setting : {};
  } catch {
    return {};
  }
}

/** @type {(key: string, setting: object) => void} */
export function writeSetting(key, setting) {
  try {
    localStorage.setItem(key, JSON.stringify({ version: VERSION, ...setting }));
  } catch {
    // The setting then lasts only for this visit.
  }
}
