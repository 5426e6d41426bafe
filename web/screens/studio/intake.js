/** Takes files in, one after another. Each succeeds or fails alone. */

import { listed } from "../../strings/saving.js";
import { newId } from "../../marks/store.js";
import { Problem } from "../../problem.js";
import { indexFile } from "./indexing.js";
import { stemOf, wantsText } from "./project.js";
import { Versions } from "./versions.js";
import { counted } from "./wording.js";

/**
 * @import {Bench} from "./bench.js"
 * @import {Document, Project, Source, Waiting} from "./project.js"
 *
 * @typedef {{name: string, done: number, pages: number, startedAt: number}} Activity
 */

/** A file that was under way when the page ended this often may be what ends it. */
const MOST_STARTS = 3;
/** A cancelled worker gets this long to finish its page, since starting another takes seconds. */
const GRACE_MS = 1500;

/**
 * @param {string} name
 * @param {unknown} error
 */
function complaint(name, error) {
  if (!(error instanceof Problem)) return /** @type {Error} */ (error).message;
  if (error.code !== "crashed") return `${name}: ${error.message}`;
  return `${name}: reading it crashed, hung or took too much memory; export it again, or split it.`;
}

/**
 * @param {Document} document
 * @param {import("./project.js").State} state
 * @returns {boolean} whether its file is here, and would now be indexed differently
 */
function isStale(document, state) {
  const { source, detail, text, reading } = document;
  if (source && detail !== state.detail) return true;
  return source?.kind === "pdf" && (text !== wantsText(document, state) || !reading);
}

/** Dispatches "change" when its `activity` or `busy` does. */
export class Intake extends EventTarget {
  #project;
  #bench;
  #passwords;
  #versions;
  #tell;
  #run = new AbortController();
  #storing = 0;
  #working = false;
  /** @type {Set<Document>} those not to index again unasked, after a failure or Cancel */
  #leftAlone = new Set();
  /** @type {Waiting | undefined} the file that is being worked on */
  #current;
  /** @type {Activity | null} */
  activity = null;

