/** An IndexedDB database, through idb: one connection, atomic writes, and change notifications. */

import { openDB } from "idb";

/**
 * @import {IDBPDatabase, IDBPObjectStore} from "idb"
 * @typedef {IDBPObjectStore<unknown, [string], string, "readonly">} Readable
 * @typedef {IDBPObjectStore<unknown, [string], string, "readwrite">} Writable
 */

export class Database {
  /** @type {Promise<IDBPDatabase> | null} */
  #connection = null;
  #name;
  #create;

  /**
   * @param {string} name
   * @param {(database: IDBPDatabase) => void} create creates its object stores, on first use
   */
  constructor(name, create) {
    this.#name = name;
    this.#create = create;
  }

  /**
   * @template T
   * @param {string} table
   * @param {(store: Readable) => Promise<T>} query
   */
  async read(table, query) {
    const transaction = await this.#begin(table, "readonly");
    return (await Promise.all([query(transaction.store), transaction.done]))[0];
  }

  /**
   * Apply a change in one transaction, and notify the watchers.
   * @template T
   * @param {string} table
   * @param {(store: Writable) => Promise<T>} change must await its own requests, and nothing else
   */
  async write(table, change) {
    const transaction = await this.#begin(table, "readwrite");
    const changed = (async () => change(transaction.store))();
    changed.catch(() => transaction.error ?? transaction.abort());
    const [result] = await Promise.all([changed, transaction.done]);
    this.notifyWatchers(table);
    return result;
  }

  /**
   * Call a table's watchers, in every tab and worker.
   * @param {string} table
   */
  notifyWatchers(table) {
    const channel = new BroadcastChannel(this.#name);
    channel.postMessage(table);
    channel.close();
  }

  /**
   * @param {string} table
   * @param {() => void} listener called after each change, here or elsewhere
   * @returns {() => void} stops the calls
   */
  watch(table, listener) {
    const channel = new BroadcastChannel(this.#name);
    channel.onmessage = ({ data }) => data === table && listener();
    return () => channel.close();
  }

  /**
   * @template {IDBTransactionMode} Mode
   * @param {string} table
   * @param {Mode} mode
   */
  async #begin(table, mode) {
    // Safari closes the connection in the background, and a newer version needs it closed.
    const disconnect = () => {
      this.#connection?.then((database) => database.close()).catch(() => {});
      this.#connection = null;
    };
    const handlers = { upgrade: this.#create, blocking: disconnect, terminated: disconnect };
    try {
      const database = await (this.#connection ??= openDB(this.#name, 1, handlers));
      return database.transaction(table, mode);
    } catch (error) {
      disconnect();
      throw error;
    }
  }
}
