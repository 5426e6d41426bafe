/** Shows an image, or plays a sound or a video, on a card. */

import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../strings/translate.js";
import { takeFocus } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import { claimAudioFocus } from "./sound.js";

/**
 * @param {object} props
 * @param {Page} props.page
 * @param {Hotspot} props.hotspot
 * @param {import("../../content/action-kinds.js").MediaAction} props.action
 * @param {number} [props.startAt] in seconds, to continue a video that was playing on the page
 */
export function MediaPlayer({ page, hotspot, action, startAt }) {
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
        // The browser refuses if the tap was too long ago. The player's own button then starts it.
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
