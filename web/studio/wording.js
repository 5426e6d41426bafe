/** Verdicts and progress as short phrases. */

/** @type {Record<import("./project.js").Verdict["problem"], string>} */
export const PROBLEMS = {
  blank: "Blank",
  few_words: "Too few words",
  regular: "Too regular",
  identical: "Has a twin",
  look_alike: "Has a look-alike",
};
/** Pages after which the pace is steady enough to tell the time that is left. */
const SETTLED_PAGES = 8;

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {import("./intake.js").Activity} activity
 * @param {number} files that wait after this one
 */
export function progressText({ done, pages, startedAt }, files) {
  const parts = [
    !pages ? "Opening…" : done < pages ? `Page ${done + 1} of ${pages}` : "Finishing…",
  ];
  if (done >= SETTLED_PAGES && done < pages) {
    const seconds = (((performance.now() - startedAt) / done) * (pages - done)) / 1000;
    const [minutes, fives] = [Math.round(seconds / 60), 5 * Math.ceil(seconds / 5)];
    parts.push(`about ${minutes > 1 ? `${minutes} min` : `${fives} s`} left`);
  }
  if (files > 0) parts.push(counted(files, "more file"));
  return parts.join(" · ");
}
