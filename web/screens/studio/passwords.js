/** Asks for the passwords of PDFs, and remembers them only until the page closes. */

import { select } from "../../ui/dom.js";
import { Refusal } from "../../documents/client.js";

export class Passwords {
  #dialog;
  /** @type {Map<string, string>} by the file's hash */
  #known = new Map();
  /** @type {Promise<unknown>} the dialog holds one question at a time */
  #queue = Promise.resolve();

  /** @param {HTMLDialogElement} dialog */
  constructor(dialog) {
    this.#dialog = dialog;
  }

  /** @param {string} sha256 */
  known(sha256) {
    return this.#known.get(sha256) ?? null;
  }

  /**
   * Try some work on a PDF, and ask for its password until it is right or refused.
   * @template T
   * @param {{name: string, sha256: string}} file
   * @param {(password: string | null) => Promise<T>} work
   * @returns {Promise<T>}
   */
  async using({ name, sha256 }, work) {
    for (let password = this.known(sha256); ;) {
      try {
        const result = await work(password);
        if (password) this.#known.set(sha256, password);
        return result;
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === "PasswordError")) throw error;
      }
      const wasWrong = password !== null;
      const question = this.#queue.then(() => this.#ask(name, wasWrong));
      this.#queue = question;
      password = await question;
      if (password === null) {
        throw new Refusal(`${name}: the PDF needs a password; add it again, and give it.`);
      }
    }
  }

  /**
   * @param {string} name
   * @param {boolean} wasWrong
   * @returns {Promise<string | null>}
   */
  async #ask(name, wasWrong) {
    const dialog = this.#dialog;
    const input = select(dialog, "input", HTMLInputElement);
    select(dialog, ".name", HTMLElement).textContent = name;
    select(dialog, ".mistake", HTMLElement).textContent = wasWrong
      ? "That is not the password."
      : "";
    select(dialog, "[name=skip]", HTMLElement).onclick = () => dialog.close();
    select(dialog, "form", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      dialog.close("given");
    };
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((resolve) => (dialog.onclose = resolve));
    const password = dialog.returnValue ? input.value : null;
    input.value = "";
    return password;
  }
}
