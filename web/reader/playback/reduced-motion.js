/** Whether the reader's device asks that videos and animations do not start by themselves. */
export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
