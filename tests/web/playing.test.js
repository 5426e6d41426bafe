import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Narrator } from "../../web/reader/playback/narrator.js";
import { claimAudioFocus } from "../../web/reader/playback/sound.js";
import { FoundLostEvents } from "../../web/scanner/found-lost-events.js";
import { poseMatrix, projectionMatrix } from "../../web/scanner/webgl-matrices.js";

globalThis.document = { hidden: false };

const lying = (index, left) => ({
  pack: "book",
  index,
  outline: [
    [left, 0],
    [left + 100, 140],
  ],
});

function watched() {
  const events = [];
  const note = (type, { match }) => events.push(`${type.replace("paragraph-", "")} ${match.index}`);
  const presence = new FoundLostEvents(note);
  let nowMs = 0;
  const see = (frames, stepMs = 33) => {
    for (const matches of frames) presence.update(matches, (nowMs += stepMs));
    return events.splice(0);
  };
  return { presence, see, events };
}

test("a flicker, a slow frame and a spread whose pages take turns lose no page", () => {
  const { see } = watched();
  const [left, right] = [lying(1, 0), lying(2, 100)];
  assert.deepEqual(see([[right, left]]), ["found 1", "found 2"]);
  assert.deepEqual(see([...Array(20).fill([]), [left, right]]), []);
  assert.deepEqual(see([[], [], [left, right]], 2000), []);
  assert.deepEqual(see(Array.from({ length: 99 }, (_, i) => [i % 2 ? left : right])), []);
  assert.deepEqual(see(Array(99).fill([right])), ["lost 1"]);
});

test("a page that is turned is lost at once, before the next is found", () => {
  const { see, presence, events } = watched();
  see([[lying(1, 0)]]);
  assert.deepEqual(see([[lying(3, 10)]]), ["lost 1", "found 3"]);
  presence.clear();
  presence.clear();
  assert.deepEqual(events, ["lost 3"]);
});

test("the pose and the projection put a place where the engine's camera sees it", () => {
  const [cos, sin, focal] = [Math.cos(0.5), Math.sin(0.5), 900];
  const pose = [
    [1, 0, 0, -200],
    [0, cos, -sin, -300],
    [0, sin, cos, 700],
    [0, 0, 0, 1],
  ];
  const frameToScreen = (x, y) => [0.5 * x - 30, 0.6 * y + 12];
  const result = { focal, matches: [{ size: [595, 842] }] };
  const scene = { width: 300, height: 500, frame: { width: 720, height: 1280 }, result };
  const times = (matrix, point) =>
    point.map((_, row) => point.reduce((sum, value, i) => sum + matrix[4 * i + row] * value, 0));
  const place = [120, 510, -40, 1];
  const [x, y, z] = pose.map((row) => row.reduce((sum, value, i) => sum + value * place[i], 0));
  const wanted = frameToScreen(360 + (focal * x) / z, 640 + (focal * y) / z);
  const projection = projectionMatrix({ ...scene, frameToScreen });
  const [across, up, depth, w] = times(projection, times(poseMatrix(pose), place));
  assert.ok(Math.hypot(150 * (1 + across / w) - wanted[0], 250 * (1 - up / w) - wanted[1]) < 1e-9);
  assert.ok(w > 0 && Math.abs(depth) < w);
});

function narrating({ mock }) {
  mock.timers.enable({ apis: ["setTimeout"] });
  const [narrator, sounding] = [new Narrator(() => {}), new Map()];
  const part = (index) => ({
    page: { content: { index } },
    play: (_, signal) =>
      new Promise((end, fail) => {
        sounding.set(index, { end, fail });
        signal.addEventListener("abort", () => end(void sounding.delete(index)));
      }),
  });
  async function heard() {
    await settled();
    mock.timers.tick(1000);
    return [...sounding.keys()];
  }
  const turn = (from, to) => {
    narrator.remove(({ page }) => page.content.index === from);
    narrator.add([part(to)]);
  };
  return { narrator, sounding, part, heard, turn };
}

test("pages speak one at a time and in order, even if one fails", async (context) => {
  const { narrator, sounding, part, heard } = narrating(context);
  narrator.add([part(2)]);
  narrator.add([part(1)]);
  assert.deepEqual(await heard(), [1]);
  narrator.add([part(0)]);
  assert.deepEqual(await heard(), [1]);
  sounding.get(1).end();
  assert.deepEqual(await heard(), [0]);
  sounding.get(0).fail(new Error("missing"));
  assert.deepEqual(await heard(), [2]);
  sounding.get(2).fail(new Error("missing"));
  assert.deepEqual([await heard(), narrator.waitReason], [[], "failed"]);
});

test("a pause outlasts the page, and another sound's interruption does not", async (context) => {
  const { narrator, heard, turn } = narrating(context);
  turn(0, 1);
  assert.deepEqual(await heard(), [1]);
  claimAudioFocus(() => {});
  assert.deepEqual(await heard(), []);
  turn(1, 2);
  assert.deepEqual(await heard(), [2]);
  narrator.pause();
  turn(2, 3);
  assert.deepEqual(await heard(), []);
  narrator.play();
  assert.deepEqual(await heard(), [3]);
});
