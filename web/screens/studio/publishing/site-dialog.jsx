/** The dialog for the site's settings. Each change is stored as it is typed. */

import { useState } from "preact/hooks";
import { Button } from "../../../ui/button.jsx";
import { Dialog } from "../../../ui/dialog.jsx";
import { useBlobUrl, useSignalEffect } from "../../../ui/hooks.js";
import { pickFile } from "../adding/choose-files.js";
import { Field } from "../controls.jsx";
import { state, storage, update, updateWithUndo } from "../state/store.js";
import { originalsNotice } from "./originals.js";
import { checkSettings, downloadStrings, setFileSetting, setSetting } from "./site-settings.js";

const DEFAULT_COLOUR = "#0b6b59";

/**
 * A text field. It is checked only once it is left, so that half a colour shows no error.
 * @param {{name: "title" | "description" | "colour" | "address" | "language", label: string,
 *   hint?: string, placeholder?: string, children?: ComponentChildren}} props
 */
function TextSetting({ name, label, hint, placeholder, children }) {
  const value = state.project.site[name] ?? "";
  const [isTyping, setTyping] = useState(false);
  const [errorText, setErrorText] = useState("");
  useSignalEffect(
    async (signal) => {
      if (isTyping) return;
      const error = value && (await checkSettings({ [name]: value }).catch((error) => error));
      if (!signal.aborted) setErrorText(error?.message ?? "");
    },
    [value, isTyping, state.project.site.strings],
  );
  return (
    <div class="setting">
      <Field label={label} hint={hint}>
        <input
          {...{ name, value, placeholder }}
          autocomplete="off"
          dir="auto"
          aria-invalid={Boolean(errorText)}
          onInput={(event) => (setTyping(true), setSetting(name, event.currentTarget.value))}
          onBlur={() => setTyping(false)}
        />
      </Field>
      {children}
      <ErrorText text={errorText} />
    </div>
  );
}

/** @param {{text: string}} props */
const ErrorText = ({ text }) => (
  <p class="mistake" role="alert">
    {text}
  </p>
);

/** @param {{name: "logo" | "strings", what: string, hint: string, accept: string}} props */
function FileSetting({ name, what, hint, accept }) {
  const file = state.project.site[name];
  const [errorText, setErrorText] = useState("");
  const [isReading, setReading] = useState(false);
  const previewUrl = useBlobUrl(
    async () => (name === "logo" && file && (await storage.get(file.id))) || null,
    [file?.id],
  );
  /** @param {File} chosen */
  async function onChosen(chosen) {
    setErrorText("");
    setReading(true);
    await setFileSetting(name, chosen).catch((error) => setErrorText(error.message));
    setReading(false);
  }
  return (
    <div class="setting">
      <Button name={name} disabled={isReading} onClick={() => pickFile({ accept }, onChosen)}>
        Choose {what}
      </Button>
      {name === "strings" && !file && (
        <Button onClick={() => downloadStrings().catch((error) => setErrorText(error.message))}>
          Get a file to edit
        </Button>
      )}
      {file && <Button onClick={() => setSetting(name, undefined)}>Remove {what}</Button>}
      {file && previewUrl && <img src={previewUrl} alt="" />}
      <small dir="auto" role="status">
        {isReading ? "Reading it…" : (file?.name ?? hint)}
      </small>
      <ErrorText text={errorText} />
    </div>
  );
}

function OriginalsCheckbox() {
  const { project } = state;
  /** @param {boolean} originals */
  const change = (originals) =>
    updateWithUndo({ name: "changing what is published" }, { originals });
  return (
    <label class="check">
      <input
        type="checkbox"
        name="originals"
        checked={project.originals}
        onChange={(event) => change(event.currentTarget.checked)}
      />
      <span>
        Publish the original files
        <small>{originalsNotice(project) || "Readers can then open the pages they scan."}</small>
      </span>
    </label>
  );
}

export function SiteDialog() {
  const close = () => void update({ isSiteDialogOpen: false });
  const colour = /^#[0-9a-f]{6}$/i.exec(state.project.site.colour ?? "")?.[0] ?? DEFAULT_COLOUR;
  return (
    <Dialog id="site" label="Site settings" onClose={close}>
      <form onSubmit={(event) => (event.preventDefault(), close())}>
        <h2>Site settings</h2>
        <TextSetting name="title" label="Title" hint="with one, the home screen is for readers" />
        <TextSetting name="description" label="Description" hint="a sentence" />
        <FileSetting name="logo" what="logo" hint="PNG, JPEG, WebP or SVG." accept="image/*" />
        <TextSetting name="colour" label="Colour" placeholder="#RRGGBB">
          <input
            type="color"
            aria-label="Pick from a palette"
            value={colour}
            onInput={(event) => setSetting("colour", event.currentTarget.value)}
          />
        </TextSetting>
        <TextSetting
          name="address"
          label="Address"
          hint="for a link preview’s picture"
          placeholder="https://example.org/guide/"
        />
        <TextSetting
          name="language"
          label="Language"
          hint="for browsers whose own the site lacks"
          placeholder="en, es, fr, de, pt, ja, zh or ar"
        />
        <FileSetting
          name="strings"
          what="strings"
          hint="Your own wording, or another language, in JSON."
          accept=".json,application/json"
        />
        <OriginalsCheckbox />
        <div class="row">
          <button class="primary">Done</button>
        </div>
      </form>
    </Dialog>
  );
}
