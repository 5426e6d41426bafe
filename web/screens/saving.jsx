/**
 * What the library and the home screen share: the status of the saved copy, and one job at a time.
 */

import { readOfflineStatus } from "../packs/offline-status.js";
import { Problem } from "../problem.js";
import { fetchManifest } from "../site.js";
import { watchRecords } from "../storage/records.js";
import { sizeText } from "../strings/formatting.js";
import { t } from "../strings/translate.js";
import { Detail, Failure } from "../ui/failure.jsx";
import { keepAwake } from "../ui/wake-lock.js";

/**
 * @import {Job} from "../packs/saving.js"
 * @typedef {(job: Job & {onFailure(error: unknown): void}) => Promise<void>} SavingTask
 */

export class SavingState {
  /** @type {import("../packs/offline-status.js").OfflineStatus?} */
  status = null;
  /** @type {unknown} why the status could not be read */
  error = null;
  /** @type {{progress: Progress, pause(): void}?} */
  job = null;
  /** @type {Problem[]} of the last job */
  failures = [];
  /** @type {SavingTask?} a job that lost its connection, and runs again when that returns */
  #interrupted = null;
  #refreshCount = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    watchRecords(() => this.job ?? this.refresh());
    addEventListener("online", () => this.#interrupted && this.run(this.#interrupted));
  }

  /**
   * Read what is saved again. If calls overlap, the latest one wins.
   * @param {Promise<Manifest>} [manifestRequest]
   */
  async refresh(manifestRequest = fetchManifest()) {
    const refreshNumber = ++this.#refreshCount;
    // Once the app's copy is removed, there may be no manifest but the one from before.
    const outcome = await manifestRequest
      .catch((error) => this.status?.manifest ?? Promise.reject(error))
      .then(readOfflineStatus)
      .then((status) => ({ status, error: null }))
      .catch((error) => ({ error }));
    if (refreshNumber !== this.#refreshCount) return;
    Object.assign(this, outcome);
    this.#onChange();
  }

  /**
   * Run a job with progress and Pause, unless another is running, and keep the screen on meanwhile.
   * @param {SavingTask} task
   */
  async run(task) {
    if (this.job) return;
    const controller = new AbortController();
    const job = (this.job = { progress: { loaded: 0, total: 0 }, pause: () => controller.abort() });
    this.failures = [];
    this.#interrupted = null;
    this.#onChange();
    keepAwake(controller.signal);
    /** @type {Job["onProgress"]} */
    const onProgress = (progress) => {
      job.progress = progress;
      this.#onChange();
    };
    /** @type {Problem[]} */
    const failures = [];
    /** @param {unknown} error */
    const onFailure = (error) => {
      if (!controller.signal.aborted) failures.push(Problem.from(error, "request"));
    };
    await task({ onProgress, onFailure, signal: controller.signal }).catch(onFailure);
    controller.abort();
    await this.refresh();
    if (failures.some(({ code }) => code === "download")) this.#interrupted = task;
    this.failures = failures;
    this.job = null;
    this.#onChange();
  }

  dismissFailures() {
    this.failures = [];
    this.#onChange();
  }
}

/** @param {{error: unknown}} props */
export function ErrorAlert({ error }) {
  return (
    <p class="problem" role="alert">
      <Failure error={error} /> {error instanceof Problem && <Detail text={error.detail} />}
    </p>
  );
}

/**
 * The running job's progress, or else why the last one failed.
 * @param {{state: SavingState}} props
 */
export function JobStatus({ state }) {
  const { job, failures } = state;
  const { loaded = 0, total = 0 } = job?.progress ?? {};
  // A bar with no value shows only that something is happening.
  const share = total ? { value: loaded / total } : {};
  return (
    <div class="task">
      {job && (
        <div class="running">
          <div>
            <progress key={!total} aria-label={t("offline.progress")} {...share} />
            <small>
              {total
                ? t("common.partOfWhole", { part: sizeText(loaded), whole: sizeText(total) })
                : t("offline.starting")}
            </small>
          </div>
          <button type="button" onClick={job.pause}>
            {t("common.pause")}
          </button>
        </div>
      )}
      {failures.map((error) => (
        <ErrorAlert error={error} />
      ))}
      {failures.length > 0 && (
        <button type="button" class="dismiss" onClick={() => state.dismissFailures()}>
          {t("offline.dismiss")}
        </button>
      )}
    </div>
  );
}
