/** Owns one worker, for as long as it lives. Requests may overlap, and each settles. */

import { Problem } from "../problem.js";
import { codeUrl } from "../site.js";

/** @import {Progress, Reply, Request} from "./protocol.js" */

/**
 * @typedef {object} Pending
 * @property {Request["type"]} type
 * @property {(value: any) => void} resolve
 * @property {(why: Problem) => void} reject
 * @property {number} patienceMs
 * @property {ReturnType<typeof setTimeout>} [watchdog]
 */

function spawn() {
  const url = new URL(codeUrl("engine-worker.js"));
  const options = /** @type {const} */ ({ type: "module" });
  if (url.origin === location.origin) return new Worker(url, options);
  // A worker's script must come from the page's origin, but what it imports need not.
  const script = new Blob([`import ${JSON.stringify(url.href)};`], { type: "text/javascript" });
  const scriptUrl = URL.createObjectURL(script);
  const worker = new Worker(scriptUrl, options);
  URL.revokeObjectURL(scriptUrl);
  return worker;
}

export class Link {
  /** @type {Problem | null} why the worker is gone, once it is */
  fate = null;
  #worker = spawn();
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #lastId = 0;
  #onProgress;

  /** @param {(progress: Progress) => void} onProgress */
  constructor(onProgress) {
    this.#onProgress = onProgress;
    this.#worker.onmessage = (event) => this.#receive(event.data);
    this.#worker.onmessageerror = () => this.end(new Problem("crashed", "unreadable reply"));
    this.#worker.onerror = (event) => {
      event.preventDefault();
      // A script that never arrived gives a bare event.
      if (event.message) this.end(new Problem("crashed", event.message));
      else this.end(new Problem("download", "the engine’s scripts are missing or damaged"));
    };
  }

  /**
   * @param {Request} request its picture, if any, moves to the worker
   * @param {number} patienceMs how long the worker may stay silent before it counts as hung
   * @returns {Promise<any>}
   */
  ask(request, patienceMs) {
    return new Promise((resolve, reject) => {
      if (this.fate) throw this.fate;
      const id = ++this.#lastId;
      this.#worker.postMessage({ id, request }, request.type === "find" ? [request.picture] : []);
      const pending = { type: request.type, resolve, reject, patienceMs };
      this.#pending.set(id, pending);
      this.#watch(pending);
    });
  }

  /** @param {Problem} fate */
  end(fate) {
    this.fate ??= fate;
    this.#worker.terminate();
    for (const id of this.#pending.keys()) this.#settle(id)?.reject(fate);
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.type === "progress") {
      for (const pending of this.#pending.values()) this.#watch(pending);
      this.#onProgress(reply.progress);
    } else if (reply.type === "done") {
      this.#settle(reply.id)?.resolve(reply.value);
    } else {
      // The worker cannot name a message that it could not read. Only a picture can be one.
      const id = reply.id ?? [...this.#pending].find(([, { type }]) => type === "find")?.[0] ?? 0;
      const problem = new Problem(reply.code, reply.detail);
      if (problem.code === "crashed" || this.#pending.get(id)?.type === "start") this.end(problem);
      else this.#settle(id)?.reject(problem);
    }
  }

  /**
   * A worker that hangs, or that the browser kills for its memory, sends no event.
   * @param {Pending} pending
   */
  #watch(pending) {
    clearTimeout(pending.watchdog);
    if (pending.patienceMs === Infinity) return;
    pending.watchdog = setTimeout(
      () => this.end(new Problem("crashed", `no answer in ${pending.patienceMs / 1000} s`)),
      pending.patienceMs,
    );
  }

  /** @param {number} id */
  #settle(id) {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    clearTimeout(pending?.watchdog);
    return pending;
  }
}
