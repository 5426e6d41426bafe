/** The controls for narration, for hands-free mode and for a model. */

import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../strings/translate.js";
import { Button, IconButton } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import { useSignalEffect } from "../../ui/hooks.js";
import { SPEEDS } from "./narrator.js";

/**
 * @import {MediaAction} from "../../content/action-kinds.js"
 * @import {GltfModel} from "../../models/gltf-model.js"
 * @typedef {{playback: import("./playback.js").Playback}} Props
 */

/**
 * Says why the narrator is waiting, unless that is obvious.
 * @param {{narrator: import("./narrator.js").Narrator}} props
 */
function WaitNotice({ narrator: { waitReason, error } }) {
  if (waitReason === "failed") return <Failure error={error} />;
  if (waitReason === "voiceless") return <Failure error={t("reader.noVoice")} />;
  if (waitReason === "online") return <>{t("playing.onlineVoice")}</>;
  return waitReason === "refused" ? <>{t("playing.tapToHear")}</> : null;
}

/** @param {Props} props */
function Bar({ playback }) {
  const { narrator } = playback;
  useSignalEffect((signal) => {
    const onChange = () => document.hidden && narrator.interrupt();
    document.addEventListener("visibilitychange", onChange, { signal });
  }, []);
  return (
    <section class="narration" aria-label={t("playing.narration")}>
      <IconButton
        class={narrator.waitReason ? "icon waiting" : "icon"}
        label={t(narrator.waitReason ? "playing.play" : "common.pause")}
        icon={narrator.waitReason ? "video" : "pause"}
        onClick={() => (narrator.waitReason ? narrator.play() : narrator.pause())}
      />
      <span dir="auto">{narrator.tracks[0]?.title ?? t("playing.handsFree")}</span>
      <select
        aria-label={t("playing.speed")}
        value={narrator.speed}
        onChange={(event) => narrator.setSpeed(Number(event.currentTarget.value))}
      >
        {SPEEDS.map((speed) => (
          <option value={speed}>{t("playing.times", { speed })}</option>
        ))}
      </select>
      <IconButton
        label={t("playing.stop")}
        icon="close"
        onClick={() => playback.setHandsFree(false)}
      />
      <p aria-live="polite">
        <WaitNotice narrator={narrator} />
      </p>
    </section>
  );
}

/**
 * Shown while there is anything to play, and throughout hands-free mode.
 * @param {Props} props
 */
export function NarrationBar({ playback }) {
  return playback.isHandsFree || playback.narrator.tracks.length ? (
    <Bar playback={playback} />
  ) : null;
}

/** @param {Props} props */
export function HandsFreeSetting({ playback }) {
  return (
    <label>
      <input
        type="checkbox"
        checked={playback.isHandsFree}
        onChange={(event) => playback.setHandsFree(event.currentTarget.checked)}
      />
      {t("playing.handsFree")}
    </label>
  );
}

/**
 * Shows a model on its page, with buttons to pause and hide it.
 * @param {{reader: Reader, page: Page, hotspot: Hotspot, action: MediaAction}} props
 */
export function ModelControls({ reader, page, hotspot, action }) {
  const { models } = reader.playback;
  const [state, setState] = useState(/** @type {{model?: GltfModel?, error?: unknown}?} */ (null));
  useLayoutEffect(() => {
    reader.playback.modelFailure = null;
    models.show(page, hotspot, action).then(
      (model) => setState({ model }),
      (error) => setState({ error }),
    );
  }, []);
  const model = state?.model;
  if (!model) {
    return (
      <small aria-live="polite">
        {state?.error ? <Failure error={state.error} /> : !state && t("common.loading")}
      </small>
    );
  }
  const toggle = () => {
    model.isPlaying = !model.isPlaying;
    setState({ model });
    reader.scanner.redraw();
  };
  const hide = () => {
    models.remove((entry) => entry.model === model);
    reader.closeCard();
  };
  return (
    <div class="row">
      {model.isAnimated && (
        <Button icon="pause" aria-pressed={!model.isPlaying} onClick={toggle}>
          {t("common.pause")}
        </Button>
      )}
      <Button onClick={hide}>{t("playing.hide")}</Button>
    </div>
  );
}
