import assert from "node:assert/strict";
import { test } from "node:test";
import { AwakeTimer, withTimeout } from "../../web/awake-timer.js";

test("a timer expires once, and a restart puts that off", ({ mock }) => {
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

test("a promise that is late gives null, and any other its own outcome", async ({ mock }) => {
  mock.timers.enable({ apis: ["setInterval"] });
  const late = withTimeout(500, new Promise(() => {}));
  mock.timers.tick(500);
  assert.equal(await late, null);
  assert.equal(await withTimeout(500, Promise.resolve(7)), 7);
  await assert.rejects(withTimeout(500, Promise.reject(new RangeError())), RangeError);
});
