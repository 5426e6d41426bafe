/** Owns one worker, for as long as it lives. One request at a time, and each of them settles. */

import { Problem } from "../problem.js";

/** @import {Progress, Reply, Request, Result} from "./protocol.js" */

function spawn() {
  const url = new URL("./worker.js", import.meta.url);
  if (url.origin === location.origin) return new Worker(url, { type: "module" });
  // A worker's script must come from the page's origin, but what it imports need not.
  const script = new Blob([`import ${JSON.stringify(url.href)};`], { type: "text/javascript" });
  const scriptUrl = URL.createObjectURL(script);
  const worker = new Worker(scriptUrl, { type: "module" });
  URL.revokeObjectURL(scriptUrl);
  return worker;
}

export class Link {
  /** @type {Problem | null} why the worker is gone, once it is */
  fate = null;
  #worker = spawn();
  /** @type {{resolve(result?: Result): void, reject(why: Problem): void, patienceMs: number}?} */
  #pending = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;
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
   * @returns {Promise<Result | undefined>}
   */
  ask(request, patienceMs) {
    return new Promise((resolve, reject) => {
      if (this.fate) throw this.fate;
      this.#worker.postMessage(request, request.type === "find" ? [request.picture] : []);
      this.#pending = { resolve, reject, patienceMs };
      this.#watch();
    });
  }

  /** @param {Problem} fate */
  end(fate) {
    this.fate ??= fate;
    this.#worker.terminate();
    this.#settle()?.reject(fate);
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.type === "progress") {
      this.#watch();
      this.#onProgress(reply.progress);
    } else if (reply.type === "done") {
      this.#settle()?.resolve(reply.result);
    } else if (reply.code === "photo") {
      // The picture was at fault, and the worker is sound.
      this.#settle()?.reject(new Problem(reply.code, reply.detail));
    } else {
      this.end(new Problem(reply.code, reply.detail));
    }
  }

  /** A worker that hangs, or that the browser kills for its memory, sends no event. */
  #watch() {
    clearTimeout(this.#watchdog);
    if (!this.#pending) return;
    const { patienceMs } = this.#pending;
    this.#watchdog = setTimeout(
      () => this.end(new Problem("crashed", `no answer in ${patienceMs / 1000} s`)),
      patienceMs,
    );
  }

  #settle() {
    const pending = this.#pending;
    this.#pending = null;
    clearTimeout(this.#watchdog);
    return pending;
  }
}
