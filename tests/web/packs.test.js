import assert from "node:assert/strict";
import { test } from "node:test";
import { mapConcurrently, progressTracker } from "../../web/packs/download.js";
import { editionFromListing } from "../../web/packs/edition.js";
import { guardedFetch } from "../../web/packs/guarded-fetch.js";
import { fileSource, libraryPacks, readMedia } from "../../web/packs/sources.js";

const URL = "https://site.example/file";
const text = (response) => response.text();
const settle = () => new Promise((resolve) => setTimeout(resolve));

/** Mock `fetch`. The test feeds each response's stream, which fails if the request is aborted. */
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

test("a request times out only once its host has stopped sending every file", async ({ mock }) => {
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
  await assert.rejects(queued, { code: "stalled" });
});

test("a request fails beyond its size limit, or with the reason that it was aborted for", async ({
  mock,
}) => {
  const streams = mockHost(mock);
  const oversized = guardedFetch(URL, { stallTimeoutMs: 1000, maxBytes: 2 }, text);
  streams[0].enqueue(new Uint8Array(3));
  await assert.rejects(oversized, { code: "wrong" });
  const pause = new AbortController();
  const paused = guardedFetch(URL, { stallTimeoutMs: 1000, signal: pause.signal }, text);
  pause.abort(new RangeError());
  await assert.rejects(paused, RangeError);
});

test("mapConcurrently keeps the order, limits memory, and stops at a failure", async () => {
  const files = [0, 1, 2, 3, 4].map((number) => ({ number, bytes: 4 << 20 }));
  let [running, peak] = [0, 0];
  const results = await mapConcurrently(files, async ({ number }) => {
    peak = Math.max(peak, ++running);
    for (let i = number; i < files.length; i++) await settle();
    running -= 1;
    return number;
  });
  assert.deepEqual([results, peak], [[0, 1, 2, 3, 4], 2]);
  const started = [];
  const fail = async ({ number }) => Promise.reject(new RangeError(started.push(number)));
  await assert.rejects(mapConcurrently(files, fail), RangeError);
  assert.deepEqual(started, [0, 1]);
});

test("progress never goes back when a file restarts, and never exceeds the total", () => {
  const reported = [];
  const trackFile = progressTracker(10, ({ loaded }) => reported.push(loaded));
  [4, 2, 6].forEach(trackFile());
  trackFile()(7);
  assert.deepEqual(reported, [4, 6, 10]);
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

test("a media file is read across several pieces", async () => {
  const pieces = [2, 8].map((offset) => ["", 4, 4, offset]);
  const media = { "a.png": [1, 7] };
  const listing = { layout: 1, table: {}, later: { media: pieces }, slices: [], media };
  const source = fileSource("pack", new Blob(["..abcd..efgh"]), listing);
  assert.equal(await (await readMedia(source, "a.png")).text(), "bcdefg");
  assert.equal((await readMedia(source, "absent.png")).size, 0);
  assert.throws(() => editionFromListing({ ...listing, layout: 2 }), { code: "outdated" });
});
