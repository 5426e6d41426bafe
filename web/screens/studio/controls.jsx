/** Controls that the overview, the editor and the dialogs share. */

import { Problem } from "../../problem.js";
import { IconButton } from "../../ui/button.jsx";
import { SelfTestLink } from "../../ui/failure.jsx";
import { runUndoOrRedo } from "./editor/commands.js";
import { undoableSteps } from "./state/history.js";
import { state } from "./state/store.js";

export function UndoButtons() {
  // Files that are still being stored are not in the history yet.
  const [canUndo, canRedo] = [undoableSteps(state).length || state.form, state.redo.length].map(
    (steps) => steps && !state.storing,
  );
  return (
    <>
      <IconButton
        label="Undo"
        icon="undo"
        disabled={!canUndo}
        onClick={() => runUndoOrRedo("undo")}
      />
      <IconButton
        label="Redo"
        icon="redo"
        disabled={!canRedo}
        onClick={() => runUndoOrRedo("redo")}
      />
    </>
  );
}

/**
 * A message. If the device is at fault rather than the input, it links to the self-test.
 * @param {{text: string, error?: Error}} props
 */
export const Message = ({ text, error }) => (
  <p>
    <span>{text}</span> {error instanceof Problem && <SelfTestLink />}
  </p>
);

/** @param {{label: string, hint?: string, children: ComponentChildren}} props */
export const Field = ({ label, hint, children }) => (
  <label>
    <span>
      {label} {hint && <small>({hint})</small>}
    </span>
    {children}
  </label>
);
