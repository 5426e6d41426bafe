/**
 * studio.html: starts the studio, and shows the overview with whichever dialogs are open.
 *
 * A publisher's work goes through the folders in this order: adding/ indexes files into the
 * project, overview/ lists them, editor/ gives their pages hotspots, and publishing/ makes the pack
 * and the site. All of them read and update state/.
 */

import "../page.js";
import { select } from "../../ui/dom.js";
import { useSignalEffect } from "../../ui/hooks.js";
import { mount } from "../../ui/mount.jsx";
import { keepAwake } from "../../ui/wake-lock.js";
import { CameraDialog } from "./adding/camera-dialog.jsx";
import { watchDrops } from "./adding/choose-files.js";
import { PasswordDialog } from "./adding/password-dialog.jsx";
import { addFiles, runQueue } from "./adding/queue.js";
import { recoverUnsavedForm, runUndoOrRedo } from "./editor/commands.js";
import { Editor } from "./editor/editor.jsx";
import { DocumentDialog } from "./overview/document-dialog.jsx";
import { Overview } from "./overview/overview.jsx";
import { checkPages } from "./publishing/check-pages.js";
import { SiteDialog } from "./publishing/site-dialog.jsx";
import { TrialDialog } from "./publishing/trial-dialog.jsx";
import { retryStart, waitForPython } from "./python.js";
import { findDocument } from "./state/project.js";
import { isBusy, listeners, restoreState, state, storage } from "./state/store.js";

function Studio() {
  const { editor, trial, camera, passwordPrompts } = state;
  const dialogDocument = findDocument(state.project, state.documentDialogId ?? undefined);
  // A phone that locks its screen suspends the page, and the work with it.
  const isWorking = (isBusy() && !state.startError) || Boolean(state.publishing);
  useSignalEffect((signal) => isWorking && keepAwake(signal), [isWorking]);
  return (
    <>
      <Overview />
      {editor && <Editor key={editor.key} page={editor} />}
      {state.isSiteDialogOpen && <SiteDialog />}
      {dialogDocument && <DocumentDialog document={dialogDocument} />}
      {trial && <TrialDialog {...trial} />}
      {camera && <CameraDialog track={camera} />}
      {passwordPrompts[0] && <PasswordDialog key={passwordPrompts[0]} {...passwordPrompts[0]} />}
    </>
  );
}

/** @param {KeyboardEvent} event */
function onUndoKey(event) {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
  if (isTyping || state.isSiteDialogOpen || state.documentDialogId) return;
  if (state.trial || state.camera || state.passwordPrompts.length) return;
  event.preventDefault();
  if (!state.storing) runUndoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
}

const root = select(document, "#app", HTMLElement);
root.replaceChildren();
listeners.add(mount(root, () => <Studio />));
await restoreState();

listeners.add(runQueue).add(checkPages);
watchDrops(addFiles);
document.addEventListener("keydown", onUndoKey);
addEventListener("beforeunload", (event) => {
  if (!storage.isComplete && state.project.documents.length) event.preventDefault();
});
recoverUnsavedForm();
addEventListener("online", retryStart);
void waitForPython();
