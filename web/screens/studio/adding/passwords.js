/** Asks for the passwords of PDFs, and remembers them only until the page closes. */

import { InputError } from "../../../documents/client.js";
import { state, update } from "../state/store.js";

/** @type {Map<string, string>} by the file's hash */
const passwords = new Map();

/** @param {string} sha256 */
export const knownPassword = (sha256) => passwords.get(sha256) ?? null;

/** @type {(name: string, wasWrong: boolean) => Promise<string | null>} */
function promptForPassword(name, wasWrong) {
  return new Promise((resolve) => {
    /** @param {string | null} password */
    function answer(password) {
      update({ passwordPrompts: state.passwordPrompts.filter((each) => each.answer !== answer) });
      resolve(password);
    }
    update({ passwordPrompts: [...state.passwordPrompts, { name, wasWrong, answer }] });
  });
}

/**
 * Run some work on a PDF, asking for its password until that is right or the publisher skips it.
 * @template T
 * @param {{name: string, sha256: string}} file
 * @param {(password: string | null) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withPassword({ name, sha256 }, work) {
  for (let password = knownPassword(sha256); ;) {
    try {
      const result = await work(password);
      if (password) passwords.set(sha256, password);
      return result;
    } catch (error) {
      if (!(error instanceof InputError && error.kind === "PasswordError")) throw error;
    }
    password = await promptForPassword(name, password !== null);
    if (password === null) {
      throw new InputError(`${name}: the PDF needs a password; add it again, and give it.`);
    }
  }
}
