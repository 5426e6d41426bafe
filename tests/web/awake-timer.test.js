import assert from "node:assert/strict";
import { test } from "node:test";
import { AwakeTimer, withTimeout } from "../../web/awake-timer.js";

test("a timer fires once, and a restart delays it", ({ mock }) => {
  mock.timers.enable({ apis: ["setInterval"] });
  const onExpiry = mock.fn();
  const timer = new AwakeTimer(1000, onExpiry);
  mock.timers.tick(750);
  timer.restart();
  mock.timers.tick(750);
  assert.equal(onExpiry.mock.callCount(), 0);
  mock.timers.tick(250);
  mock.timers.tick(5000);
  assert.equal(onExpiry.mock.callCount(), 1);
});

test("withTimeout gives null after the limit, and otherwise the promise's outcome", async ({
  mock,
}) => {
  mock.timers.enable({ apis: ["setInterval"] });
  const late = withTimeout(500, new Promise(() => {}));
  mock.timers.tick(500);
  assert.equal(await late, null);
  assert.equal(await withTimeout(500, Promise.resolve(7)), 7);
  await assert.rejects(withTimeout(500, Promise.reject(new RangeError())), RangeError);
});
