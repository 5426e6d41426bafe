/** Modal dialogs, and a hook for anything else that Back and Escape close. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { closeOnBack, closeTop } from "./back.js";

/**
 * @param {() => void} close called if Back or Escape is pressed while this is the topmost thing
 * @param {boolean} [isOpen]
 */
export function useCloseOnBack(close, isOpen = true) {
  const latest = useRef(close);
  latest.current = close;
  useLayoutEffect(() => (isOpen ? closeOnBack(() => latest.current()) : undefined), [isOpen]);
}

/**
 * A modal dialog, which is open for as long as it is rendered. `onClose` must stop rendering it.
 * @param {{onClose(): void, id?: string, class?: string, label: string,
 *   children: ComponentChildren}} props
 */
export function Dialog({ onClose, label, ...rest }) {
  const ref = useRef(/** @type {HTMLDialogElement?} */ (null));
  useCloseOnBack(onClose);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing gives the focus back, which removing does not.
    return () => dialog?.close();
  }, []);
  /**
   * Android's Back goes to an open dialog, and not to the history.
   * @param {Event} event a file input's "cancel" bubbles up here too
   */
  function onCancel(event) {
    if (event.target !== ref.current) return;
    event.preventDefault();
    closeTop();
  }
  // The event also comes, a little later, when it closes because it is no longer rendered.
  const onClosed = () => ref.current && onClose();
  return <dialog {...rest} ref={ref} aria-label={label} onCancel={onCancel} onClose={onClosed} />;
}
