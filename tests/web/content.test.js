import assert from "node:assert/strict";
import { test } from "node:test";
import { safeHotspots } from "../../web/content/actions.js";
import { placeBadges } from "../../web/content/badges.js";
import { overlaps } from "../../web/content/rects.js";
import { PageText } from "../../web/content/text.js";

/** Lay out words ten units square and `step` apart, starting from the middle of the page. */
function layOutWords(lines, step, after) {
  const words = lines.flatMap((line, row) =>
    [...line].map((text, i) => ({
      text,
      line: row,
      after: i === line.length - 1 ? "\n" : after,
      rect: [300 + step * i, 20 * row, 310 + step * i, 20 * row + 10],
    })),
  );
  return new PageText(words);
}

test("Chinese lines are joined without spaces, and a tap selects a whole word", () => {
  const text = layOutWords(["我们在图书", "馆学习。"], 10, "");
  assert.equal(text.textOf([3, 8]), "图书馆学习。");
  assert.equal(text.textOf(text.wholeWordAt(7)), "学习");
});

test("a right-to-left selection has one rectangle for each line", () => {
  const text = layOutWords([["ذَهَبَ", "الولد", "إلى"], ["المدرسة"]], -14, " ");
  assert.equal(text.textOf([2, 3]), "إلى المدرسة");
  assert.deepEqual(text.rectsOf([0, 3]), [
    [272, 0, 310, 10],
    [300, 20, 310, 30],
  ]);
});

test("a word split across lines is selected whole, and rectangles map back to words", () => {
  const text = layOutWords(
    [
      ["The", "old", "har"],
      ["bour", "wall"],
    ],
    14,
    " ",
  );
  text.words[2].after = "";
  assert.deepEqual(text.wholeWordAt(3), [2, 3]);
  assert.deepEqual(text.rangeUnder(text.rectsOf([1, 3])), [1, 3]);
  assert.equal(text.rangeUnder([[0, 0, 50, 50]]), null);
});

test("badges cover neither words nor each other", () => {
  const lines = [100, 112, 124].map((top) => [
    [60, top, 200, top + 10],
    [205, top, 535, top + 10],
  ]);
  const words = lines.flat();
  const picture = [100, 300, 300, 400];
  const squares = placeBadges([words[2], words[2], words[3], picture], words, [595, 842]);
  for (const [i, square] of squares.entries()) {
    assert.ok(![...words, ...squares.slice(0, i)].some((other) => overlaps(other, square)));
  }
  assert.ok(squares[0][2] <= 60 && squares[2][0] >= 535, "each goes to the nearer margin");
  assert.deepEqual([squares[3][1], squares[3][2]], [300, 300], "a picture's goes in its corner");
  assert.deepEqual(placeBadges([words[0]], [[0, 100, 595, 110]], [595, 842]), [undefined]);
});

test("actions with unsafe URLs, unsafe media types or unknown kinds are dropped", () => {
  const unsafe = [
    "javascript:alert(1)",
    " JAVA\nSCRIPT:1",
    "data:text/html,x",
    "//example.org",
    "file:///",
  ];
  const actions = [
    ...unsafe.map((href) => ({ kind: "link", href })),
    { kind: "image", src: "a", type: "image/svg+xml" },
    { kind: "video", src: "a", type: "text/html" },
    { kind: "script" },
    { kind: "constructor" },
  ];
  const disguised = { kind: "email", href: "https://bank.example@\u0430.example/" };
  const safe = safeHotspots([
    { title: "", actions },
    { title: "", actions: [...actions, disguised] },
  ]);
  assert.deepEqual(safe, [
    {
      title: "Open xn--80a.example",
      actions: [{ kind: "link", href: "https://bank.example@xn--80a.example/" }],
    },
  ]);
});
