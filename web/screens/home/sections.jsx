/** The parts of index.html that depend on the site's manifest, or on its engine. */

import { useLayoutEffect, useState } from "preact/hooks";
import { DeskControls } from "../../desk/controls.jsx";
import { engine } from "../../engine/client.js";
import { searchHost, siteUrl } from "../../site.js";
import { loadingText, pageName } from "../../strings/pages.js";
import { joinSentences, rich, t } from "../../strings/translate.js";
import { Icon, IconButton } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import { LanguagePicker } from "../../ui/language-picker.jsx";

/** A library's documents beyond this many are counted, not listed. */
const MAX_LISTED_DOCUMENTS = 20;

/**
 * Starts the engine while the visitor reads, so that scanning begins at once, and shows the
 * progress.
 */
export function EngineStatus() {
  const [progress, setProgress] = useState({ loaded: 0, total: 0 });
  const [outcome, setOutcome] = useState(/** @type {ComponentChildren} */ (null));
  useLayoutEffect(() => {
    engine.ready(setProgress).then(
      () => setOutcome(t("home.ready")),
      (error) => setOutcome(<Failure error={error} />),
    );
  }, []);
  const share = progress.total && progress.loaded / progress.total;
  return (
    <>
      {!outcome && <progress aria-label={t("common.loadingEngine")} value={share} />}
      <span>{outcome ?? loadingText(progress)}</span>
    </>
  );
}

/** @param {{sample: Sample, go(fragment: string): void}} props */
export function SampleTiles({ sample, go }) {
  return (
    <section id="sample">
      <h2>{t("home.sample")}</h2>
      <div class="tiles">
        <button class="tile" type="button" onClick={() => go("#desk")}>
          <Icon name="move" />
          <strong>{t("common.tryWithoutCamera")}</strong> <small>{t("home.deskDetail")}</small>
        </button>
        <button class="tile" type="button" onClick={() => go("#pages")}>
          <Icon name="screen" />
          <strong>{t("home.showPages")}</strong> <small>{t("home.showPagesDetail")}</small>
        </button>
        <a class="tile" href={siteUrl(sample.pdf)}>
          <Icon name="print" />
          <strong>{t("home.print")}</strong> <small>{t("home.printDetail")}</small>
        </a>
      </div>
    </section>
  );
}

/** @param {{manifest: Manifest}} props */
export function DocumentList({ manifest: { packs, search } }) {
  const listed = packs.flatMap((pack) => pack.documents).slice(0, MAX_LISTED_DOCUMENTS);
  const count = packs.reduce((sum, pack) => sum + pack.documentCount, 0);
  return (
    <section id="documents">
      <h2>{t("home.documents")}</h2>
      <ul>
        {listed.map(({ title, name, pages }) => (
          <li>
            <span dir="auto">{title || name}</span>{" "}
            <small>{t("common.pageCount", { count: pages })}</small>
          </li>
        ))}
        {count > listed.length && (
          <li>{t("home.moreDocuments", { count: count - listed.length })}</li>
        )}
        {search && <li>{t(count ? "home.andServerPages" : "home.serverPages")}</li>}
      </ul>
    </section>
  );
}

/** @param {{manifest: Manifest?}} props */
export function Footer({ manifest }) {
  const host = manifest && searchHost(manifest);
  return (
    <footer>
      <span>{joinSentences(t("home.privacy"), host && t("common.searchNotice", { host }))}</span>
      {manifest && <a href={siteUrl(manifest.licences)}>{t("home.licences")}</a>}
      <LanguagePicker />
    </footer>
  );
}

/** @param {import("preact").ComponentProps<typeof DeskControls>} props */
export function DeskPanel(props) {
  const shift = <kbd>{t("desk.shiftKey")}</kbd>;
  /** @param {string} pair */
  const keys = ([first, second]) => [<kbd>{first}</kbd>, " ", <kbd>{second}</kbd>];
  return (
    <section id="controls" aria-label={t("desk.title")}>
      <h1>{t("desk.title")}</h1>
      <p>{t("desk.about")}</p>
      <DeskControls {...props} />
      <dl>
        <dt>{t("desk.move")}</dt>
        <dd>{t("desk.byDragging")}</dd>
        <dt>{t("desk.turn")}</dt>
        <dd>{rich("desk.byShiftDragging", { shift, keys: keys("QE") })}</dd>
        <dt>{t("desk.tilt")}</dt>
        <dd>{rich("desk.byShiftDragging", { shift, keys: keys("WS") })}</dd>
        <dt>{t("common.zoom")}</dt>
        <dd>{rich("desk.byScrolling", { keys: keys("+−") })}</dd>
      </dl>
    </section>
  );
}

/** @param {{sample: Sample, leave(): void}} props */
export function Gallery({ sample: { title, pdf, pages }, leave }) {
  return (
    <>
      <header>
        <IconButton class="leave" label={t("common.close")} icon="close" onClick={leave} />
        <div>
          <h1 dir="auto">{title}</h1>
          <p>{t("home.pointHere")}</p>
        </div>
        <a href={siteUrl(pdf)}>PDF</a>
      </header>
      <ol>
        {pages.map(({ image, label, width, height }) => (
          // `loading` comes before `src`, or Firefox fetches at once.
          <li>
            <img loading="lazy" src={siteUrl(image)} alt={pageName(label)} {...{ width, height }} />
          </li>
        ))}
      </ol>
    </>
  );
}
