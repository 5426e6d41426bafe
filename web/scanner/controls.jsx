/** The controls over the top of the picture: zoom, torch, and the settings. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { locale, t } from "../strings/translate.js";
import { IconButton } from "../ui/button.jsx";
import { useCloseOnBack } from "../ui/dialog.jsx";
import { Failure } from "../ui/failure.jsx";

/** @typedef {{camera: import("./camera/settings.js").CameraSettings}} Props */

/** @param {Props} props */
function Zoom({ camera }) {
  const range = camera.zoomRange;
  if (!range) return null;
  const { zoom = range.min } = camera.lens;
  // Phones give zoom as a factor, and webcams in per cent or in steps from zero.
  const times = range.min >= 100 ? zoom / 100 : zoom;
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  const timesText = times.toLocaleString(locale(), digits);
  return (
    <label class="zoom">
      <span aria-hidden="true">{range.min > 0 ? `${timesText}×` : t("common.zoom")}</span>
      <input
        type="range"
        aria-label={t("scanner.cameraZoom")}
        {...range}
        value={zoom}
        onInput={(event) => camera.setLens({ zoom: event.currentTarget.valueAsNumber })}
      />
    </label>
  );
}

/** @param {Props & {isDebug: boolean, onDebug(on: boolean): void}} props */
export function Controls({ camera, isDebug, onDebug }) {
  const [isOpen, setOpen] = useState(false);
  const root = useRef(/** @type {HTMLDivElement?} */ (null));
  const toggle = useRef(/** @type {HTMLButtonElement?} */ (null));
  useCloseOnBack(() => {
    setOpen(false);
    toggle.current?.focus();
  }, isOpen);
  useLayoutEffect(() => {
    /** @param {Event} event */
    const closeIfOutside = (event) => {
      if (root.current && !event.composedPath().includes(root.current)) setOpen(false);
    };
    if (isOpen) addEventListener("pointerdown", closeIfOutside, true);
    return () => removeEventListener("pointerdown", closeIfOutside, true);
  }, [isOpen]);
  const { torch = false } = camera.lens;
  return (
    <div ref={root} class="controls" part="controls">
      <Zoom camera={camera} />
      {camera.hasTorch && (
        <IconButton
          class="torch icon"
          label={t("scanner.torch")}
          icon="torch"
          aria-pressed={torch}
          onClick={() => camera.setLens({ torch: !torch })}
        />
      )}
      <IconButton
        ref={toggle}
        class="more icon"
        label={t("scanner.settings")}
        icon="settings"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      />
      <div class="settings card" role="group" aria-label={t("scanner.settings")} hidden={!isOpen}>
        {camera.hasOtherCamera && (
          <label>
            {t("scanner.camera")}
            <select
              value={camera.deviceId}
              onChange={(event) => camera.pick(event.currentTarget.selectedIndex)}
            >
              {camera.devices.map(({ deviceId, label }, index) => (
                <option value={deviceId}>
                  {label || t("scanner.cameraNumber", { number: index + 1 })}
                </option>
              ))}
            </select>
          </label>
        )}
        {camera.wasRefused && (
          <small role="status">
            <Failure error={t("scanner.cameraRefused")} />
          </small>
        )}
        <div class="added-settings" />
        <label>
          <input
            type="checkbox"
            checked={isDebug}
            onChange={(event) => onDebug(event.currentTarget.checked)}
          />
          {t("scanner.debugView")}
        </label>
      </div>
    </div>
  );
}
