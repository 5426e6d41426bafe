/** The reader's own database. It is apart from the packs, so that no repair can touch it. */

import { Database } from "../storage/database.js";

export const database = new Database("paragraph-reader", (made) => {
  const marks = made.createObjectStore("marks", { keyPath: "id" });
  for (const field of ["document", "sha256"]) marks.createIndex(field, field);
  made.createObjectStore("history", { keyPath: "id" }).createIndex("time", "time");
});
