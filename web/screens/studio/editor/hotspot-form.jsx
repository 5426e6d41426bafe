/** The fields for one hotspot's title and actions. Python judges what is typed into them. */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { pageName } from "../../../strings/pages.js";
import { Button, IconButton } from "../../../ui/button.jsx";
import { Field } from "../controls.jsx";
import { pickFile } from "../adding/choose-files.js";
import { useBlobUrl } from "../../../ui/hooks.js";
import { mediaBlob } from "../python.js";
import { state } from "../state/store.js";
import { cancelForm, canStartUnasked, deleteHotspot, editForm } from "./commands.js";
import { moveToPage, setAction, submitForm } from "./commands.js";

/**
 * @import {Action, Document, Form} from "../state/project.js"
 * @typedef {{at: number, action: Action, form: Form, document: Document}} ActionProps
 */

const KINDS = {
  link: "Open a link",
  note: "Show a note",
  image: "Show an image",
  audio: "Play a sound",
  video: "Play a video",
  model: "Stand a 3D model",
  page: "Point to a page",
  telephone: "Call a number",
  email: "Write an e-mail",
};
/** @type {Record<string, {label: string, inputMode: string, placeholder: string}>} */
const ADDRESSES = {
  link: { label: "Web address", inputMode: "url", placeholder: "example.org" },
  telephone: { label: "Telephone number", inputMode: "tel", placeholder: "+44 1632 960123" },
  email: { label: "E-mail address", inputMode: "email", placeholder: "name@example.org" },
};

/** @param {string} [selector] within the form; by default, the first action's value */
export function focusForm(selector = ".value :is(input, textarea, select, button)") {
  /** @type {HTMLElement | null} */ (document.querySelector(`#editor form ${selector}`))?.focus();
}

/** @param {{kind: string, document: Document, id: string}} props */
function Preview({ kind, document, id }) {
  const [isBroken, setBroken] = useState(false);
  // Without its type, a file that is really SVG or HTML could not run even in a tab of its own.
  const untyped = (/** @type {Blob} */ blob) => blob.slice(0, blob.size, `${kind}/unknown`);
  const src = useBlobUrl(() => mediaBlob(document, id).then(untyped, () => null), []);
  const props = { src, onError: () => setBroken(true) };
  if (!src || isBroken) return null;
  if (kind === "image") return <img {...props} alt="" />;
  return kind === "audio" ? (
    <audio {...props} controls />
  ) : (
    <video {...props} controls playsInline />
  );
}

/** @param {ActionProps} props */
function Value({ at, action, form, document }) {
  const { kind, href = "", text = "", src } = action;
  /** @param {Partial<Action>} changes */
  const change = (changes) => setAction(at, { ...action, ...changes });
  if (kind in ADDRESSES) {
    const { label, ...looks } = ADDRESSES[kind];
    return (
      <Field label={label}>
        <input
          {...looks}
          autocapitalize="none"
          spellcheck={false}
          value={kind === "link" ? href : href.replace(/^(tel|mailto):(?=.)/, "")}
          onInput={(event) => change({ href: event.currentTarget.value })}
        />
      </Field>
    );
  }
  if (kind === "note") {
    const onInput = (/** @type {any} */ event) => change({ text: event.currentTarget.value });
    return (
      <Field label="Note">
        <textarea rows={3} dir="auto" value={text} onInput={onInput} />
      </Field>
    );
  }
  if (kind === "page") {
    const onChange = (/** @type {any} */ event) => change({ page: +event.currentTarget.value });
    return (
      <Field label="Page">
        <select value={action.page} onChange={onChange}>
          {document.pages.map(({ label, number }) => (
            <option value={number}>{pageName(label)}</option>
          ))}
        </select>
      </Field>
    );
  }
  const file = form.files[at] ?? (src && { id: src, name: state.project.media[src] });
  const accept = kind === "model" ? ".glb,.gltf" : `${kind}/*`;
  const choose = () => pickFile({ accept }, (chosen) => setAction(at, action, chosen));
  return (
    <>
      <Button onClick={choose}>{file ? "Choose another file" : "Choose a file"}</Button>
      {file && <small dir="auto">{file.name}</small>}
      {file && kind !== "model" && <Preview key={file.id} {...{ kind, document }} id={file.id} />}
    </>
  );
}

/** @param {ActionProps} props */
function ActionRow(props) {
  const { at, action, document } = props;
  /** @param {{currentTarget: HTMLSelectElement}} event what was typed stays, in case of a slip */
  function onChange({ currentTarget: { value: kind } }) {
    const { text, page = document.pages[0].number } = action;
    setAction(at, { kind, text, page, href: action.href?.replace(/^(tel|mailto):/, "") }, null);
  }
  return (
    <li>
      <div class="row">
        <Field label="On a tap">
          <select value={action.kind} onChange={onChange}>
            {Object.entries(KINDS).map(([kind, label]) => (
              <option value={kind}>{label}</option>
            ))}
          </select>
        </Field>
        <IconButton label="Remove this action" icon="close" onClick={() => setAction(at, null)} />
      </div>
      <div class="value">
        <Value {...props} />
      </div>
    </li>
  );
}

/** @param {{form: Form}} props */
function PageChoice({ form }) {
  const { documents } = state.project;
  // A page that an action points to is one of the hotspot's own document.
  const mustStay = form.hotspot.actions.some(({ kind }) => kind === "page");
  // There may be thousands, which typing must not render again.
  const options = useMemo(
    () =>
      documents.map(({ id, name, pages }) => (
        <optgroup label={name} disabled={mustStay && id !== form.document}>
          {pages.map(({ label }, index) => (
            <option value={`${id} ${index}`}>{pageName(label)}</option>
          ))}
        </optgroup>
      )),
    [documents, mustStay],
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

/** @param {{form: Form, document: Document, isNew: boolean}} props */
export function HotspotForm({ form, document, isNew }) {
  const { title, actions, id = "", when } = form.hotspot;
  useLayoutEffect(() => {
    // A phone's keyboard would cover the page before the hotspot is in its place.
    if (matchMedia("(pointer: fine)").matches) focusForm();
  }, [form.place]);
  const count = useRef(actions.length);
  useLayoutEffect(() => {
    if (!form.pristine && actions.length !== count.current) focusForm("li:last-child select");
    count.current = actions.length;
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
        {actions.map((action, at) => (
          <ActionRow {...{ at, action, form, document }} />
        ))}
      </ol>
      <Button class="plain" onClick={() => setAction(actions.length, { kind: "note" }, null)}>
        Add another action
      </Button>
      {actions.length > 0 && canStartUnasked(actions) && (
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
      {!isNew && hasOtherPages && <PageChoice form={form} />}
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
