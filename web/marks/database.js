/** The reader's own database. It is apart from the packs, so that no repair can touch it. */

const NAME = "paragraph-reader";
/** Later versions add stores and indexes in `upgrade`, and never remove any. */
const VERSION = 1;

/** @typedef {"marks" | "history"} Table */

/** @type {Promise<IDBDatabase>?} */
let opening = null;
const changes = new EventTarget();
/** Tells other tabs, since a channel does not hear itself. */
const tabs = new BroadcastChannel(NAME);
tabs.onmessage = (/** @type {MessageEvent} */ { data }) => changes.dispatchEvent(new Event(data));

/** @param {IDBDatabase} database */
function upgrade(database) {
  const marks = database.createObjectStore("marks", { keyPath: "id" });
  for (const field of ["document", "sha256"]) marks.createIndex(field, field);
  database.createObjectStore("history", { keyPath: "id" }).createIndex("time", "time");
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => upgrade(request.result);
  const database = await answer(request);
  // Safari closes the connection in the background, and a newer version needs it closed.
  database.onclose = database.onversionchange = () => {
    database.close();
    opening = null;
  };
  return database;
}

/**
 * @param {Table} table
 * @param {IDBTransactionMode} mode
 */
async function begin(table, mode) {
  try {
    return (await (opening ??= connect())).transaction(table, mode);
  } catch (error) {
    opening = null;
    throw error;
  }
}

/**
 * @template T
 * @param {Table} table
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 */
export async function read(table, ask) {
  return answer(ask((await begin(table, "readonly")).objectStore(table)));
}

/**
 * Make all of a change or none of it, and tell the watchers.
 * @template T
 * @param {Table} table
 * @param {(store: IDBObjectStore) => T} change may await its own requests, and nothing else
 * @returns {Promise<Awaited<T>>}
 */
export async function write(table, change) {
  const transaction = await begin(table, "readwrite");
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const changed = (async () => change(transaction.objectStore(table)))();
  changed.catch(() => transaction.error ?? transaction.abort());
  const [result] = await Promise.all([changed, committed]);
  changes.dispatchEvent(new Event(table));
  tabs.postMessage(table);
  return result;
}

/**
 * @param {Table} table
 * @param {() => void} listener called after each change, in this tab or another
 * @returns {() => void} stops the calls
 */
export function watchTable(table, listener) {
  changes.addEventListener(table, listener);
  return () => changes.removeEventListener(table, listener);
}
