/** One action in the hotspot form: the menu of its kind, and the field for its value. */

import { useState } from "preact/hooks";
import { pageName } from "../../../strings/pages.js";
import { Button, IconButton } from "../../../ui/button.jsx";
import { useBlobUrl } from "../../../ui/hooks.js";
import { pickFile } from "../adding/choose-files.js";
import { Field } from "../controls.jsx";
import { readMedia } from "../python.js";
import { state } from "../state/store.js";
import { ACTION_KINDS, withoutScheme } from "./action-kinds.js";
import { setAction } from "./commands.js";

/**
 * @import {Action, Document, FormState} from "../state/project.js"
 * @typedef {{index: number, action: Action, form: FormState, document: Document}} ActionProps
 */

/** @param {ActionProps} props */
function AddressField({ index, action }) {
  const { label = "", scheme, inputMode, placeholder } = ACTION_KINDS[action.kind];
  const { href = "" } = action;
  return (
    <Field label={label}>
      <input
        {...{ inputMode, placeholder }}
        autocapitalize="none"
        spellcheck={false}
        value={scheme ? withoutScheme(href) : href}
        onInput={({ currentTarget }) => setAction(index, { ...action, href: currentTarget.value })}
      />
    </Field>
  );
}

/** @param {ActionProps} props */
const TextField = ({ index, action }) => (
  <Field label={ACTION_KINDS[action.kind].label ?? ""}>
    <textarea
      rows={3}
      dir="auto"
      value={action.text ?? ""}
      onInput={({ currentTarget }) => setAction(index, { ...action, text: currentTarget.value })}
    />
  </Field>
);

/** @param {ActionProps} props */
const PageField = ({ index, action, document }) => (
  <Field label={ACTION_KINDS[action.kind].label ?? ""}>
    <select
      value={action.page}
      onChange={({ currentTarget }) => setAction(index, { ...action, page: +currentTarget.value })}
    >
      {document.pages.map(({ label, number }) => (
        <option value={number}>{pageName(label)}</option>
      ))}
    </select>
  </Field>
);

/** @param {{kind: string, document: Document, id: string}} props */
function MediaPreview({ kind, document, id }) {
  const [isBroken, setBroken] = useState(false);
  // Without its type, a file that is really SVG or HTML could not run even in a tab of its own.
  const removeType = (/** @type {Blob} */ blob) => blob.slice(0, blob.size, `${kind}/unknown`);
  const src = useBlobUrl(() => readMedia(document, id).then(removeType, () => null), []);
  const props = { src, onError: () => setBroken(true) };
  if (!src || isBroken) return null;
  if (kind === "image") return <img {...props} alt="" />;
  if (kind === "audio") return <audio {...props} controls />;
  return <video {...props} controls playsInline />;
}

/** @param {ActionProps} props */
function FileField({ index, action, form, document }) {
  const { kind, src } = action;
  const { accept } = ACTION_KINDS[kind];
  const file = form.files[index] ?? (src && { id: src, name: state.project.media[src] });
  const choose = () => pickFile({ accept }, (chosen) => setAction(index, action, chosen));
  const hasPreview = ["image", "audio", "video"].includes(kind);
  return (
    <>
      <Button onClick={choose}>{file ? "Choose another file" : "Choose a file"}</Button>
      {file && <small dir="auto">{file.name}</small>}
      {file && hasPreview && <MediaPreview key={file.id} {...{ kind, document }} id={file.id} />}
    </>
  );
}

/** The field for each `key` of an action's kind. */
const FIELDS = { href: AddressField, text: TextField, page: PageField, src: FileField };

/** @param {ActionProps} props */
export function ActionRow(props) {
  const { index, action, document } = props;
  const ValueField = FIELDS[ACTION_KINDS[action.kind].key];
  /**
   * Change the kind, but keep what was typed, in case the change was a slip.
   * @param {{currentTarget: HTMLSelectElement}} event
   */
  function onKindChange({ currentTarget: { value: kind } }) {
    const { text, href, page = document.pages[0].number } = action;
    setAction(index, { kind, text, page, href: href && withoutScheme(href) }, null);
  }
  const remove = () => setAction(index, null);
  return (
    <li>
      <div class="row">
        <Field label="On a tap">
          <select value={action.kind} onChange={onKindChange}>
            {Object.entries(ACTION_KINDS).map(([kind, { menuLabel }]) => (
              <option value={kind}>{menuLabel}</option>
            ))}
          </select>
        </Field>
        <IconButton label="Remove this action" icon="close" onClick={remove} />
      </div>
      <div class="value">
        <ValueField {...props} />
      </div>
    </li>
  );
}
