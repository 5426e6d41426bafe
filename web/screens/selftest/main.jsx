/** selftest.html: runs each check in turn, and shows a report that grows meanwhile. */

import "../page.js";
import { withTimeout } from "../../awake-timer.js";
import { Button } from "../../ui/button.jsx";
import { create, select } from "../../ui/dom.js";
import { mount } from "../../ui/mount.jsx";
import { keepAwake } from "../../ui/wake-lock.js";
import { checkBrowser, checkStorage } from "./device.js";
import { checkCamera, checkEngine, checkSampleFrames } from "./scanning.js";

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {import("./device.js").Check} check
 * @property {"waiting" | "running" | "passed" | "failed" | "skipped"} state
 * @property {string[]} lines of the report
 */

/** Some browsers never answer a request for storage. The engine has a watchdog of its own. */
const STORAGE_TIMEOUT_MS = 20_000;
const UNFINISHED_KEY = "paragraph-selftest";

const preview = create("div", { id: "preview" });
/** @type {(name: string, check: Part["check"]) => Part} */
const part = (name, check) => ({ name, check, state: "waiting", lines: [] });
const engine = part("Engine", checkEngine);
const sampleFrames = part("Sample frames", checkSampleFrames);
const parts = [
  part("Browser", checkBrowser),
  part("Storage", async (note) => {
    const outcome = await withTimeout(STORAGE_TIMEOUT_MS, checkStorage(note));
    if (outcome === null) throw new Error("The browser did not answer.");
  }),
  engine,
  sampleFrames,
  // Last, since it waits for the reader's permission.
  part("Camera", (note) => checkCamera(note, preview, engine.state === "passed")),
];
let copyOutcome = "";

function report() {
  const sections = parts.map(({ name, state, lines }) => [`${name}: ${state}`, ...lines]);
  return ["pARagraph self-test", ...sections.map((lines) => lines.join("\n  "))].join("\n\n");
}

async function copy() {
  try {
    await navigator.clipboard.writeText(report());
    copyOutcome = "Copied.";
  } catch {
    select(document, "textarea", HTMLTextAreaElement).select();
    copyOutcome = "The report is selected. Copy it by hand.";
  }
  refresh();
}

function verdict() {
  const running = parts.find(({ state }) => state === "running" || state === "waiting");
  const failed = parts.filter(({ state }) => state === "failed").map(({ name }) => name);
  if (running) return `Testing: ${running.name}…`;
  return failed.length ? `Finished. Failed: ${failed.join(", ")}.` : "Finished. Everything works.";
}

const root = select(document, "#selftest", HTMLElement);
root.replaceChildren();
root.before(preview);
const refresh = mount(root, () => (
  <>
    <p role="status">
      <strong>{verdict()}</strong> {copyOutcome}
    </p>
    <ul>
      {parts.map(({ name, state }) => (
        <li key={name} class={state}>
          {name} <strong>{state}</strong>
        </li>
      ))}
    </ul>
    <div class="choices">
      <Button onClick={copy}>Copy report</Button>
      <Button onClick={() => location.reload()}>Test again</Button>
    </div>
    <textarea readOnly aria-label="Report" value={report()} />
  </>
));

/**
 * A phone may end a tab without a word, and load it again. So the tab notes which parts have begun
 * and not ended, and does not try those a second time.
 * @param {string[]} names
 * @returns {string[]} those that it had noted before
 */
function remember(names) {
  try {
    const before = JSON.parse(sessionStorage.getItem(UNFINISHED_KEY) ?? "[]");
    sessionStorage.setItem(UNFINISHED_KEY, JSON.stringify(names));
    return before;
  } catch {
    // Storage is forbidden, which its own part reports.
    return [];
  }
}
const fatal = remember([]);
addEventListener("pagehide", () => remember([]));

/** @param {Part} each */
async function run(each) {
  /** @type {Parameters<Part["check"]>[0]} */
  const note = (name, value) => (each.lines.push(`${name}: ${value}`), refresh());
  each.state = "running";
  refresh();
  try {
    if (fatal.includes(each.name)) throw new Error("The browser ended the page during this test.");
    remember([...fatal, each.name]);
    await each.check(note);
    each.state = "passed";
  } catch (error) {
    each.state = "failed";
    note("problem", error instanceof Error ? error.message : error);
  }
}

const testing = new AbortController();
keepAwake(testing.signal);
for (const each of parts) {
  if (each === sampleFrames && engine.state !== "passed") each.state = "skipped";
  else await run(each);
}
remember([]);
testing.abort();
refresh();
