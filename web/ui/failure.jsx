/** A failure in words, with the way to learn more about it. */

import { Problem } from "../problem.js";
import { siteUrl } from "../site.js";

/** In a new tab, so that nothing which is not stored yet is lost. */
export function SelfTestLink() {
  return (
    <a class="selftest" href={siteUrl("selftest.html")} target="_blank">
      Test this device
    </a>
  );
}

/** @param {{error: unknown}} props a sentence, a Problem, or anything that was thrown */
export function Failure({ error }) {
  const { title, remedy } = Problem.from(error, "request");
  return (
    <>
      {typeof error === "string" ? error : `${title}. ${remedy}`} <SelfTestLink />
    </>
  );
}
