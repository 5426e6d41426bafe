/** The page's side of a worker: it starts it, calls it through Comlink, and replaces a dead one. */

import { transfer, wrap } from "comlink";
import { AwakeTimer } from "../awake-timer.js";
import { Problem } from "../problem.js";
import { codeUrl, throwMissingScript } from "../site.js";

/**
 * @typedef {{loaded: number, total: number}} Progress in bytes
 *
 * @typedef {object} CallOptions
 * @property {number} [timeoutMs] how long the worker may be silent before it counts as hung
 * @property {Transferable} [transferable] an argument that is given away, and not copied
 */

/** On plain HTTP, progress is reported only once a file. */
const START_TIMEOUT_MS = 120_000;

/** @param {string} url */
function createWorker(url) {
  if (new URL(url).origin === location.origin) return new Worker(url, { type: "module" });
  // A worker's script must come from the page's origin, but what it imports need not.
  const script = new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" });
  const scriptUrl = URL.createObjectURL(script);
  const worker = new Worker(scriptUrl, { type: "module" });
  URL.revokeObjectURL(scriptUrl);
  return worker;
}

/** One worker, from its start to its end. Every call to it settles. */
class Connection {
  /** @type {Problem | null} why the worker is gone, once it is */
  failure = null;
  isReady = false;
  /** @type {Progress} */
  progress = { loaded: 0, total: 0 };
  /** @type {Map<AwakeTimer, (why: Problem) => void>} each call's watchdog, and its rejection */
  #pending = new Map();
  #worker;
  /** @type {any} */
  #remote;

  /**
   * @param {string} script
   * @param {(progress: Progress) => void} onProgress
   */
  constructor(script, onProgress) {
    this.#worker = createWorker(codeUrl(script));
    this.#remote = wrap(this.#worker);
    this.#worker.onmessage = ({ data }) => {
      if (!("progress" in data)) return;
      for (const watchdog of this.#pending.keys()) watchdog.restart();
      if (data.progress) onProgress((this.progress = data.progress));
    };
    this.#worker.onmessageerror = () => this.end(new Problem("crashed", "unreadable reply"));
    this.#worker.onerror = (event) => {
      event.preventDefault();
      // A script that never arrived gives a bare event.
      if (event.message) this.end(new Problem("crashed", event.message));
      else throwMissingScript(script).catch((problem) => this.end(problem));
    };
    this.started = this.call("start", [], { timeoutMs: START_TIMEOUT_MS }).then(
      () => void (this.isReady = true),
      (problem) => Promise.reject(this.end(problem)),
    );
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   * @param {CallOptions} options
   * @returns {Promise<any>}
   */
  async call(name, args, { timeoutMs = Infinity, transferable }) {
    if (this.failure) throw this.failure;
    // A worker that hangs, or that the browser kills for its memory, sends no event.
    const onTimeout = () => this.end(new Problem("crashed", `no answer in ${timeoutMs / 1000} s`));
    const watchdog = new AwakeTimer(timeoutMs, onTimeout);
    if (transferable) transfer(transferable, [transferable]);
    try {
      return await new Promise((resolve, reject) => {
        this.#pending.set(watchdog, reject);
        this.#remote(name, ...args).then(resolve, reject);
      });
    } catch (/** @type {any} */ error) {
      // What serve.js throws is a plain object, since Comlink would drop an Error's code.
      const thrown = error instanceof Error ? error : new Problem(error.code, error.detail);
      const problem = Problem.from(thrown, "request");
      throw problem.code === "crashed" ? this.end(problem) : problem;
    } finally {
      watchdog.stop();
      this.#pending.delete(watchdog);
    }
  }

  /** @param {Problem} failure */
  end(failure) {
    if (this.failure) return this.failure;
    this.failure = failure;
    this.isReady = false;
    this.#worker.terminate();
    for (const reject of this.#pending.values()) reject(failure);
    return failure;
  }
}

/** A worker that is started when it is needed, and again after a crash. */
export class WorkerClient {
  /** The name of a bundle that calls `serve`, which each subclass gives. */
  script = "";
  /** @type {((progress: Progress) => void) | undefined} follows the downloads of every start */
  onProgress;
  /** @type {Connection | null} */
  #connection = null;
  /** @type {Set<{onProgress?: (progress: Progress) => void}>} */
  #watchers = new Set();
  /** @type {Promise<unknown>} settles when all that was given to `inTurn` has */
  #queue = Promise.resolve();
  #closeCount = 0;
  #replacesCrashed = false;

  /** Whether the worker has started, and has not ended since. */
  get isReady() {
    return Boolean(this.#connection?.isReady);
  }

  /** Whether the worker has died, and no other is ready yet. Any request starts one. */
  get hasCrashed() {
    const failure = this.#connection?.failure;
    return failure ? failure.code === "crashed" : this.#replacesCrashed && !this.isReady;
  }

  /**
   * Start the worker unless it is running, and wait until it can answer.
   * @param {(progress: Progress) => void} [onProgress] follows its downloads
   */
  async ready(onProgress) {
    const { started, progress } = this.#connect();
    const watcher = { onProgress };
    this.#watchers.add(watcher);
    try {
      onProgress?.(progress);
      await started;
    } finally {
      this.#watchers.delete(watcher);
    }
  }

  /**
   * Call one of the worker's methods, whatever else it is doing. Rejects with a Problem.
   * @param {string} name
   * @param {unknown[]} args
   * @param {CallOptions} [options]
   */
  async request(name, args, options = {}) {
    const connection = this.#connect();
    await connection.started;
    return connection.call(name, args, options);
  }

  /**
   * Do some work after all that was given here earlier. Work waits in the page, so that it
   * outlives a crash that an earlier call causes, and its timeout starts only with its turn.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  enqueue(work) {
    const closeCount = this.#closeCount;
    const result = this.#queue.then(() => {
      if (closeCount !== this.#closeCount) throw new Problem("closed");
      return work();
    });
    this.#queue = Promise.allSettled([result]).then(() => {});
    return result;
  }

  /** Free the worker's memory and reject what is waiting. A later call starts it again. */
  close() {
    this.#closeCount += 1;
    this.#connection?.end(new Problem("closed"));
  }

  #connect() {
    if (this.#connection && !this.#connection.failure) return this.#connection;
    this.#replacesCrashed = this.hasCrashed;
    return (this.#connection = new Connection(this.script, (progress) => {
      for (const { onProgress } of [this, ...this.#watchers]) onProgress?.(progress);
    }));
  }
}
