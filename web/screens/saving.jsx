/** What the library and the home screen share: what is saved, and one long job at a time. */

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
 * @typedef {(job: Job & {onFailure(error: unknown): void}) => Promise<void>} Work
 */

export class SavingState {
  /** @type {import("../packs/offline-status.js").OfflineStatus?} */
  survey = null;
  /** @type {unknown} why there is no survey */
  error = null;
  /** @type {{progress: Progress, pause(): void}?} */
  job = null;
  /** @type {Problem[]} of the last job */
  failures = [];
  /** @type {Work?} a job that lost its connection */
  #interrupted = null;
  #refreshes = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    watchRecords(() => this.job ?? this.refresh());
    addEventListener("online", () => this.#interrupted && this.run(this.#interrupted));
  }

  /** @param {Promise<Manifest>} [fetching] */
  async refresh(fetching = fetchManifest()) {
    const turn = ++this.#refreshes;
    // Once the app's copy is removed, there may be no manifest but the one from before.
    const outcome = await fetching
      .catch((error) => this.survey?.manifest ?? Promise.reject(error))
      .then(readOfflineStatus)
      .then((found) => ({ survey: found, error: null }))
      .catch((error) => ({ error }));
    if (turn !== this.#refreshes) return;
    Object.assign(this, outcome);
    this.#onChange();
  }

  /** @param {Work} work */
  async run(work) {
    if (this.job) return;
    const life = new AbortController();
    const job = (this.job = { progress: { loaded: 0, total: 0 }, pause: () => life.abort() });
    this.failures = [];
    this.#interrupted = null;
    this.#onChange();
    keepAwake(life.signal);
    /** @type {Job["onProgress"]} */
    const onProgress = (progress) => {
      job.progress = progress;
      this.#onChange();
    };
    /** @type {Problem[]} */
    const failures = [];
    /** @param {unknown} error */
    const onFailure = (error) => {
      if (!life.signal.aborted) failures.push(Problem.from(error, "request"));
    };
    await work({ onProgress, onFailure, signal: life.signal }).catch(onFailure);
    life.abort();
    await this.refresh();
    if (failures.some(({ code }) => code === "download")) this.#interrupted = work;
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
export function Alert({ error }) {
  return (
    <p class="problem" role="alert">
      <Failure error={error} /> {error instanceof Problem && <Detail text={error.detail} />}
    </p>
  );
}

/** @param {{state: SavingState}} props its job's progress, or else why the last one failed */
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
        <Alert error={error} />
      ))}
      {failures.length > 0 && (
        <button type="button" class="dismiss" onClick={() => state.dismissFailures()}>
          {t("offline.dismiss")}
        </button>
      )}
    </div>
  );
}
