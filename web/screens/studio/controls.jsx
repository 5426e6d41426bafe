/** Controls that both the main screen and the editor have. */

import { Problem } from "../../problem.js";
import { IconButton } from "../../ui/button.jsx";
import { SelfTestLink } from "../../ui/failure.jsx";
import { takeStep } from "./editor/commands.js";
import { undoable } from "./state/history.js";
import { state } from "./state/store.js";

export function UndoButtons() {
  // Files that are still being stored are not in the history yet.
  const [canUndo, canRedo] = [undoable(state).length || state.form, state.redo.length].map(
    (steps) => steps && !state.storing,
  );
  return (
    <>
      <IconButton label="Undo" icon="undo" disabled={!canUndo} onClick={() => takeStep("undo")} />
      <IconButton label="Redo" icon="redo" disabled={!canRedo} onClick={() => takeStep("redo")} />
    </>
  );
}

/** @param {{text: string, error?: Error}} props a failure that is not the input's links the test */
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
