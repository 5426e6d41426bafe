/** studio.html: starts the studio, and lays out its screens. */

import "../page.js";
import { select } from "../../ui/dom.js";
import { mount } from "../../ui/mount.jsx";
import { keepAwake } from "../../ui/wake-lock.js";
import { PasswordDialog, Photographer } from "./adding/camera-dialog.jsx";
import { DocumentDialog } from "./overview/document-dialog.jsx";
import { recoverDraft, takeStep } from "./editor/commands.js";
import { Editor } from "./editor/editor.jsx";
import { watchDrops } from "./adding/choose-files.js";
import { useSignalEffect } from "../../ui/hooks.js";
import { Overview } from "./overview/overview.jsx";
import { check } from "./publishing/build-pack.js";
import { findDocument } from "./state/project.js";
import { startAgain, started } from "./python.js";
import { addFiles, follow } from "./adding/queue.js";
import { SiteDialog } from "./publishing/site-dialog.jsx";
import { isBusy, listeners, load, state, storage } from "./state/store.js";
import { Trial } from "./publishing/trial-dialog.jsx";

function Studio() {
  const { editor, trial, camera, questions } = state;
  const described = findDocument(state.project, state.describing ?? undefined);
  // A phone that locks its screen suspends the page, and the work with it.
  const isWorking = (isBusy() && !state.startFailure) || Boolean(state.finishing);
  useSignalEffect((signal) => isWorking && keepAwake(signal), [isWorking]);
  return (
    <>
      <Overview />
      {editor && <Editor key={editor.key} page={editor} />}
      {state.isSettingUp && <SiteDialog />}
      {described && <DocumentDialog document={described} />}
      {trial && <Trial {...trial} />}
      {camera && <Photographer track={camera} />}
      {questions[0] && <PasswordDialog key={questions[0]} {...questions[0]} />}
    </>
  );
}

/** @param {KeyboardEvent} event */
function undoByKey(event) {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
  if (isTyping || state.isSettingUp || state.describing) return;
  if (state.trial || state.camera || state.questions.length) return;
  event.preventDefault();
  if (!state.storing) takeStep(key === "y" || event.shiftKey ? "redo" : "undo");
}

const root = select(document, "#app", HTMLElement);
root.replaceChildren();
listeners.add(mount(root, () => <Studio />));
await load();

listeners.add(follow).add(check);
watchDrops(addFiles);
document.addEventListener("keydown", undoByKey);
addEventListener("beforeunload", (event) => {
  if (!storage.whole && state.project.documents.length) event.preventDefault();
});
recoverDraft();
addEventListener("online", startAgain);
void started();
