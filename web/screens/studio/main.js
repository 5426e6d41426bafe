/** studio.html: joins the studio's parts, and keeps the screen in step with them. */

import "../page.js";
import { create, select } from "../../ui/dom.js";
import { loadingText } from "../../strings/pages.js";
import { Bench } from "./bench.js";
import { inOrder, watchDrops } from "./dropping.js";
import { Editor } from "./editor/editor.js";
import { Hotspots } from "./editor/hotspots.js";
import { Finishing } from "./finishing.js";
import { Footer } from "./footer.js";
import { Intake } from "./intake.js";
import { Overview } from "./overview.js";
import { Packer } from "./packing.js";
import { Passwords } from "./passwords.js";
import { photograph } from "./photographer.js";
import { Pictures } from "./pictures.js";
import { Project } from "./project.js";
import { Storage } from "./storage.js";
import { buttonIn, pickFile } from "./templates.js";
import { counted, progressText } from "./wording.js";

/** @param {string} selector */
const part = (selector) => select(document, selector, HTMLElement);
/** @param {string} selector */
const dialog = (selector) => select(document, selector, HTMLDialogElement);
const chooser = select(document, "#files", HTMLInputElement);
const detail = select(document, "[name=detail]", HTMLSelectElement);
const packName = select(document, "#settings [name=name]", HTMLInputElement);
const withoutText = select(document, "[name=withoutText]", HTMLInputElement);

const footer = new Footer();
/** @param {Error} error */
const complain = ({ message }) => footer.tell(message, true);
/** @param {string} news */
const tell = (news) => footer.tell(news);
const storage = new Storage();
storage.addEventListener("trouble", () => (part("#unsaved").hidden = false));
await storage.claim(() => (part("#elsewhere").hidden = false));
part("#elsewhere").hidden = true;

let loading = "";
const bench = new Bench(storage, { onProgress: (progress) => showLoading(loadingText(progress)) });
const project = await Project.load(storage);
const { state } = project;
const passwords = new Passwords(dialog("#password"));
const pictures = new Pictures(bench, storage, passwords);
const packer = new Packer(project, bench);
const intake = new Intake(project, bench, passwords, (...news) => footer.tell(...news));
const finishing = new Finishing(project, bench, packer, pictures);
const editor = new Editor(dialog("#editor"), project, {
  hotspots: new Hotspots(project, bench),
  pictures,
  verdicts: () => packer.verdicts,
  tryOut: (...page) => finishing.tryOut(...page),
  tell,
});
const overview = new Overview(part("#pages"), project, pictures, {
  open: (...page) => editor.open(...page),
  replace: (old) => pickFile({}, (file) => intake.add([{ file, path: file.name }], old)),
  disclose: (...choice) => intake.disclose(...choice),
});

/** @param {string} text */
function showLoading(text) {
  loading = text;
  showWork();
}

function showWork() {
  const { activity, busy } = intake;
  const starting = bench.isReady ? "" : loading;
  part("#loading").textContent = bench.isReady ? "Ready." : loading;
  const indexing = busy && {
    title: activity?.name ?? "Adding files",
    detail: starting || (activity ? progressText(activity, state.waiting.length - 1) : ""),
    share: activity ? activity.done / activity.pages : 0,
    cancel: () => intake.cancel(),
  };
  footer.showWork(finishing.work ?? (indexing || null));
  const isFree = !busy && !finishing.work && !project.draft;
  for (const button of part("#finishing").querySelectorAll("button")) {
    button.disabled = !isFree || !state.documents.length;
  }
  // Files that are still being stored are not in the history yet.
  for (const root of [part("#studio"), dialog("#editor")]) {
    buttonIn(root, "undo").disabled = !project.canUndo || intake.isStoring;
    buttonIn(root, "redo").disabled = !project.canRedo || intake.isStoring;
  }
  buttonIn(dialog("#editor"), "try").disabled = Boolean(finishing.work);
  if (!busy && state.documents.length) packer.judge().catch(complain);
}

function showSummary() {
  const poor = new Set(packer.verdicts?.map(({ document, page }) => `${page} ${document}`)).size;
  const verdict = poor
    ? `${poor.toLocaleString("en")} may be hard to scan.`
    : "All will scan well.";
  const advice = `${packer.verdicts ? verdict : ""} Choose a page to give it hotspots.`;
  const count = create("strong", {}, `${counted(project.pages, "page")}. `);
  if (part("#summary").textContent !== count.textContent + advice) {
    part("#summary").replaceChildren(count, advice);
  }
}

function showProject() {
  part("#studio").classList.toggle("empty", !state.documents.length);
  detail.value = state.detail;
  withoutText.checked = !state.text;
  if (packName.value !== state.name) packName.value = state.name;
  packName.placeholder = project.name;
  overview.show(packer.verdicts);
  showSummary();
  showWork();
}

function takeChosen() {
  const files = [...(chooser.files ?? [])].map((file) => ({ file, path: file.name }));
  // Emptied, so that choosing the same file again is a change.
  chooser.value = "";
  if (files.length) void intake.add(inOrder(files));
}

/** @param {Blob} file */
function takePhoto(file) {
  const names = [...state.documents.map(({ name }) => name), ...state.waiting.map((w) => w.path)];
  const numbers = names.map((name) => Number(/^photo-(\d+)\.jpg$/.exec(name)?.[1] ?? 0));
  void intake.add([{ file, path: `photo-${Math.max(0, ...numbers) + 1}.jpg` }]);
}

/** @param {KeyboardEvent} event */
function undoByKey(event) {
  const key = event.key?.toLowerCase();
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
  const isCovered = document.querySelector("dialog[open]:not(#editor)");
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping || isCovered)
    return;
  event.preventDefault();
  if (!intake.isStoring) editor.step(key === "y" || event.shiftKey ? "redo" : "undo");
}

project.addEventListener("change", showProject);
project.addEventListener("draft", showWork);
intake.addEventListener("change", showWork);
finishing.addEventListener("change", showWork);
chooser.onchange = takeChosen;
watchDrops((files) => files.then((dropped) => intake.add(dropped), complain));
part("#photograph").onclick = () => photograph(dialog("#photographer"), takePhoto).catch(complain);

part("#settings").inert = false;
part("#settings").onsubmit = (event) => event.preventDefault();
detail.onchange = withoutText.onchange = () => {
  Object.assign(state, { detail: detail.value, text: !withoutText.checked });
  void intake.resume();
  project.changed();
};
packName.oninput = () => {
  state.name = packName.value;
  project.changed();
};

for (const root of [part("#studio"), dialog("#editor")]) {
  buttonIn(root, "undo").onclick = () => editor.step("undo");
  buttonIn(root, "redo").onclick = () => editor.step("redo");
}
document.addEventListener("keydown", undoByKey);
buttonIn(part("#finishing"), "try").onclick = () => finishing.tryOut().catch(complain);
buttonIn(document, "pack").onclick = () => finishing.downloadPack().then(tell, complain);
buttonIn(document, "site").onclick = () => finishing.downloadSite().then(tell, complain);
addEventListener("beforeunload", (event) => {
  if (!storage.whole && state.documents.length) event.preventDefault();
});

editor.recover();
void intake.resume();
// Files may have been chosen while these scripts were on their way.
takeChosen();
showProject();
bench.ready().then(
  () => showLoading(""),
  (error) => error.code === "closed" || complain(error),
);
