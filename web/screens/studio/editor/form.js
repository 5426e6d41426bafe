/** The fields for one hotspot's title and actions. Python judges what is typed into them. */

import { create, select } from "../../../ui/dom.js";
import { pageName } from "../../../strings/pages.js";
import { buttonIn, pickFile, stamp } from "../templates.js";

/**
 * @import {Action, Hotspot, Page} from "../project.js"
 *
 * @typedef {Action & {file?: File}} Typed an action, whose media file may be newly chosen
 * @typedef {object} Context
 * @property {Page[]} pages of the hotspot's document
 * @property {(src: string) => {name: string, blob: Promise<Blob>}} media
 */

/** @type {Record<string, {label: string, type: string, placeholder: string}>} */
const ADDRESSES = {
  link: { label: "Web address", type: "url", placeholder: "https://example.org" },
  telephone: { label: "Telephone number", type: "tel", placeholder: "+44 1632 960123" },
  email: { label: "E-mail address", type: "email", placeholder: "name@example.org" },
};
/** @type {Record<string, "img" | "audio" | "video">} */
const PLAYERS = { image: "img", audio: "audio", video: "video" };

/** @type {(label: string, field: HTMLElement) => HTMLElement} */
const labelled = (label, field) => create("label", {}, create("span", {}, label), field);

export class HotspotForm {
  element;
  #title;
  #list;
  /** @type {Typed[]} */
  #actions = [];
  /** @type {Context | undefined} */
  #context;
  /** @type {string[]} */
  #urls = [];
  #onEdit;

  /**
   * @param {HTMLFormElement} element
   * @param {() => void} onEdit called when anything is typed or chosen
   */
  constructor(element, onEdit) {
    this.element = element;
    this.#onEdit = onEdit;
    this.#title = select(element, "[name=caption]", HTMLInputElement);
    this.#list = select(element, "ol", HTMLElement);
    element.addEventListener("input", onEdit);
    buttonIn(element, "another").onclick = () => {
      this.#addRow({ kind: "note" });
      this.#list.querySelector("li:last-child")?.querySelector("select")?.focus();
    };
  }

  /**
   * @param {Hotspot} hotspot
   * @param {Context} context
   */
  open({ title, untitled, actions }, context) {
    this.close();
    this.#context = context;
    this.#title.value = untitled ? "" : title;
    for (const action of actions) this.#addRow({ ...action });
    this.element.hidden = false;
  }

  close() {
    this.element.hidden = true;
    this.#actions = [];
    this.#list.replaceChildren();
    for (const url of this.#urls.splice(0)) URL.revokeObjectURL(url);
  }

  focus() {
    /** @type {HTMLElement | null} */
    const field = this.#list.querySelector(".value :is(input, textarea, select, button)");
    field?.focus();
  }

  /** @returns {{title: string, actions: Typed[]}} with just the value that each kind has */
  read() {
    const actions = this.#actions.map(({ kind, href = "", text = "", src = "", page, file }) => {
      if (kind in ADDRESSES) return { kind, href };
      if (kind in PLAYERS) return { kind, src, file };
      return kind === "page" ? { kind, page } : { kind, text };
    });
    return { title: this.#title.value, actions };
  }

  /** @param {Typed} action changed in place as the fields are */
  #addRow(action) {
    const row = stamp("action");
    const [kind, value] = [
      select(row, "select", HTMLSelectElement),
      select(row, ".value", Element),
    ];
    const fill = () => value.replaceChildren(...this.#fields(action, fill));
    kind.value = action.kind;
    kind.oninput = () => {
      Object.assign(action, { kind: kind.value, href: "", src: "", file: undefined });
      fill();
    };
    select(row, "button", HTMLElement).onclick = () => {
      this.#actions = this.#actions.filter((each) => each !== action);
      this.#onEdit();
      row.remove();
      this.focus();
    };
    fill();
    this.#actions.push(action);
    this.#list.append(row);
  }

  /**
   * @param {Typed} action
   * @param {() => void} refill
   * @returns {HTMLElement[]}
   */
  #fields(action, refill) {
    const { kind } = action;
    if (kind in PLAYERS) return this.#mediaFields(action, refill);
    if (kind in ADDRESSES) {
      const { label, ...looks } = ADDRESSES[kind];
      const value = (action.href ?? "").replace(/^(tel|mailto):(?=[^:]*$)/, "");
      const input = create("input", {
        ...looks,
        value,
        oninput: () => (action.href = input.value),
      });
      return [labelled(label, input)];
    }
    if (kind === "note") {
      const area = create("textarea", { rows: 3, dir: "auto", value: action.text ?? "" });
      area.oninput = () => (action.text = area.value);
      return [labelled("Note", area)];
    }
    const { pages } = /** @type {Context} */ (this.#context);
    const choice = create("select", { oninput: () => (action.page = Number(choice.value)) });
    for (const { label, number } of pages) choice.add(new Option(pageName(label), String(number)));
    choice.value = String((action.page ??= pages[0].number));
    return [labelled("Page", choice)];
  }

  /**
   * @param {Typed} action
   * @param {() => void} refill
   */
  #mediaFields(action, refill) {
    const { kind, src, file } = action;
    const onclick = () =>
      pickFile({ accept: `${kind}/*` }, (chosen) => {
        action.file = chosen;
        this.#onEdit();
        refill();
      });
    const verb = file || src ? "Choose another file" : "Choose a file";
    const button = create("button", { type: "button", onclick }, verb);
    if (!file && !src) return [button];
    const { name, blob } = file
      ? { name: file.name, blob: Promise.resolve(file) }
      : /** @type {Context} */ (this.#context).media(String(src));
    const player = create(PLAYERS[kind]);
    Object.assign(player, kind === "image" ? { alt: "" } : { controls: true, playsInline: true });
    player.onerror = () => player.remove();
    // Without its type, a file that is really SVG or HTML could not run even in a tab of its own.
    const play = (/** @type {Blob} */ data) => {
      player.src = URL.createObjectURL(data.slice(0, data.size, `${kind}/unknown`));
      this.#urls.push(player.src);
    };
    blob.then(play, () => player.remove());
    return [button, create("small", { dir: "auto" }, name), player];
  }
}
