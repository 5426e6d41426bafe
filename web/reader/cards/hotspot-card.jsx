/** What a tap on a hotspot opens: its one action, or a menu of several. */

import { useCallback, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { describe } from "../../content/actions.js";
import { CHOSEN } from "../../content/paint.js";
import { loadSibling } from "../../content/page-content.js";
import { Link } from "../../marks/link.jsx";
import { t } from "../../strings/translate.js";
import { Button, takeFocus } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { Failure } from "../../ui/failure.jsx";
import { useLoaded } from "../../ui/hooks.js";
import { Card } from "./card.jsx";
import { followReference } from "../open-page.js";
import { ModelControls } from "../playback/controls.jsx";
import { takeOverSound } from "../playback/sound.js";

/**
 * @import {Action, Media, Reference} from "../../content/actions.js"
 * @typedef {{page: Page, hotspot: Hotspot}} Place
 */

/** Of the page that a reference leads to: enough to know it by. */
const PREVIEW_WORDS = 40;

/** @param {Place & {action: Reference}} props */
function PageReference({ page, hotspot, action }) {
  // If that page is not at hand, its number is what matters.
  const preview = useLoaded(() => loadSibling(page.sheet, action.page))?.text.textOf([
    0,
    PREVIEW_WORDS,
  ]);
  const words = describe(action);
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

/** @param {Place & {action: Media, startAt?: number}} props `startAt`, in seconds, is Enlarge's */
function Player({ page, hotspot, action, startAt }) {
  const ref = useRef(/** @type {any} */ (null));
  const [status, setStatus] = useState(/** @type {ComponentChildren} */ (t("common.loading")));
  useLayoutEffect(() => {
    const element = ref.current;
    let url = "";
    if (startAt !== undefined) takeFocus(Object.assign(element, { currentTime: startAt }));
    page.media.file(action).then(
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
  const onPlay = () => takeOverSound(pause);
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

/** @param {Place & {action: Media, film: import("../playback/page-video.js").Film}} props a video on the paper */
function FilmControls({ film, ...media }) {
  const [isLarge, setLarge] = useState(false);
  const [, refresh] = useReducer((/** @type {number} */ renders) => renders + 1, 0);
  useLayoutEffect(() => {
    if (isLarge) {
      const { wanted } = film;
      film.play(false);
      return () => film.play(wanted);
    }
    film.addEventListener("change", refresh);
    film.sound(true);
    return () => {
      film.removeEventListener("change", refresh);
      film.sound(false);
    };
  }, [isLarge]);
  if (isLarge) return <Player {...media} startAt={film.element.currentTime} />;
  return (
    <div class="row">
      <Button icon="pause" aria-pressed={!film.wanted} onClick={() => film.play(!film.wanted)}>
        {t("common.pause")}
      </Button>
      <Button icon="muted" aria-pressed={!film.sounding} onClick={() => film.sound(!film.sounding)}>
        {t("reader.mute")}
      </Button>
      <Button onClick={() => setLarge(true)}>{t("reader.enlarge")}</Button>
    </div>
  );
}

/** @param {Place & {reader: Reader, action: Action, isAllowed?: () => boolean}} props */
function ActionBody({ reader, action, isAllowed, ...place }) {
  const { page, hotspot } = place;
  /** A video that the paper shows is played there. */
  const [film] = useState(
    () => page.media.plates.find((plate) => plate.action === action && plate.transform)?.film,
  );
  const visit = { ...page.sheet, title: hotspot.title };
  if ("href" in action) return <Link address={action} {...{ visit, isAllowed }} />;
  if (action.kind === "model") return <ModelControls {...place} {...{ reader, action }} />;
  if (action.kind === "page") return <PageReference {...place} action={action} />;
  if (action.kind === "note")
    return (
      <p class="prose" dir="auto">
        {action.text}
      </p>
    );
  return film ? (
    <FilmControls {...place} action={action} film={film} />
  ) : (
    <Player {...place} action={action} />
  );
}

/** @param {Place & {reader: Reader}} props */
export function HotspotCard({ reader, ...place }) {
  const { title, rects, actions } = place.hotspot;
  const [chosen, choose] = useState(/** @type {Action?} */ (null));
  useCloseOnBack(() => choose(null), Boolean(chosen));
  const action = actions.length === 1 ? actions[0] : chosen;
  /** @param {Action} action one of a menu's */
  const allows = (action) => reader.allows(place.page, place.hotspot, action);
  /** @param {Action} each */
  const pick = (each) => allows(each) && (followReference(place.page, each) || choose(each));
  /** @type {Tool} */
  const tool = { paint: (brush, page) => page === place.page && brush.boxes(rects, CHOSEN) };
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
                  {describe(each)}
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
