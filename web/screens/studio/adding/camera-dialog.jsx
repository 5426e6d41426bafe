/** The dialogs for a PDF's password, and for photographing pages. */

import { useRef, useState } from "preact/hooks";
import { openTrack } from "../../../scanner/camera/devices.js";
import { Button } from "../../../ui/button.jsx";
import { Dialog } from "../../../ui/dialog.jsx";
import { contextOf, create } from "../../../ui/dom.js";
import { Field } from "../controls.jsx";
import { counted } from "../format-count.js";
import { pickFile } from "./choose-files.js";
import { useSignalEffect } from "../../../ui/hooks.js";
import { encoded } from "../page-images.js";
import { addFiles } from "./queue.js";
import { complain, state, update } from "../state/store.js";

/** A camera gives the nearest that it has. */
const SHARPEST = { width: 4096, height: 4096, resizeMode: "none" };

/** @param {import("../state/store.js").Question} props */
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

/** @param {Blob} file which is indexed like any other picture */
function addPhoto(file) {
  const { documents, waiting } = state.project;
  const names = [...documents.map(({ name }) => name), ...waiting.map(({ path }) => path)];
  const numbers = names.map((name) => Number(/^photo-(\d+)\.jpg$/.exec(name)?.[1] ?? 0));
  return addFiles([{ file, path: `photo-${Math.max(0, ...numbers) + 1}.jpg` }]);
}

/** It rejects with a Problem if there is no camera to be had. */
export async function photograph() {
  // A phone's own camera app focuses better and has more pixels than any video.
  if ("capture" in HTMLInputElement.prototype) {
    return pickFile({ accept: "image/*", capture: "environment" }, addPhoto);
  }
  const camera = await openTrack();
  // A second tap may have opened it first.
  return state.camera ? camera.stop() : update({ camera });
}

/** @param {{track: MediaStreamTrack}} props */
export function Photographer({ track }) {
  const video = useRef(/** @type {HTMLVideoElement?} */ (null));
  const [taken, setTaken] = useState(/** @type {number?} null until it plays */ (null));
  function close() {
    track.stop();
    update({ camera: null });
  }
  useSignalEffect(async () => {
    track.onended = close;
    await track.applyConstraints(SHARPEST).catch(() => {});
    if (video.current) video.current.srcObject = new MediaStream([track]);
  }, [track]);
  async function take() {
    const view = /** @type {HTMLVideoElement} */ (video.current);
    const canvas = create("canvas", { width: view.videoWidth, height: view.videoHeight });
    contextOf(canvas).drawImage(view, 0, 0);
    await addPhoto(await encoded(canvas));
    setTaken((count) => Number(count) + 1);
  }
  return (
    <Dialog id="photographer" label="Photograph pages" onClose={close}>
      <video
        ref={video}
        aria-label="Camera view"
        muted
        playsInline
        autoplay
        onPlaying={() => setTaken((count) => count ?? 0)}
      />
      <p role="status">
        {taken
          ? `${counted(taken, "photo")} taken. Turn the page for the next.`
          : "Lay the page flat in even light, and fill the picture with it."}
      </p>
      <div class="row">
        <Button class="primary" disabled={taken === null} onClick={() => take().catch(complain)}>
          Take photo
        </Button>
        <Button onClick={close}>Done</Button>
      </div>
    </Dialog>
  );
}
