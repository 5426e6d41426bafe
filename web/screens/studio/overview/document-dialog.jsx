/** The dialog for a document's title and language. */

import { Dialog } from "../../../ui/dialog.jsx";
import { Field } from "../controls.jsx";
import { withDocumentChanged } from "../state/project.js";
import { state, update, updateWithUndo } from "../state/store.js";

/** @import {Document} from "../state/project.js" */

/** As in paragraph_py/content/overrides.py. */
const MAX_TITLE = 200;
/** As in paragraph_py/language_tags.py. */
const LANGUAGE_TAG = "[a-zA-Z]{2,3}(-[a-zA-Z]{4})?(-[a-zA-Z]{2}|-[0-9]{3})?";

/** @param {{document: Document}} props */
export function DocumentDialog({ document: { id, name, given } }) {
  const close = () => void update({ documentDialogId: null });
  /** @param {Document["given"]} changes */
  function setOverrides(changes) {
    const documents = withDocumentChanged(state.project.documents, id, {
      given: { ...given, ...changes },
    });
    updateWithUndo({ name: `describing ${name}`, series: `describing ${id}` }, { documents });
  }
  return (
    <Dialog id="describe" label={name} onClose={close}>
      <form onSubmit={(event) => (event.preventDefault(), close())}>
        <h2 dir="auto">{name}</h2>
        <Field label="Title" hint="if empty, the file’s own">
          <input
            maxLength={MAX_TITLE}
            autocomplete="off"
            dir="auto"
            value={given?.title ?? ""}
            onInput={(event) => setOverrides({ title: event.currentTarget.value })}
          />
        </Field>
        <Field
          label="Language"
          hint="for speech and look-ups, such as de or pt-BR; if empty, the file’s own"
        >
          <input
            pattern={LANGUAGE_TAG}
            autocomplete="off"
            autocapitalize="none"
            defaultValue={given?.language ?? ""}
            onInput={({ currentTarget: { validity, value } }) =>
              validity.valid && setOverrides({ language: value })
            }
          />
        </Field>
        <div class="row">
          <button class="primary">Done</button>
        </div>
      </form>
    </Dialog>
  );
}
