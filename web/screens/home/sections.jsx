/** The parts of index.html that depend on the site's manifest, or on its engine. */

import { useLayoutEffect, useState } from "preact/hooks";
import { DeskControls } from "../../desk/controls.jsx";
import { engine } from "../../engine/engine.js";
import { searchNotice, siteUrl } from "../../site.js";
import { counted, loadingText, pageName } from "../../strings/pages.js";
import { Icon, IconButton } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";

/** A library's documents beyond this many are counted, not listed. */
const LISTED_DOCUMENTS = 20;

/** Loads the engine while the visitor reads, so that scanning starts at once. */
export function Readiness() {
  const [progress, setProgress] = useState({ loaded: 0, total: 0 });
  const [outcome, setOutcome] = useState(/** @type {ComponentChildren} */ (null));
  useLayoutEffect(() => {
    engine.ready(setProgress).then(
      () => setOutcome("Ready"),
      (error) => setOutcome(<Failure error={error} />),
    );
  }, []);
  const share = progress.total && progress.loaded / progress.total;
  return (
    <>
      {!outcome && <progress aria-label="Loading the engine" value={share} />}
      <span>{outcome ?? loadingText(progress)}</span>
    </>
  );
}

/** @param {{sample: Sample, go(fragment: string): void}} props */
export function SampleTiles({ sample, go }) {
  return (
    <section id="sample">
      <h2>Try the sample booklet</h2>
      <div class="tiles">
        <button class="tile" type="button" onClick={() => go("#desk")}>
          <Icon name="move" />
          <strong>Try without a camera</strong> <small>Drag, turn and tilt a page on a desk.</small>
        </button>
        <button class="tile" type="button" onClick={() => go("#pages")}>
          <Icon name="screen" />
          <strong>Show the pages</strong> <small>Then point a phone at them.</small>
        </button>
        <a class="tile" href={siteUrl(sample.pdf)}>
          <Icon name="print" />
          <strong>Print the booklet</strong> <small>A PDF for any printer.</small>
        </a>
      </div>
    </section>
  );
}

/** @param {{manifest: Manifest}} props */
export function Documents({ manifest: { packs, search } }) {
  const listed = packs.flatMap((pack) => pack.documents).slice(0, LISTED_DOCUMENTS);
  const count = packs.reduce((sum, pack) => sum + pack.documentCount, 0);
  return (
    <section id="documents">
      <h2>What this site recognises</h2>
      <ul>
        {listed.map(({ title, name, pages }) => (
          <li>
            <span dir="auto">{title || name}</span> <small>{counted(pages, "page")}</small>
          </li>
        ))}
        {count > listed.length && <li>and {(count - listed.length).toLocaleString("en")} more</li>}
        {search && <li>{count ? "and the" : "The"} pages on its search server</li>}
      </ul>
    </section>
  );
}

/** @param {{manifest: Manifest?}} props */
export function Footer({ manifest }) {
  return (
    <footer>
      <span>Pictures never leave your device. {manifest && searchNotice(manifest)}</span>
      {manifest && <a href={siteUrl(manifest.licences)}>Licences</a>}
    </footer>
  );
}

/** @param {import("preact").ComponentProps<typeof DeskControls>} props */
export function DeskPanel(props) {
  return (
    <section id="controls" aria-label="Move the page">
      <h1>Move the page</h1>
      <p>The engine sees only this picture, as it would a camera’s.</p>
      <DeskControls {...props} />
      <dl>
        <dt>Move</dt>
        <dd>drag, or arrow keys</dd>
        <dt>Turn</dt>
        <dd>
          <kbd>Shift</kbd> drag, or <kbd>Q</kbd> <kbd>E</kbd>
        </dd>
        <dt>Tilt</dt>
        <dd>
          <kbd>Shift</kbd> drag, or <kbd>W</kbd> <kbd>S</kbd>
        </dd>
        <dt>Zoom</dt>
        <dd>
          scroll, or <kbd>+</kbd> <kbd>−</kbd>
        </dd>
      </dl>
    </section>
  );
}

/** @param {{sample: Sample, leave(): void}} props */
export function Gallery({ sample: { title, pdf, pages }, leave }) {
  return (
    <>
      <header>
        <IconButton class="leave" label="Close" icon="close" onClick={leave} />
        <div>
          <h1 dir="auto">{title}</h1>
          <p>Open this site on a phone and point it here.</p>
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
