/** The form for one hotspot's actions, title and ID. Python checks what is typed. */

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { pageName } from "../../../strings/pages.js";
import { Button } from "../../../ui/button.jsx";
import { Field } from "../controls.jsx";
import { state } from "../state/store.js";
import { ActionRow } from "./action-fields.jsx";
import { ACTION_KINDS } from "./action-kinds.js";
import {
  canAllAutoplay,
  cancelForm,
  deleteHotspot,
  editForm,
  moveToPage,
  setAction,
  submitForm,
} from "./commands.js";

/**
 * @import {Document, FormState} from "../state/project.js"
 
 */

/** @param {string} [selector] within the form; by default, the first action's value */
export function focusForm(selector = ".value :is(input, textarea, select, button)") {
  /** @type {HTMLElement | null} */ (document.querySelector(`#editor form ${selector}`))?.focus();
}

/** @param {{form: FormState}} props */
function MoveToPageField({ form }) {
  const { documents } = state.project;
  // An action can point only to a page of the hotspot's own document.
  const mustStayInDocument = form.hotspot.actions.some(
    ({ kind }) => ACTION_KINDS[kind].key === "page",
  );
  // There may be thousands, which typing must not render again.
  const options = useMemo(
    () =>
      documents.map(({ id, name, pages }) => (
        <optgroup label={name} disabled={mustStayInDocument && id !== form.document}>
          {pages.map(({ label }, index) => (
            <option value={`${id} ${index}`}>{pageName(label)}</option>
          ))}
        </optgroup>
      )),
    [documents, mustStayInDocument],
  );
  /** @param {{currentTarget: HTMLSelectElement}} event */
  function onChange({ currentTarget }) {
    const [document, index] = currentTarget.value.split(" ");
    moveToPage({ document, index: Number(index) });
  }
  return (
    <Field label="Move to another page">
      <select value={`${form.document} ${form.index}`} onChange={onChange}>
        {options}
      </select>
    </Field>
  );
}

/** @param {{form: FormState, document: Document, isNew: boolean}} props */
export function HotspotForm({ form, document, isNew }) {
  const { title, actions, id = "", when } = form.hotspot;
  useLayoutEffect(() => {
    // A phone's keyboard would cover the page before the hotspot is in its place.
    if (matchMedia("(pointer: fine)").matches) focusForm();
  }, [form.place]);
  const actionCount = useRef(actions.length);
  useLayoutEffect(() => {
    if (!form.pristine && actions.length !== actionCount.current) focusForm("li:last-child select");
    actionCount.current = actions.length;
  });
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    submitForm();
  }
  const hasOtherPages = document.pages.length > 1 || state.project.documents.length > 1;
  return (
    <form aria-label="Hotspot" noValidate onSubmit={submit}>
      {/* New rows when one goes, so that a double tap cannot remove the next one too. */}
      <ol key={actions.length}>
        {actions.map((action, index) => (
          <ActionRow {...{ index, action, form, document }} />
        ))}
      </ol>
      <Button class="plain" onClick={() => setAction(actions.length, { kind: "note" }, null)}>
        Add another action
      </Button>
      {actions.length > 0 && canAllAutoplay(actions) && (
        <Field label="Starts">
          <select
            value={when ?? "tap"}
            onChange={({ currentTarget: { value } }) => editForm(() => [{ when: value }])}
          >
            <option value="tap">When it is tapped</option>
            <option value="found">When the page is found</option>
          </select>
        </Field>
      )}
      <Field label="Title" hint="optional">
        <input
          autocomplete="off"
          dir="auto"
          value={title}
          onInput={({ currentTarget: { value } }) => editForm(() => [{ title: value }])}
        />
      </Field>
      <Field label="ID" hint="optional, for a script of your own">
        <input
          autocomplete="off"
          autocapitalize="none"
          spellcheck={false}
          value={id}
          onInput={({ currentTarget: { value } }) => editForm(() => [{ id: value }])}
        />
      </Field>
      {!isNew && hasOtherPages && <MoveToPageField form={form} />}
      <div class="row">
        <button class="primary">Save</button>
        <Button onClick={cancelForm}>Cancel</Button>
        <Button class="danger" onClick={() => deleteHotspot(form.place)}>
          Delete
        </Button>
      </div>
    </form>
  );
}
