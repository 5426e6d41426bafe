import assert from "node:assert/strict";
import { test } from "node:test";
import { FoundLostEvents } from "../../web/scanner/found-lost-events.js";
import { HintFilter } from "../../web/scanner/hint-filter.js";
import { poseMatrix, projectionMatrix } from "../../web/scanner/webgl-matrices.js";

const matchAt = (index, left) => ({
  pack: "book",
  index,
  outline: [
    [left, 0],
    [left + 100, 140],
  ],
});

function recordEvents() {
  const events = [];
  const record = (type, { match }) =>
    events.push(`${type.replace("paragraph-", "")} ${match.index}`);
  const foundLost = new FoundLostEvents(record);
  let nowMs = 0;
  const feed = (frames, stepMs = 33) => {
    for (const matches of frames) foundLost.update(matches, (nowMs += stepMs));
    return events.splice(0);
  };
  return { foundLost, feed, events };
}

test("no page is lost by a brief gap, slow frames, or a spread's pages alternating", () => {
  const { feed } = recordEvents();
  const [left, right] = [matchAt(1, 0), matchAt(2, 100)];
  assert.deepEqual(feed([[right, left]]), ["found 1", "found 2"]);
  assert.deepEqual(feed([...Array(20).fill([]), [left, right]]), []);
  assert.deepEqual(feed([[], [], [left, right]], 2000), []);
  assert.deepEqual(feed(Array.from({ length: 99 }, (_, i) => [i % 2 ? left : right])), []);
  assert.deepEqual(feed(Array(99).fill([right])), ["lost 1"]);
});

test("a page that is turned is lost at once, before the next is found", () => {
  const { feed, foundLost, events } = recordEvents();
  feed([[matchAt(1, 0)]]);
  assert.deepEqual(feed([[matchAt(3, 10)]]), ["lost 1", "found 3"]);
  foundLost.clear();
  foundLost.clear();
  assert.deepEqual(events, ["lost 3"]);
});

test("the WebGL matrices project a page point to where the engine's camera sees it", () => {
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
  const multiply = (matrix, point) =>
    point.map((_, row) => point.reduce((sum, value, i) => sum + matrix[4 * i + row] * value, 0));
  const point = [120, 510, -40, 1];
  const [x, y, z] = pose.map((row) => row.reduce((sum, value, i) => sum + value * point[i], 0));
  const expected = frameToScreen(360 + (focal * x) / z, 640 + (focal * y) / z);
  const projection = projectionMatrix({ ...scene, frameToScreen });
  const [across, up, depth, w] = multiply(projection, multiply(poseMatrix(pose), point));
  assert.ok(
    Math.hypot(150 * (1 + across / w) - expected[0], 250 * (1 - up / w) - expected[1]) < 1e-9,
  );
  assert.ok(w > 0 && Math.abs(depth) < w);
});

test("a hint stays long enough to be read, and lasting blur asks the reader to move back", () => {
  const filter = new HintFilter();
  const keys = { "Too dark.": "hint.tooDark", "Too blurred.": "hint.tooBlurred" };
  const hintFor = (hint, ms, matches = []) =>
    filter.hintFor({ matches, hint, phrase: { key: keys[hint] } }, ms, true);
  assert.equal(hintFor("Too dark.", 0), "Too dark.");
  assert.equal(hintFor("Too blurred.", 1000), "Too dark.");
  assert.equal(hintFor("Too blurred.", 1600), "Too blurred.");
  assert.match(hintFor("Too blurred.", 3200), /^Move back.*another camera/);
  assert.equal(hintFor(null, 3300, [{}]), "");
});
