/** Small choices, kept in localStorage. Some frames and private windows forbid that. */

const VERSION = 1;

/**
 * @param {string} key
 * @returns {Record<string, any>} unchecked, and empty if there is none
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
    // Then the choice lasts for this visit.
  }
}
