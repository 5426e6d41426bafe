/** Photographing pages, to be indexed like any other picture. */

import { contextOf, create, select } from "../../ui/dom.js";
import { openTrack } from "../../scanner/devices.js";
import { encoded } from "./pictures.js";
import { buttonIn, pickFile } from "./templates.js";
import { counted } from "./wording.js";

/** A camera gives the nearest that it has. */
const SHARPEST = { width: 4096, height: 4096, resizeMode: "none" };

/**
 * @param {HTMLDialogElement} dialog
 * @param {(photo: Blob) => void} take
 * @returns {Promise<void>} rejects with a Problem if there is no camera to be had
 */
export async function photograph(dialog, take) {
  // A phone's own camera app focuses better and has more pixels than any video.
  if ("capture" in HTMLInputElement.prototype) {
    return pickFile({ accept: "image/*", capture: "environment" }, take);
  }
  const track = await openTrack();
  const video = select(dialog, "video", HTMLVideoElement);
  const [status, shutter] = [select(dialog, "p", HTMLElement), buttonIn(dialog, "take")];
  let taken = 0;
  status.textContent = "Lay the page flat in even light, and fill the picture with it.";
  shutter.disabled = true;
  shutter.onclick = async () => {
    const canvas = create("canvas", { width: video.videoWidth, height: video.videoHeight });
    contextOf(canvas).drawImage(video, 0, 0);
    take(await encoded(canvas));
    status.textContent = `${counted(++taken, "photo")} taken. Turn the page for the next.`;
  };
  buttonIn(dialog, "done").onclick = track.onended = () => dialog.close();
  dialog.onclose = () => {
    track.stop();
    video.srcObject = null;
  };
  dialog.showModal();
  await track.applyConstraints(SHARPEST).catch(() => {});
  video.onplaying = () => (shutter.disabled = false);
  video.srcObject = new MediaStream([track]);
}
