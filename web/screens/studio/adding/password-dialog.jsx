/** The dialog that asks for a PDF's password. */

import { useState } from "preact/hooks";
import { Button } from "../../../ui/button.jsx";
import { Dialog } from "../../../ui/dialog.jsx";
import { Field } from "../controls.jsx";

/** @param {import("../state/store.js").PasswordPrompt} props */
export function PasswordDialog({ name, wasWrong, answer }) {
  const [typed, setTyped] = useState("");
  const title = "This PDF has a password";
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    answer(typed);
  }
  return (
    <Dialog id="password" label={title} onClose={() => answer(null)}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        <p dir="auto">{name}</p>
        <Field label="Password" hint="it is not stored">
          <input
            type="password"
            autocomplete="off"
            required
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </Field>
        <p class="mistake" role="alert">
          {wasWrong && !typed && "That is not the password."}
        </p>
        <div class="row">
          <button class="primary">Open</button>
          <Button onClick={() => answer(null)}>Skip</Button>
        </div>
      </form>
    </Dialog>
  );
}
