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
 * @typedef {object} Step
 * @property {string} name
 * @property {import("./device.js").Check} check
 * @property {"waiting" | "running" | "passed" | "failed" | "skipped"} state
 * @property {string[]} lines of the report
 */

/** Some browsers never answer a request for storage. The engine has a watchdog of its own. */
const STORAGE_TIMEOUT_MS = 20_000;
const UNFINISHED_KEY = "paragraph-selftest";

const preview = create("div", { id: "preview" });
/** @type {(name: string, check: Step["check"]) => Step} */
const newStep = (name, check) => ({ name, check, state: "waiting", lines: [] });
const engineStep = newStep("Engine", checkEngine);
const sampleFrames = newStep("Sample frames", checkSampleFrames);
const steps = [
  newStep("Browser", checkBrowser),
  newStep("Storage", async (log) => {
    const outcome = await withTimeout(STORAGE_TIMEOUT_MS, checkStorage(log));
    if (outcome === null) throw new Error("The browser did not answer.");
  }),
  engineStep,
  sampleFrames,
  // Last, since it waits for the reader's permission.
  newStep("Camera", (log) => checkCamera(log, preview, engineStep.state === "passed")),
];
let copyOutcome = "";

function reportText() {
  const sections = steps.map(({ name, state, lines }) => [`${name}: ${state}`, ...lines]);
  return ["pARagraph self-test", ...sections.map((lines) => lines.join("\n  "))].join("\n\n");
}

async function copyReport() {
  try {
    await navigator.clipboard.writeText(reportText());
    copyOutcome = "Copied.";
  } catch {
    select(document, "textarea", HTMLTextAreaElement).select();
    copyOutcome = "The report is selected. Copy it by hand.";
  }
  refresh();
}

function statusText() {
  const running = steps.find(({ state }) => state === "running" || state === "waiting");
  const failed = steps.filter(({ state }) => state === "failed").map(({ name }) => name);
  if (running) return `Testing: ${running.name}…`;
  return failed.length ? `Finished. Failed: ${failed.join(", ")}.` : "Finished. Everything works.";
}

const root = select(document, "#selftest", HTMLElement);
root.replaceChildren();
root.before(preview);
const refresh = mount(root, () => (
  <>
    <p role="status">
      <strong>{statusText()}</strong> {copyOutcome}
    </p>
    <ul>
      {steps.map(({ name, state }) => (
        <li key={name} class={state}>
          {name} <strong>{state}</strong>
        </li>
      ))}
    </ul>
    <div class="choices">
      <Button onClick={copyReport}>Copy report</Button>
      <Button onClick={() => location.reload()}>Test again</Button>
    </div>
    <textarea readOnly aria-label="Report" value={reportText()} />
  </>
));

/**
 * Record which steps have begun and not ended. A phone may kill a tab without warning and reload
 * it, and those steps are then not tried again.
 * @param {string[]} names
 * @returns {string[]} those that were recorded before
 */
function recordUnfinished(names) {
  try {
    const before = JSON.parse(sessionStorage.getItem(UNFINISHED_KEY) ?? "[]");
    sessionStorage.setItem(UNFINISHED_KEY, JSON.stringify(names));
    return before;
  } catch {
    // Storage is forbidden, which its own step reports.
    return [];
  }
}
const crashedSteps = recordUnfinished([]);
addEventListener("pagehide", () => recordUnfinished([]));

/** @param {Step} each */
async function runStep(each) {
  /** @type {Parameters<Step["check"]>[0]} */
  const log = (name, value) => (each.lines.push(`${name}: ${value}`), refresh());
  each.state = "running";
  refresh();
  try {
    if (crashedSteps.includes(each.name)) {
      throw new Error("The browser ended the page during this test.");
    }
    recordUnfinished([...crashedSteps, each.name]);
    await each.check(log);
    each.state = "passed";
  } catch (error) {
    each.state = "failed";
    log("problem", error instanceof Error ? error.message : error);
  }
}

const testing = new AbortController();
keepAwake(testing.signal);
for (const each of steps) {
  if (each === sampleFrames && engineStep.state !== "passed") each.state = "skipped";
  else await runStep(each);
}
recordUnfinished([]);
testing.abort();
refresh();
