/** The page's side of a worker: starts it, calls it through Comlink, and replaces it if it dies. */

import { transfer, wrap } from "comlink";
import { AwakeTimer } from "../awake-timer.js";
import { Problem } from "../problem.js";
import { codeUrl, throwMissingScript } from "../site.js";

/**
 * @typedef {{loaded: number, total: number}} Progress in bytes
 *
 * @typedef {object} CallOptions
 * @property {number} [timeoutMs] how long the worker may send nothing before it counts as hung
 * @property {Transferable} [transferable] one of the arguments, to transfer rather than copy
 */

/** Long, because on plain HTTP progress is reported only once for each file. */
const START_TIMEOUT_MS = 120_000;

/**
 * Start a module worker, even from another origin.
 * @param {string} url
 */
function createWorker(url) {
  if (new URL(url).origin === location.origin) return new Worker(url, { type: "module" });
  // A worker's script must come from the page's origin, but what it imports need not.
  const script = new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" });
  const scriptUrl = URL.createObjectURL(script);
  const worker = new Worker(scriptUrl, { type: "module" });
  URL.revokeObjectURL(scriptUrl);
  return worker;
}

/** One worker, from its start to its end. Every call to it settles, even if it dies. */
class Connection {
  /** @type {Problem | null} Why the worker has ended, once it has. */
  failure = null;
  isReady = false;
  /** @type {Progress} */
  progress = { loaded: 0, total: 0 };
  /**
   * Each pending call's watchdog and `reject`.
   * @type {Map<AwakeTimer, (why: Problem) => void>}
   */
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
      // If the script failed to load, the event has no message.
      if (event.message) this.end(new Problem("crashed", event.message));
      else throwMissingScript(script).catch((problem) => this.end(problem));
    };
    this.started = this.call("start", [], { timeoutMs: START_TIMEOUT_MS }).then(
      () => void (this.isReady = true),
      (problem) => Promise.reject(this.end(problem)),
    );
  }

  /**
   * Call one of the worker's methods. Rejects with a Problem.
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
      // serve.js throws plain objects, because Comlink would drop an Error's `code`.
      const thrown = error instanceof Error ? error : new Problem(error.code, error.detail);
      const problem = Problem.from(thrown, "request");
      throw problem.code === "crashed" ? this.end(problem) : problem;
    } finally {
      watchdog.stop();
      this.#pending.delete(watchdog);
    }
  }

  /**
   * Terminate the worker, and reject its pending calls. Returns the failure that first ended it.
   * @param {Problem} failure
   */
  end(failure) {
    if (this.failure) return this.failure;
    this.failure = failure;
    this.isReady = false;
    this.#worker.terminate();
    for (const reject of this.#pending.values()) reject(failure);
    return failure;
  }
}

/** Starts a worker when it is first needed, and again after a crash. */
export class WorkerClient {
  /** The worker's bundle, which must call `serve`. Each subclass sets it. */
  script = "";
  /**
   * Called with the download progress of every start.
   * @type {((progress: Progress) => void) | undefined}
   */
  onProgress;
  /** @type {Connection | null} */
  #connection = null;
  /** @type {Set<{onProgress?: (progress: Progress) => void}>} */
  #watchers = new Set();
  /** @type {Promise<unknown>} Settles when all enqueued work has. */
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
   * @param {(progress: Progress) => void} [onProgress] called with its download progress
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
   * Call one of the worker's methods at once, without queueing. Rejects with a Problem.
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
   * Run work after all that was enqueued earlier. The queue is in the page, so work survives a
   * crash that an earlier call causes, and its timeout starts only when it does.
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

  /**
   * Terminate the worker to free its memory, and reject all pending work. A later call restarts it.
   */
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
