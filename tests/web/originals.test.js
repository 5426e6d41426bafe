import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewport } from "../../web/originals/viewport.js";
import { pageUrlsFor, pageUrl, resolvePageUrl } from "../../web/packs/page-urls.js";

const run = (name, digests, first = 1) => ({ name, sha256: name, first, labels: [], digests });
const fragmentOf = (place) => new URL(pageUrl(place)).hash;
const found = (fragment, ...runs) => {
  const place = resolvePageUrl(fragment, runs);
  return place && [place.run.name, place.page, place.hasChanged];
};

test("an address leads back to its page, whatever the document is called", () => {
  for (const name of ["a b/c&page=9#?.pdf", "100%.pdf", "案内 🙂.pdf", "<b>+.pdf"]) {
    const runs = [run("other.pdf", [7, 8, 9]), run(name, [7, 0, 7])];
    for (const page of [1, 2, 3]) {
      assert.deepEqual(found(fragmentOf({ run: runs[1], page }), ...runs), [name, page, false]);
    }
  }
});

test("an address follows its page into a new edition", () => {
  const fragment = fragmentOf({ run: run("a.pdf", [11, 12, 13]), page: 3 });
  assert.deepEqual(found(fragment, run("a.pdf", [10, 11, 12, 13])), ["a.pdf", 4, false]);
  assert.deepEqual(found(fragment, run("b.pdf", [13])), ["b.pdf", 1, false]);
  const changed = run("a.pdf", [1, 2, 3]);
  assert.deepEqual(found(fragment, run("b.pdf", [13]), changed), ["a.pdf", 3, true]);
  assert.equal(found(fragment, run("a.pdf", [11, 12])), undefined);
  assert.equal(found(fragment, run("b.pdf", [1, 2, 3])), undefined);
});

test("an address may be written by hand", () => {
  const runs = [run("a.pdf", [1, 2]), run("b.pdf", [3, 4])];
  assert.deepEqual(found("", ...runs), ["a.pdf", 1, false]);
  assert.deepEqual(found("#document=b.pdf&page=2", ...runs), ["b.pdf", 2, false]);
  for (const page of ["0", "-1", "1.5", "3", "length", "%"]) {
    assert.equal(found(`#page=${page}`, ...runs), undefined);
  }
});

test("only the pages of a document with an original have addresses", () => {
  const printed = [run("a", [1, 2]), run("b", [3, 4]), run("earlier b", [5], 2)];
  const edition = { printed, originals: new Map([["b", {}]]) };
  assert.deepEqual(pageUrlsFor(edition, 1, [1]), {});
  assert.deepEqual(pageUrlsFor(edition, 4, [1]), {});
  const [first, second] = [1, 2].map((page) => pageUrl({ run: printed[1], page }));
  assert.deepEqual(pageUrlsFor(edition, 3, [1, 9]), { 1: first, 2: second, 9: "" });
});

test("however a page is moved, no more than a margin shows beside it", () => {
  let seed = 1;
  const random = (most) => ((seed = (seed * 48271) % 2147483647) / 2147483647) * most;
  for (let trial = 0; trial < 200; trial++) {
    const page = [1 + random(3000), 1 + random(3000)];
    const viewport = new Viewport(page);
    for (let step = 0; step < 20; step++) {
      if (step % 7 === 0) viewport.resize([100 + random(900), 100 + random(900)]);
      const [from, to] = [0, 1].map(() => viewport.size.map(random));
      viewport.move(from, to, 2 ** (random(4) - 2));
      assert.ok(viewport.scale >= viewport.fitScale);
      viewport.size.forEach((side, i) => {
        const [start, length] = [viewport.origin[i], page[i] * viewport.scale];
        const most = Math.max(8, (side - length) / 2) + 1e-6;
        assert.ok(start <= most && side - start - length <= most);
      });
    }
  }
});

test("a zoom keeps the place under the finger", () => {
  const viewport = new Viewport([600, 800]);
  viewport.resize([400, 530]);
  const before = viewport.toPage([150, 200]);
  viewport.move([150, 200], [150, 200], 3);
  viewport.toPage([150, 200]).forEach((value, i) => assert.ok(Math.abs(value - before[i]) < 1e-9));
});
