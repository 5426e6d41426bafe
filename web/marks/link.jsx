/** Links out of the site. Each shows where it leads, and only the reader's own tap follows it. */

import { actionLabel, destinationText } from "../content/actions.js";
import { Icon } from "../ui/button.jsx";
import { addToHistory } from "./history.js";

/**
 * @param {object} props
 * @param {import("../content/actions.js").UrlAction} props.address a checked one
 * @param {string} [props.label] shown before the host. Without one, the link says what it does.
 * @param {import("./history.js").Visit} [props.visit] for the history
 * @param {() => boolean} [props.isAllowed] asked when it is tapped
 */
export function Link({ address, label, visit, isAllowed = () => true }) {
  const { kind, href } = address;
  const host = label && destinationText(address);
  // An untitled link is named after its host, which is then shown once, and cut as a host is.
  const isHostAlone = Boolean(host) && host?.toLowerCase() === label?.toLowerCase();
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
      <Icon name={kind} />
      {!isHostAlone && <span dir="auto">{label || actionLabel(address)}</span>}
      {host && (
        <small class={isHostAlone ? "host alone" : "host"} aria-hidden={!isHostAlone}>
          <bdi dir="ltr">{host}</bdi>
        </small>
      )}
    </a>
  );
}
