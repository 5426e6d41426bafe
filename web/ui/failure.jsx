/** A failure in words, with the way to learn more about it. */

import { Problem } from "../problem.js";
import { siteUrl } from "../site.js";
import { t } from "../strings/translate.js";

/** The problems whose remedy is in the library, to which a publisher's home screen has no link. */
const MENDED_IN_LIBRARY = ["tools-not-saved", "evicted", "full"];

export const LibraryLink = () => <a href={siteUrl("library.html")}>{t("site.openLibrary")}</a>;

/** In a new tab, so that nothing which is not stored yet is lost. */
export function SelfTestLink() {
  return (
    <a class="selftest" href={siteUrl("selftest.html")} target="_blank">
      {t("problem.selfTest")}
    </a>
  );
}

/** @param {{error: unknown}} props a sentence, a Problem, or anything that was thrown */
export function Failure({ error }) {
  const { title, remedy, code } = Problem.from(error, "request");
  const isElsewhere = MENDED_IN_LIBRARY.includes(code) && !/library[^/]*$/.test(location.pathname);
  return (
    <>
      {typeof error === "string" ? error : t("problem.sentence", { title, remedy })}{" "}
      {isElsewhere && [<LibraryLink />, " "]}
      <SelfTestLink />
    </>
  );
}

/** @param {{text: string}} props a technical cause, which is in English for whoever has to mend it */
export function Detail({ text }) {
  return (
    <small lang="en" dir="ltr">
      {text}
    </small>
  );
}
