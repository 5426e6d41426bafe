import assert from "node:assert/strict";
import { test } from "node:test";
import { PageText } from "../../web/content/text.js";
import { layOutArrows } from "../../web/reader/layers/arrows.js";
import { tapTargetAt } from "../../web/reader/input/hit-testing.js";
import { HintFilter } from "../../web/scanner/hint-filter.js";

test("a tap opens a badge, then the smallest thing under it, then one that it just missed", () => {
  const [figure, link] = [{ rects: [[0, 0, 200, 200]] }, { rects: [[50, 50, 90, 60]] }];
  const remote = { rects: [[400, 400, 440, 410]] };
  const stroke = {
    points: [
      [300, 0],
      [300, 100],
    ],
    width: 1,
  };
  const page = {
    content: {
      hotspots: [figure, link, remote],
      text: new PageText([{ text: "word", rect: [400, 412, 440, 422], line: 0, after: "" }]),
    },
    media: { rectOf: () => undefined },
    marks: [stroke],
    badges: [{ hotspot: remote, square: [150, 150, 170, 170] }],
  };
  const at = (...point) => tapTargetAt({ page, point, pixel: 1 });
  assert.equal(at(160, 160).hotspot, remote);
  assert.equal(at(60, 55).hotspot, link);
  assert.equal(at(100, 100).hotspot, figure);
  assert.deepEqual(at(303, 50).marks, [stroke]);
  assert.equal(at(420, 392).hotspot, remote);
  assert.equal(at(420, 418), undefined, "a word wins over a link that is as near");
});

test("arrows point to what is just out of view, nearest first, and none lies over another", () => {
  const on = { toScreen: (x, y) => [x, y] };
  const target = (x, y) => ({ on, rect: [x - 5, y - 5, x + 5, y + 5] });
  const [inView, above, right, behind, far] = [
    target(200, 300),
    target(200, -100),
    target(450, 300),
    target(500, 310),
    target(2000, 300),
  ];
  const clear = { left: 0, top: 0, right: 400, bottom: 600 };
  const arrows = layOutArrows({ clear }, [inView, above, behind, right, far]);
  assert.deepEqual(
    arrows.map((arrow) => arrow.target),
    [right, above],
  );
});

test("a hint stays long enough to be read, and blur that lasts says to move back", () => {
  const hints = new HintFilter();
  const keys = { "Too dark.": "hint.tooDark", "Too blurred.": "hint.tooBlurred" };
  const next = (hint, ms, matches = []) =>
    hints.hintFor({ matches, hint, phrase: { key: keys[hint] } }, ms, true);
  assert.equal(next("Too dark.", 0), "Too dark.");
  assert.equal(next("Too blurred.", 1000), "Too dark.");
  assert.equal(next("Too blurred.", 1600), "Too blurred.");
  assert.match(next("Too blurred.", 3200), /^Move back.*another camera/);
  assert.equal(next(null, 3300, [{}]), "");
});
