/** The controls of narration, of hands-free mode and of a model. */

import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../strings/translate.js";
import { Button, IconButton } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import { useSignalEffect } from "../../ui/hooks.js";
import { SPEEDS } from "./narrator.js";

/**
 * @import {Media} from "../../content/actions.js"
 * @import {Figure} from "../../models/gltf-model.js"
 * @typedef {{playing: import("./playback.js").Playing}} Props
 */

/** @param {{narrator: import("./narrator.js").Narrator}} props why it waits, if that is unclear */
function HoldNotice({ narrator: { hold, error } }) {
  if (hold === "failed") return <Failure error={error} />;
  if (hold === "voiceless") return <Failure error={t("reader.noVoice")} />;
  if (hold === "online") return <>{t("playing.onlineVoice")}</>;
  return hold === "refused" ? <>{t("playing.tapToHear")}</> : null;
}

/** @param {Props} props */
function Bar({ playing }) {
  const { narrator } = playing;
  useSignalEffect((signal) => {
    const onChange = () => document.hidden && narrator.interrupt();
    document.addEventListener("visibilitychange", onChange, { signal });
  }, []);
  return (
    <section class="narration" aria-label={t("playing.narration")}>
      <IconButton
        class={narrator.hold ? "icon held-up" : "icon"}
        label={t(narrator.hold ? "playing.play" : "common.pause")}
        icon={narrator.hold ? "video" : "pause"}
        onClick={() => (narrator.hold ? narrator.play() : narrator.pause())}
      />
      <span dir="auto">{narrator.parts[0]?.title ?? t("playing.handsFree")}</span>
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
        onClick={() => playing.setHandsFree(false)}
      />
      <p aria-live="polite">
        <HoldNotice narrator={narrator} />
      </p>
    </section>
  );
}

/** @param {Props} props shown while there is anything to hear, and all through hands-free mode */
export function NarrationBar({ playing }) {
  return playing.isHandsFree || playing.narrator.parts.length ? <Bar playing={playing} /> : null;
}

/** @param {Props} props */
export function HandsFreeSetting({ playing }) {
  return (
    <label>
      <input
        type="checkbox"
        checked={playing.isHandsFree}
        onChange={(event) => playing.setHandsFree(event.currentTarget.checked)}
      />
      {t("playing.handsFree")}
    </label>
  );
}

/** @param {{reader: Reader, page: Page, hotspot: Hotspot, action: Media}} props it stands it up */
export function ModelControls({ reader, page, hotspot, action }) {
  const { models } = reader.playing;
  const [state, setState] = useState(/** @type {{figure?: Figure?, error?: unknown}?} */ (null));
  useLayoutEffect(() => {
    reader.playing.failure = null;
    models.stand(page, hotspot, action).then(
      (figure) => setState({ figure }),
      (error) => setState({ error }),
    );
  }, []);
  const figure = state?.figure;
  if (!figure) {
    return (
      <small aria-live="polite">
        {state?.error ? <Failure error={state.error} /> : !state && t("common.loading")}
      </small>
    );
  }
  const toggle = () => {
    figure.isPlaying = !figure.isPlaying;
    setState({ figure });
    reader.scanner.redraw();
  };
  const hide = () => {
    models.remove((model) => model.figure === figure);
    reader.close();
  };
  return (
    <div class="row">
      {figure.isAnimated && (
        <Button icon="pause" aria-pressed={!figure.isPlaying} onClick={toggle}>
          {t("common.pause")}
        </Button>
      )}
      <Button onClick={hide}>{t("playing.hide")}</Button>
    </div>
  );
}
