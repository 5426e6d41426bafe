import assert from "node:assert/strict";
import { test } from "node:test";
import { PageText } from "../../web/content/text.js";
import { tapTargetAt } from "../../web/reader/input/hit-testing.js";
import { layOutArrows } from "../../web/reader/layers/arrows.js";

test("a tap prefers a badge, then the smallest target under it, then the nearest", () => {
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

test("arrows point to targets just out of view, nearest first, without overlapping", () => {
  const page = { toScreen: (x, y) => [x, y] };
  const target = (x, y) => ({ page, rect: [x - 5, y - 5, x + 5, y + 5] });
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
