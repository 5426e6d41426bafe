/** A link out of the site. It shows where it leads, and only the reader's own tap follows it. */

import { actionIcon, actionLabel, actionTarget } from "../content/actions.js";
import { Icon } from "../ui/button.jsx";
import { addToHistory } from "./history.js";

/**
 * @param {object} props
 * @param {import("../content/action-kinds.js").UrlAction} props.action one that is known to be safe
 * @param {string} [props.label] shown before the host. By default the link says what it does.
 * @param {import("./history.js").Visit} [props.visit] added to the history when it is followed
 * @param {() => boolean} [props.isAllowed] called on a tap; false cancels it
 */
export function Link({ action, label, visit, isAllowed = () => true }) {
  const { kind, href } = action;
  const host = label && actionTarget(action);
  // An untitled link is named after its host. That is shown only once, and truncated as a host is.
  const isLabelHost = Boolean(host) && host?.toLowerCase() === label?.toLowerCase();
  /** @param {MouseEvent} event */
  function onClick(event) {
    if (!isAllowed()) event.preventDefault();
    else if (visit) addToHistory({ ...visit, href });
  }
  return (
    <a
      class={label ? undefined : "go"}
      href={href}
      title={host}
      rel="noopener noreferrer"
      target={kind === "link" ? "_blank" : undefined}
      onClick={onClick}
      onAuxClick={onClick}
    >
      <Icon name={actionIcon(action)} />
      {!isLabelHost && <span dir="auto">{label || actionLabel(action)}</span>}
      {host && (
        <small class={isLabelHost ? "host alone" : "host"} aria-hidden={!isLabelHost}>
          <bdi dir="ltr">{host}</bdi>
        </small>
      )}
    </a>
  );
}
