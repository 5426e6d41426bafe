import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Narrator } from "../../web/reader/playback/narrator.js";
import { claimAudioFocus } from "../../web/reader/playback/sound.js";

globalThis.document = { hidden: false };

function fakeNarration({ mock }) {
  mock.timers.enable({ apis: ["setTimeout"] });
  const [narrator, playing] = [new Narrator(() => {}), new Map()];
  const track = (index) => ({
    page: { content: { index } },
    play: (_, signal) =>
      new Promise((end, fail) => {
        playing.set(index, { end, fail });
        signal.addEventListener("abort", () => end(void playing.delete(index)));
      }),
  });
  async function nowPlaying() {
    await settled();
    mock.timers.tick(1000);
    return [...playing.keys()];
  }
  const turnPage = (from, to) => {
    narrator.remove(({ page }) => page.content.index === from);
    narrator.add([track(to)]);
  };
  return { narrator, playing, track, nowPlaying, turnPage };
}

test("tracks play one at a time in page order, even if one fails", async (context) => {
  const { narrator, playing, track, nowPlaying } = fakeNarration(context);
  narrator.add([track(2)]);
  narrator.add([track(1)]);
  assert.deepEqual(await nowPlaying(), [1]);
  narrator.add([track(0)]);
  assert.deepEqual(await nowPlaying(), [1]);
  playing.get(1).end();
  assert.deepEqual(await nowPlaying(), [0]);
  playing.get(0).fail(new Error("missing"));
  assert.deepEqual(await nowPlaying(), [2]);
  playing.get(2).fail(new Error("missing"));
  assert.deepEqual([await nowPlaying(), narrator.waitReason], [[], "failed"]);
});

test("a pause lasts over a page turn, but an interruption does not", async (context) => {
  const { narrator, nowPlaying, turnPage } = fakeNarration(context);
  turnPage(0, 1);
  assert.deepEqual(await nowPlaying(), [1]);
  claimAudioFocus(() => {});
  assert.deepEqual(await nowPlaying(), []);
  turnPage(1, 2);
  assert.deepEqual(await nowPlaying(), [2]);
  narrator.pause();
  turnPage(2, 3);
  assert.deepEqual(await nowPlaying(), []);
  narrator.play();
  assert.deepEqual(await nowPlaying(), [3]);
});
