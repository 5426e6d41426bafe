/** An error in words, with links to where it can be fixed or diagnosed. */

import { Problem } from "../problem.js";
import { siteUrl } from "../site.js";
import { t } from "../strings/translate.js";

/** The problems whose remedy is in the library, to which a publisher's home screen has no link. */
const FIXED_IN_LIBRARY = ["tools-not-saved", "evicted", "full"];

export const LibraryLink = () => <a href={siteUrl("library.html")}>{t("site.openLibrary")}</a>;

/** A link to the self-test. It opens in a new tab, so that nothing unsaved is lost. */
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
  const needsLibraryLink =
    FIXED_IN_LIBRARY.includes(code) && !/library[^/]*$/.test(location.pathname);
  return (
    <>
      {typeof error === "string" ? error : t("problem.sentence", { title, remedy })}{" "}
      {needsLibraryLink && [<LibraryLink />, " "]}
      <SelfTestLink />
    </>
  );
}

/**
 * An error's technical cause. It is in English, for whoever has to fix it.
 * @param {{text: string}} props
 */
export function Detail({ text }) {
  return (
    <small lang="en" dir="ltr">
      {text}
    </small>
  );
}
