/**
 * The database of marks and history. It is separate from the packs', so that no repair touches it.
 */

import { Database } from "../storage/database.js";

export const database = new Database("paragraph-reader", (created) => {
  const marks = created.createObjectStore("marks", { keyPath: "id" });
  for (const field of ["document", "sha256"]) marks.createIndex(field, field);
  created.createObjectStore("history", { keyPath: "id" }).createIndex("time", "time");
});
