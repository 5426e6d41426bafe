import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewport } from "../../web/originals/viewport.js";
import { pageUrl, pageUrlsFor, resolvePageUrl } from "../../web/packs/page-urls.js";

const run = (name, digests, first = 1) => ({ name, sha256: name, first, labels: [], digests });
const urlFragment = (pageRef) => new URL(pageUrl(pageRef)).hash;
const resolve = (fragment, ...runs) => {
  const pageRef = resolvePageUrl(fragment, runs);
  return pageRef && [pageRef.run.name, pageRef.page, pageRef.hasChanged];
};

test("a page's URL resolves to that page, whatever characters the document's name has", () => {
  for (const name of ["a b/c&page=9#?.pdf", "100%.pdf", "案内 🙂.pdf", "<b>+.pdf"]) {
    const runs = [run("other.pdf", [7, 8, 9]), run(name, [7, 0, 7])];
    for (const page of [1, 2, 3]) {
      assert.deepEqual(resolve(urlFragment({ run: runs[1], page }), ...runs), [name, page, false]);
    }
  }
});

test("a page's URL finds the page after a new edition has moved it", () => {
  const fragment = urlFragment({ run: run("a.pdf", [11, 12, 13]), page: 3 });
  assert.deepEqual(resolve(fragment, run("a.pdf", [10, 11, 12, 13])), ["a.pdf", 4, false]);
  assert.deepEqual(resolve(fragment, run("b.pdf", [13])), ["b.pdf", 1, false]);
  const changed = run("a.pdf", [1, 2, 3]);
  assert.deepEqual(resolve(fragment, run("b.pdf", [13]), changed), ["a.pdf", 3, true]);
  assert.equal(resolve(fragment, run("a.pdf", [11, 12])), undefined);
  assert.equal(resolve(fragment, run("b.pdf", [1, 2, 3])), undefined);
});

test("a URL without a digest resolves by document and page number", () => {
  const runs = [run("a.pdf", [1, 2]), run("b.pdf", [3, 4])];
  assert.deepEqual(resolve("", ...runs), ["a.pdf", 1, false]);
  assert.deepEqual(resolve("#document=b.pdf&page=2", ...runs), ["b.pdf", 2, false]);
  for (const page of ["0", "-1", "1.5", "3", "length", "%"]) {
    assert.equal(resolve(`#page=${page}`, ...runs), undefined);
  }
});

test("only the pages of a document with an original have URLs", () => {
  const printed = [run("a", [1, 2]), run("b", [3, 4]), run("earlier b", [5], 2)];
  const edition = { printed, originals: new Map([["b", {}]]) };
  assert.deepEqual(pageUrlsFor(edition, 1, [1]), {});
  assert.deepEqual(pageUrlsFor(edition, 4, [1]), {});
  const [first, second] = [1, 2].map((page) => pageUrl({ run: printed[1], page }));
  assert.deepEqual(pageUrlsFor(edition, 3, [1, 9]), { 1: first, 2: second, 9: "" });
});

test("panning and zooming never show more than a margin beside the page", () => {
  let seed = 1;
  const random = (max) => ((seed = (seed * 48271) % 2147483647) / 2147483647) * max;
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
        const max = Math.max(8, (side - length) / 2) + 1e-6;
        assert.ok(start <= max && side - start - length <= max);
      });
    }
  }
});

test("zooming keeps the point under the finger fixed", () => {
  const viewport = new Viewport([600, 800]);
  viewport.resize([400, 530]);
  const before = viewport.toPage([150, 200]);
  viewport.move([150, 200], [150, 200], 3);
  viewport.toPage([150, 200]).forEach((value, i) => assert.ok(Math.abs(value - before[i]) < 1e-9));
});