  /**
   * @param {Project} project
   * @param {Bench} bench
   * @param {import("./passwords.js").Passwords} passwords
   * @param {(message: string, isFault?: boolean) => void} tell
   */
  constructor(project, bench, passwords, tell) {
    super();
    this.#project = project;
    this.#bench = bench;
    this.#passwords = passwords;
    this.#versions = new Versions(project, bench);
    this.#tell = tell;
    project.addEventListener("change", () => this.#follow());
  }

  get isStoring() {
    return this.#storing > 0;
  }

  get busy() {
    return this.#working || this.isStoring;
  }

  /**
   * @param {import("./dropping.js").Dropped[]} files
   * @param {Document} [replaced] one of which the file is a new version
   */
  async add(files, replaced) {
    const { signal } = this.#run;
    this.#storing += 1;
    this.#show(this.activity);
    /** @type {Waiting[]} */
    const waiting = [];
    const batch = newId();
    for (const { file, path } of files) {
      if (signal.aborted) break;
      const id = await this.#project.storage.put(file);
      waiting.push({ id, path, batch, starts: 0, replaces: replaced?.id });
    }
    this.#storing -= 1;
    if (waiting.length && !signal.aborted) this.#project.enqueue(waiting);
    await this.resume();
  }

  /**
   * Index a PDF that needs a password again, with its words and links or without them.
   * @param {Document} document
   * @param {boolean} disclosed
   */
  disclose({ id: replaces, name, source }, disclosed) {
    if (!source) return;
    const file = { id: source.id, path: name, name, batch: newId(), starts: 0 };
    this.#project.enqueue([{ ...file, replaces, disclosed }]);
  }

  /** Index what is waiting, and whatever was indexed with other settings than today's. */
  async resume() {
    this.#leftAlone.clear();
    if (this.#working) return;
    this.#working = true;
    const { state } = this.#project;
    for (let task = this.#next(); task; task = this.#next()) {
      const { signal } = this.#run;
      this.#show({ name: task.name, done: 0, pages: 0, startedAt: 0 });
      this.#current = task.file;
      await task.work(signal).catch((error) => {
        if (!signal.aborted) this.#tell(complaint(task.name, error), true);
      });
      this.#current = undefined;
      state.waiting = state.waiting.filter((each) => each !== task.file);
      await this.#project.changed();
    }
    this.#working = false;
    this.#show(null);
  }

  /** Drop what is not indexed yet. */
  cancel() {
    this.#stop();
    this.#project.state.waiting = [];
    this.#leftAlone = new Set(this.#project.state.documents);
    this.#project.changed();
  }

  /** Undo takes files out of the line, and Redo puts them back. */
  #follow() {
    const { waiting } = this.#project.state;
    if (this.#current && !waiting.includes(this.#current)) this.#stop();
    else if (waiting.length && !this.#working) void this.resume();
  }

  #stop() {
    const { activity } = this;
    this.#current = undefined;
    this.#run.abort();
    this.#run = new AbortController();
    setTimeout(() => activity && activity === this.activity && this.#bench.close(), GRACE_MS);
  }

  #next() {
    const { state } = this.#project;
    const [file] = state.waiting;
    if (file) {
      return {
        name: file.name ?? file.path,
        work: (/** @type {AbortSignal} */ signal) => this.#take(file, signal),
        file,
      };
    }
    const stale = state.documents.find(
      (each) => isStale(each, state) && !this.#leftAlone.has(each),
    );
    if (!stale) return null;
    this.#leftAlone.add(stale);
    const work = async (/** @type {AbortSignal} */ signal) => {
      const indexed = await this.#index(stale, /** @type {Source} */ (stale.source), 0, signal);
      const { changes, advice } = await this.#versions.carry(stale, { ...stale, ...indexed });
      Object.assign(stale, indexed, changes);
      if (advice) this.#tell(`${stale.name} was indexed again. ${advice}`, true);
    };
    return { name: stale.name, work };
  }

  /**
   * @param {Waiting} file
   * @param {AbortSignal} signal
   */
  async #take(file, signal) {
    const [project, bench] = [this.#project, this.#bench];
    await bench.ready();
    if (!file.name) {
      const unnamed = project.state.waiting.filter((each) => !each.name);
      const names = await bench.ask(
        "inputs:names_for",
        unnamed.map((each) => each.path),
      );
      unnamed.forEach((each, i) => (each.name = names[i]));
    }
    const { id, name = file.path } = file;
    if (++file.starts > MOST_STARTS) throw new Problem("crashed");
    await project.changed();
    const { kind, sha256 } = await bench.withFiles([{ id, name }], ([path]) =>
      bench.askLong("inputs:identify", path),
    );
    signal.throwIfAborted();
    if (kind === "pack") return this.#openPack(file, name, signal);
    const source = { id, kind };
    const twins = project.state.documents.filter((each) => each.sha256 === sha256);
    const bare = twins.filter((each) => !each.source);
    for (const document of bare) project.amend(file, document, { source });
    if (bare.length) return undefined;
    const old = project.state.documents.find((each) => each.id === file.replaces);
    const disclosed = file.disclosed ?? old?.disclosed;
    const isHere = old
      ? old.sha256 === sha256 && old.disclosed === disclosed
      : twins.some((each) => each.name === name);
    if (isHere) return this.#tell(`${name} is here already.`);
    const named = { name: old?.name ?? project.freeName(name), sha256, disclosed };
    const otherPages = project.pages - (old?.pages.length ?? 0);
    const indexed = await this.#index(named, source, otherPages, signal);
    const document = { ...named, ...indexed, id: newId(), source, edits: {} };
    if (!old) return project.append(file, [document]);
    const { changes, advice } = await this.#versions.carry(old, document);
    Object.assign(document, changes);
    signal.throwIfAborted();
    if (!project.state.documents.includes(old)) return project.append(file, [document]);
    project.replace(old, document);
    return this.#tell(`${old.name} was replaced. ${advice}`, Boolean(advice));
  }

  /**
   * @param {Pick<Document, "name" | "sha256" | "disclosed">} file
   * @param {Source} source
   * @param {number} otherPages that the studio has besides
   * @param {AbortSignal} signal
   * @returns {Promise<Omit<Document, "id" | "name" | "sha256" | "source" | "edits">>}
   */
  async #index({ name, sha256, disclosed = false }, source, otherPages, signal) {
    const [bench, { detail, text }] = [this.#bench, this.#project.state];
    let startedAt = 0;
    /** @type {import("./indexing.js").Job} */
    const job = {
      ...{ name, sha256, source, detail, text, disclosed, signal },
      onOpen: async (pages) => {
        await bench.ask("packs:check_room", name, otherPages + pages);
        signal.throwIfAborted();
        startedAt = performance.now();
        this.#show({ name, done: 0, pages, startedAt });
      },
      onPage: (done, pages) => this.#show({ name, done, pages, startedAt }),
    };
    const { part: blob, ...facts } = await indexFile(bench, job, this.#passwords);
    const part = await this.#project.storage.put(blob);
    const [{ title, pages, hasWords, reading }] = await bench.withFiles(
      [{ id: part, name }],
      ([path]) => bench.askLong("packs:contents", path),
    );
    signal.throwIfAborted();
    return { title, pages, hasWords, reading, part, first: 0, detail, ...facts };
  }

  /**
   * @param {Waiting} file
   * @param {string} name
   * @param {AbortSignal} signal
   */
  async #openPack(file, name, signal) {
    const [project, bench, part] = [this.#project, this.#bench, file.id];
    /** @type {Document[]} */
    const held = await bench.withFiles([{ id: part, name }], async ([path]) => {
      await bench.askLong("packs:verify", path);
      return bench.askLong("packs:contents", path);
    });
    const asItIs = { part, source: null, warning: "", keepsEarlier: true };
    const documents = held.map((each) => ({ ...each, ...asItIs, id: newId(), edits: {} }));
    const known = project.copiesOf(documents);
    const fresh = documents.filter((each) => !known.has(each));
    const pages = fresh.reduce((sum, each) => sum + each.pages.length, project.pages);
    await bench.ask("packs:check_room", name, pages);
    const changed = [];
    for (const [copy, own] of known) {
      const changes = await this.#versions.join(own, copy);
      signal.throwIfAborted();
      if (changes) project.amend(file, own, changes);
      if (changes) changed.push(own.name);
    }
    signal.throwIfAborted();
    if (!project.state.documents.length) {
      const text = held.some((each) => each.text || each.locked);
      project.amend(file, project.state, { name: stemOf(name), detail: held[0].detail, text });
    }
    if (fresh.length) project.append(file, fresh);
    if (!known.size) return;
    const were = `${counted(known.size, "document")} ${known.size > 1 ? "were" : "was"}`;
    const gain = changed.length ? ` What it adds is now in ${listed(changed)}.` : "";
    this.#tell(`${name}: ${were} here already.${gain}`);
  }

  /** @param {Activity | null} activity */
  #show(activity) {
    this.activity = activity;
    this.dispatchEvent(new Event("change"));
  }
}
