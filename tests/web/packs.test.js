import assert from "node:assert/strict";
import { test } from "node:test";
import { mapConcurrently, progressTracker } from "../../web/packs/download.js";
import { editionFromListing } from "../../web/packs/edition.js";
import { fileSource, libraryPacks, readMedia } from "../../web/packs/sources.js";
import { guardedFetch } from "../../web/packs/guarded-fetch.js";

const URL = "https://site.example/file";
const text = (response) => response.text();
const settle = () => new Promise((resolve) => setTimeout(resolve));

/** Stand in for a host. Each request's stream is fed by the test, and fails when it is aborted. */
function mockHost(mock) {
  const streams = [];
  mock.timers.enable({ apis: ["setInterval"] });
  mock.method(globalThis, "fetch", async (_, { signal }) => {
    const start = (stream) => {
      streams.push(stream);
      signal.onabort = () => stream.error(signal.reason);
    };
    return new Response(new ReadableStream({ start }));
  });
  return streams;
}

test("a transfer waits while its host sends any file, and no longer", async ({ mock }) => {
  const streams = mockHost(mock);
  const [busy, queued] = [0, 1].map(() => guardedFetch(URL, { stallTimeoutMs: 1000 }, text));
  for (const letter of "abc") {
    mock.timers.tick(750);
    streams[0].enqueue(new TextEncoder().encode(letter));
    await settle();
  }
  streams[0].close();
  assert.equal(await busy, "abc");
  assert.equal(await Promise.race([queued, settle()]), undefined);
  mock.timers.tick(1000);
  await assert.rejects(queued, { code: "silent" });
});

test("a transfer stops at its size, and for its caller's reason", async ({ mock }) => {
  const streams = mockHost(mock);
  const swollen = guardedFetch(URL, { stallTimeoutMs: 1000, maxBytes: 2 }, text);
  streams[0].enqueue(new Uint8Array(3));
  await assert.rejects(swollen, { code: "wrong" });
  const pause = new AbortController();
  const paused = guardedFetch(URL, { stallTimeoutMs: 1000, signal: pause.signal }, text);
  pause.abort(new RangeError());
  await assert.rejects(paused, RangeError);
});

test("lanes keep the order, hold little memory, and begin nothing after a failure", async () => {
  const files = [0, 1, 2, 3, 4].map((number) => ({ number, bytes: 4 << 20 }));
  let [running, most] = [0, 0];
  const results = await mapConcurrently(files, async ({ number }) => {
    most = Math.max(most, ++running);
    for (let i = number; i < files.length; i++) await settle();
    running -= 1;
    return number;
  });
  assert.deepEqual([results, most], [[0, 1, 2, 3, 4], 2]);
  const begun = [];
  const fail = async ({ number }) => Promise.reject(new RangeError(begun.push(number)));
  await assert.rejects(mapConcurrently(files, fail), RangeError);
  assert.deepEqual(begun, [0, 1]);
});

test("progress neither falls when a file starts again, nor passes its total", () => {
  const seen = [];
  const counter = progressTracker(10, ({ loaded }) => seen.push(loaded));
  [4, 2, 6].forEach(counter());
  counter()(7);
  assert.deepEqual(seen, [4, 6, 10]);
});

test("a saved edition is scanned in place of the site's newer one", () => {
  const pack = (name, sha256) => ({ name, edition: { sha256 } });
  const records = [
    { key: "site/a", pack: pack("a", "old") },
    { key: "added/b", pack: pack("b", "own"), added: { from: null } },
  ];
  const packs = libraryPacks([pack("a", "new"), pack("b", "new")], records);
  assert.deepEqual(
    packs.map(({ id, kind }) => `${id} ${kind}`),
    ["site/b@new site", "site/a@old saved", "added/b@own added"],
  );
});

test("a media file is read across the pieces that it lies in", async () => {
  const pieces = [2, 8].map((offset) => ["", 4, 4, offset]);
  const media = { "a.png": [1, 7] };
  const listing = { layout: 1, table: {}, later: { media: pieces }, slices: [], media };
  const source = fileSource("pack", new Blob(["..abcd..efgh"]), listing);
  assert.equal(await (await readMedia(source, "a.png")).text(), "bcdefg");
  assert.equal((await readMedia(source, "absent.png")).size, 0);
  assert.throws(() => editionFromListing({ ...listing, layout: 2 }), { code: "outdated" });
});
