import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { closeAll, closeOnBack, watchBack } from "../../web/ui/back.js";

/** A browser's history, which reports a step back only in a later task. */
const entries = [null];
const events = new EventTarget();
globalThis.addEventListener = events.addEventListener.bind(events);
globalThis.history = {
  get state() {
    return entries.at(-1);
  },
  pushState: (state) => entries.push(state),
  async go(steps) {
    await setImmediate();
    entries.length += steps;
    events.dispatchEvent(new Event("popstate"));
  },
};

async function settled() {
  for (let task = 0; task < 4; task++) await setImmediate();
}

test("Back closes the topmost thing, and the history keeps one entry for each", async () => {
  watchBack();
  const closed = [];
  const open = (name) => closeOnBack(() => closed.push(name));
  open("card");
  open("menu");
  await settled();
  await history.go(-1);
  assert.deepEqual([closed, entries.length], [["menu"], 2]);

  // One thing opens while the history is still going back for another that closed itself.
  const release = open("first");
  await settled();
  release();
  await Promise.resolve();
  open("second");
  await settled();
  assert.deepEqual([closed, entries.length], [["menu"], 3]);

  await closeAll();
  assert.deepEqual([closed, entries.length], [["menu", "second", "card"], 1]);
});
