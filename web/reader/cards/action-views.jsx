/** What a hotspot's card shows for an action. A row of content/action-kinds.js names its view. */

import { useLayoutEffect, useReducer, useState } from "preact/hooks";
import { ACTION_KINDS } from "../../content/action-kinds.js";
import { actionLabel } from "../../content/actions.js";
import { loadOtherPage } from "../../content/page-content.js";
import { Link } from "../../marks/link.jsx";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { useLoaded } from "../../ui/hooks.js";
import { ModelControls } from "../playback/controls.jsx";
import { MediaPlayer } from "../playback/media-player.jsx";

/**
 * @import {Action, ActionKind, KindsWith} from "../../content/action-kinds.js"
 * @import {MediaAction, PageAction, TextAction, UrlAction} from "../../content/action-kinds.js"
 * @import {PageVideo} from "../playback/page-video.js"
 */

/**
 * @template [Shown=Action]
 * @typedef {{reader: Reader, page: Page, hotspot: Hotspot, action: Shown}} ViewProps
 */

/**
 * Every view that a kind of action names must be here, and must accept that kind's actions.
 * @type {{
 *   [View in (typeof ACTION_KINDS)[ActionKind]["view"]]:
 *     (props: ViewProps<Action & {kind: KindsWith<{view: View}>}>) => ComponentChildren
 * }}
 */
const ACTION_VIEWS = {
  link: LinkView,
  pagePreview: PagePreview,
  text: TextView,
  player: MediaPlayer,
  video: VideoView,
  model: ModelControls,
};

/** How many words of another page are previewed: enough to recognise it by. */
const PREVIEW_WORDS = 40;

/** @param {ViewProps} props */
export function ActionView(props) {
  const View = /** @type {typeof ActionView} */ (
    ACTION_VIEWS[ACTION_KINDS[props.action.kind].view]
  );
  return /** @type {ComponentChildren} */ (<View {...props} />);
}

/** @param {ViewProps<UrlAction>} props */
function LinkView({ page, hotspot, action }) {
  return (
    <>
      <Link action={action} visit={{ ...page.content, title: hotspot.title }} />
      {action.kind === "link" && (
        <small class="address" dir="ltr">
          {action.href}
        </small>
      )}
    </>
  );
}

/** @param {ViewProps<TextAction>} props */
function TextView({ action }) {
  return (
    <p class="prose" dir="auto">
      {action.text}
    </p>
  );
}

/**
 * Names the page that an action refers to, with its first words if the pack has that page.
 * @param {ViewProps<PageAction>} props
 */
function PagePreview({ page, hotspot, action }) {
  const otherPage = useLoaded(() => loadOtherPage(page.content, action.page));
  const preview = otherPage?.text.textOf([0, PREVIEW_WORDS]);
  const label = actionLabel(action);
  return (
    <>
      {hotspot.title.toLowerCase() !== label.toLowerCase() && <p class="lead">{label}</p>}
      {preview && (
        <p class="quote" dir="auto">
          {preview}
        </p>
      )}
    </>
  );
}

/**
 * Plays a video on the page if it was visible there when the card opened, or else on the card.
 * @param {ViewProps<MediaAction>} props
 */
function VideoView(props) {
  const [video] = useState(() => props.page.media.visibleVideo(props.action));
  return video ? <PageVideoControls {...props} video={video} /> : <MediaPlayer {...props} />;
}

/**
 * Unmutes a video that is playing on the page, and offers to pause, mute or enlarge it.
 * @param {ViewProps<MediaAction> & {video: PageVideo}} props
 */
function PageVideoControls({ video, ...props }) {
  const [isEnlarged, setEnlarged] = useState(false);
  const [, rerender] = useReducer((/** @type {number} */ renders) => renders + 1, 0);
  useLayoutEffect(() => {
    if (isEnlarged) {
      const { shouldPlay } = video;
      video.setPlaying(false);
      return () => video.setPlaying(shouldPlay);
    }
    video.addEventListener("change", rerender);
    video.setAudible(true);
    return () => {
      video.removeEventListener("change", rerender);
      video.setAudible(false);
    };
  }, [isEnlarged]);
  if (isEnlarged) return <MediaPlayer {...props} startAt={video.element.currentTime} />;
  const togglePause = () => video.setPlaying(!video.shouldPlay);
  const toggleMute = () => video.setAudible(!video.isAudible);
  return (
    <div class="row">
      <Button icon="pause" aria-pressed={!video.shouldPlay} onClick={togglePause}>
        {t("common.pause")}
      </Button>
      <Button icon="muted" aria-pressed={!video.isAudible} onClick={toggleMute}>
        {t("reader.mute")}
      </Button>
      <Button onClick={() => setEnlarged(true)}>{t("reader.enlarge")}</Button>
    </div>
  );
}
