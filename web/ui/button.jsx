/** Icons and buttons. */

import { useRef } from "preact/hooks";
import { ICONS } from "./icons.js";

/**
 * @typedef {import("preact").ComponentProps<"button">} NativeProps
 * @typedef {Omit<NativeProps, "onClick" | "type" | "role">
 *   & {icon?: IconName, onClick?: () => unknown}} ButtonProps
 *   If `onClick` returns a promise, presses are ignored until that settles.
 * @typedef {{accept?: string, multiple?: boolean, onFiles(files: File[]): unknown}} FileProps
 */

/** Icons that point along the line, and are mirrored in right-to-left languages. */
const MIRRORED_ICONS = ["back", "next", "previous", "redo", "undo"];

/** @param {{name: IconName}} props */
export function Icon({ name }) {
  return (
    <svg
      class={MIRRORED_ICONS.includes(name) ? "directed" : undefined}
      viewBox="0 0 24 24"
      aria-hidden="true"
    >
      <path d={ICONS[name]} />
    </svg>
  );
}

/** @param {ButtonProps} props */
export function Button({ icon, onClick, children, ...rest }) {
  const isBusy = useRef(false);
  async function press() {
    if (isBusy.current) return;
    isBusy.current = true;
    try {
      await onClick?.();
    } finally {
      isBusy.current = false;
    }
  }
  return (
    <button type="button" onClick={press} {...rest}>
      {icon && <Icon name={icon} />}
      {children && <span dir="auto">{children}</span>}
    </button>
  );
}

/** @param {ButtonProps & {label: string}} props `label` is read out, and shown as a tip */
export function IconButton({ label, ...rest }) {
  return <Button class="icon" title={label} aria-label={label} {...rest} />;
}

/**
 * A hidden file input, which a button opens by clicking its `ref`.
 * @param {FileProps & {ref: import("preact").Ref<HTMLInputElement>}} props
 */
export function FileInput({ onFiles, ...rest }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  function onChange({ currentTarget: input }) {
    const files = [...(input.files ?? [])];
    // Emptied, so that choosing the same file again is a change too.
    input.value = "";
    if (files.length) onFiles(files);
  }
  return <input type="file" hidden onChange={onChange} {...rest} />;
}

/** @param {ButtonProps & FileProps} props */
export function FileButton({ accept, multiple, onFiles, ...button }) {
  const ref = useRef(/** @type {HTMLInputElement?} */ (null));
  return (
    <>
      <Button {...button} onClick={() => ref.current?.click()} />
      <FileInput {...{ ref, accept, multiple, onFiles }} />
    </>
  );
}

/**
 * Focus an element. As a `ref`, it does so when the element appears.
 * @param {HTMLElement?} element
 */
export function takeFocus(element) {
  element?.focus();
}
