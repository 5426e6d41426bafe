/** Photographing pages to add: with the phone's camera app, or else in a dialog. */

import { useRef, useState } from "preact/hooks";
import { openTrack } from "../../../scanner/camera/devices.js";
import { Button } from "../../../ui/button.jsx";
import { Dialog } from "../../../ui/dialog.jsx";
import { contextOf, create } from "../../../ui/dom.js";

import { useSignalEffect } from "../../../ui/hooks.js";
import { formatCount } from "../format-count.js";
import { encodeJpeg } from "../page-images.js";
import { showError, state, update } from "../state/store.js";
import { pickFile } from "./choose-files.js";
import { addFiles } from "./queue.js";

/** The constraints that ask for most pixels. A camera gives the nearest that it has. */
const HIGHEST_RESOLUTION = { width: 4096, height: 4096, resizeMode: "none" };

/**
 * Add a photo to the queue, under the next free name of the form "photo-1.jpg".
 * @param {Blob} file
 */
function addPhoto(file) {
  const { documents, waiting } = state.project;
  const names = [...documents.map(({ name }) => name), ...waiting.map(({ path }) => path)];
  const numbers = names.map((name) => Number(/^photo-(\d+)\.jpg$/.exec(name)?.[1] ?? 0));
  return addFiles([{ file, path: `photo-${Math.max(0, ...numbers) + 1}.jpg` }]);
}

/** Open the camera. It rejects with a Problem if there is none. */
export async function openCamera() {
  // A phone's own camera app focuses better and has more pixels than any video.
  if ("capture" in HTMLInputElement.prototype) {
    return pickFile({ accept: "image/*", capture: "environment" }, addPhoto);
  }
  const camera = await openTrack();
  // A second tap may have opened it first.
  return state.camera ? camera.stop() : update({ camera });
}

/** @param {{track: MediaStreamTrack}} props */
export function CameraDialog({ track }) {
  const video = useRef(/** @type {HTMLVideoElement?} */ (null));
  const [photoCount, setPhotoCount] = useState(/** @type {number?} null until it plays */ (null));
  function close() {
    track.stop();
    update({ camera: null });
  }
  useSignalEffect(async () => {
    track.onended = close;
    await track.applyConstraints(HIGHEST_RESOLUTION).catch(() => {});
    if (video.current) video.current.srcObject = new MediaStream([track]);
  }, [track]);
  async function takePhoto() {
    const view = /** @type {HTMLVideoElement} */ (video.current);
    const canvas = create("canvas", { width: view.videoWidth, height: view.videoHeight });
    contextOf(canvas).drawImage(view, 0, 0);
    await addPhoto(await encodeJpeg(canvas));
    setPhotoCount((count) => Number(count) + 1);
  }
  return (
    <Dialog id="photographer" label="Photograph pages" onClose={close}>
      <video
        ref={video}
        aria-label="Camera view"
        muted
        playsInline
        autoplay
        onPlaying={() => setPhotoCount((count) => count ?? 0)}
      />
      <p role="status">
        {photoCount
          ? `${formatCount(photoCount, "photo")} taken. Turn the page for the next.`
          : "Lay the page flat in even light, and fill the picture with it."}
      </p>
      <div class="row">
        <Button
          class="primary"
          disabled={photoCount === null}
          onClick={() => takePhoto().catch(showError)}
        >
          Take photo
        </Button>
        <Button onClick={close}>Done</Button>
      </div>
    </Dialog>
  );
}
