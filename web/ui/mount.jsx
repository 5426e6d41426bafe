/** Renders state that plain objects own, such as the frame loop's, with Preact. */

import { render } from "preact";
import { useReducer } from "preact/hooks";

/**
 * Render a view now, and again on request. Requests in one task cost one render, at its end.
 * @param {Element | ShadowRoot} parent
 * @param {() => ComponentChildren} view
 * @returns {() => void} requests a render
 */
export function mount(parent, view) {
  /** @type {(action: null) => void} */
  let refresh;
  function Root() {
    [, refresh] = useReducer((/** @type {number} */ renders) => renders + 1, 0);
    return <>{view()}</>;
  }
  render(<Root />, parent);
  return () => refresh(null);
}

/**
 * Change some plain values, so that a caller in the frame loop can render only when it must.
 * @template {object} State
 * @param {State} state
 * @param {Partial<State>} change
 * @returns {boolean} whether any value is different now
 */
export function assignChanges(state, change) {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(change));
  const differs = keys.some((key) => JSON.stringify(state[key]) !== JSON.stringify(change[key]));
  Object.assign(state, change);
  return differs;
}
