/** The dialog in which a document is given what readers are told of it. */

import { Dialog } from "../../../ui/dialog.jsx";
import { Field } from "../controls.jsx";
import { withChanges } from "../state/project.js";
import { perform, state, update } from "../state/store.js";

/** @import {Document} from "../state/project.js" */

/** As in paragraph_py/content/overrides.py. */
const MAX_TITLE = 200;
/** As in paragraph_py/language_tags.py. */
const LANGUAGE_TAG = "[a-zA-Z]{2,3}(-[a-zA-Z]{4})?(-[a-zA-Z]{2}|-[0-9]{3})?";

/** @param {{document: Document}} props */
export function DocumentDialog({ document: { id, name, given } }) {
  const close = () => void update({ describing: null });
  /** @param {Document["given"]} changes */
  function give(changes) {
    const documents = withChanges(state.project.documents, id, { given: { ...given, ...changes } });
    perform({ name: `describing ${name}`, series: `describing ${id}` }, { documents });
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
            onInput={(event) => give({ title: event.currentTarget.value })}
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
              validity.valid && give({ language: value })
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
