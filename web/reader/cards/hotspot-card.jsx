/** What a tap on a hotspot opens: its one action, or a menu of several. */

import { useCallback, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { actionLabel } from "../../content/actions.js";
import { SELECTED_STYLE } from "../../content/paint.js";
import { loadOtherPage } from "../../content/page-content.js";
import { Link } from "../../marks/link.jsx";
import { t } from "../../strings/translate.js";
import { Button, takeFocus } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { Failure } from "../../ui/failure.jsx";
import { useLoaded } from "../../ui/hooks.js";
import { Card } from "./card.jsx";
import { followPageAction } from "../open-page.js";
import { ModelControls } from "../playback/controls.jsx";
import { claimAudioFocus } from "../playback/sound.js";

/**
 * @import {Action, MediaAction, PageAction} from "../../content/actions.js"
 * @typedef {{page: Page, hotspot: Hotspot}} HotspotProps
 */

/** Of the page that a reference leads to: enough to know it by. */
const PREVIEW_WORDS = 40;

/** @param {HotspotProps & {action: PageAction}} props */
function PagePreview({ page, hotspot, action }) {
  // If that page is not at hand, its number is what matters.
  const preview = useLoaded(() => loadOtherPage(page.content, action.page))?.text.textOf([
    0,
    PREVIEW_WORDS,
  ]);
  const words = actionLabel(action);
  return (
    <>
      {hotspot.title.toLowerCase() !== words.toLowerCase() && <p class="lead">{words}</p>}
      {preview && (
        <p class="quote" dir="auto">
          {preview}
        </p>
      )}
    </>
  );
}

/** @param {HotspotProps & {action: MediaAction, startAt?: number}} props `startAt`, in seconds, is Enlarge's */
function MediaPlayer({ page, hotspot, action, startAt }) {
  const ref = useRef(/** @type {any} */ (null));
  const [status, setStatus] = useState(/** @type {ComponentChildren} */ (t("common.loading")));
  useLayoutEffect(() => {
    const element = ref.current;
    let url = "";
    if (startAt !== undefined) takeFocus(Object.assign(element, { currentTime: startAt }));
    page.media.fetchFile(action).then(
      (file) => {
        if (!element.isConnected) return;
        setStatus(null);
        element.src = url = URL.createObjectURL(file);
        // If the tap was too long ago for the browser, the player's own button starts it.
        element.play?.().catch(() => {});
      },
      (error) => setStatus(<Failure error={error} />),
    );
    return () => {
      element.removeAttribute("src");
      element.load?.();
      URL.revokeObjectURL(url);
    };
  }, []);
  const pause = useCallback(() => ref.current?.pause(), []);
  const onPlay = () => claimAudioFocus(pause);
  const onError = () => setStatus(<Failure error={t("reader.cannotShow")} />);
  return (
    <>
      {action.kind === "image" && <img ref={ref} alt={hotspot.title} onError={onError} />}
      {action.kind === "audio" && <audio controls {...{ ref, onPlay, onError }} />}
      {action.kind === "video" && <video controls playsInline {...{ ref, onPlay, onError }} />}
      <small aria-live="polite">{status}</small>
    </>
  );
}

/** @param {HotspotProps & {action: MediaAction, film: import("../playback/page-video.js").PageVideo}} props a video on the paper */
function PageVideoControls({ film: video, ...media }) {
  const [isLarge, setLarge] = useState(false);
  const [, refresh] = useReducer((/** @type {number} */ renders) => renders + 1, 0);
  useLayoutEffect(() => {
    if (isLarge) {
      const { shouldPlay: wanted } = video;
      video.setPlaying(false);
      return () => video.setPlaying(wanted);
    }
    video.addEventListener("change", refresh);
    video.setAudible(true);
    return () => {
      video.removeEventListener("change", refresh);
      video.setAudible(false);
    };
  }, [isLarge]);
  if (isLarge) return <MediaPlayer {...media} startAt={video.element.currentTime} />;
  return (
    <div class="row">
      <Button
        icon="pause"
        aria-pressed={!video.shouldPlay}
        onClick={() => video.setPlaying(!video.shouldPlay)}
      >
        {t("common.pause")}
      </Button>
      <Button
        icon="muted"
        aria-pressed={!video.isAudible}
        onClick={() => video.setAudible(!video.isAudible)}
      >
        {t("reader.mute")}
      </Button>
      <Button onClick={() => setLarge(true)}>{t("reader.enlarge")}</Button>
    </div>
  );
}

/** @param {HotspotProps & {reader: Reader, action: Action, isAllowed?: () => boolean}} props */
function ActionBody({ reader, action, isAllowed, ...place }) {
  const { page, hotspot } = place;
  /** A video that the paper shows is played there. */
  const [video] = useState(
    () => page.media.overlays.find((plate) => plate.action === action && plate.transform)?.video,
  );
  const visit = { ...page.content, title: hotspot.title };
  if ("href" in action) return <Link address={action} {...{ visit, isAllowed }} />;
  if (action.kind === "model") return <ModelControls {...place} {...{ reader, action }} />;
  if (action.kind === "page") return <PagePreview {...place} action={action} />;
  if (action.kind === "note")
    return (
      <p class="prose" dir="auto">
        {action.text}
      </p>
    );
  return video ? (
    <PageVideoControls {...place} action={action} film={video} />
  ) : (
    <MediaPlayer {...place} action={action} />
  );
}

/** @param {HotspotProps & {reader: Reader}} props */
export function HotspotCard({ reader, ...place }) {
  const { title, rects, actions } = place.hotspot;
  const [chosen, choose] = useState(/** @type {Action?} */ (null));
  useCloseOnBack(() => choose(null), Boolean(chosen));
  const action = actions.length === 1 ? actions[0] : chosen;
  /** @param {Action} action one of a menu's */
  const allows = (action) => reader.dispatchAction(place.page, place.hotspot, action);
  /** @param {Action} each */
  const pick = (each) => allows(each) && (followPageAction(place.page, each) || choose(each));
  /** @type {CardTool} */
  const tool = {
    paint: (painter, page) => page === place.page && painter.drawRects(rects, SELECTED_STYLE),
  };
  return (
    // With another key the card opens anew, and takes the focus from the button that has gone.
    <Card key={chosen?.kind} reader={reader} title={title} tool={tool}>
      {action ? (
        <ActionBody {...place} {...{ reader, action }} />
      ) : (
        <ul class="menu">
          {actions.map((each) => (
            <li>
              {"href" in each ? (
                <ActionBody
                  {...place}
                  reader={reader}
                  action={each}
                  isAllowed={() => allows(each)}
                />
              ) : (
                <Button icon={each.kind} onClick={() => pick(each)}>
                  {actionLabel(each)}
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
      {action?.kind === "link" && (
        <small class="address" dir="ltr">
          {action.href}
        </small>
      )}
      {chosen && (
        <Button icon="menu" onClick={() => choose(null)}>
          {t("common.back")}
        </Button>
      )}
    </Card>
  );
}
