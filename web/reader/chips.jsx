/** All that is drawn on the paper, as a row of real links and buttons; and what is announced. */

import { describe } from "../content/actions.js";
import { iconOf } from "../content/paint.js";
import { Link } from "../marks/link.jsx";
import { grouped, nameOf } from "../marks/names.js";
import { pageName, pageNames } from "../strings/pages.js";
import { direction, sentences, t } from "../strings/translate.js";
import { Button } from "../ui/button.jsx";
import { openPage } from "./open-page.js";

/** Of a mark's words, in its button's name. */
const NAME = /^[^]{0,80}/u;

/**
 * A PDF may give a link over several lines as one for each.
 * @param {Page} page
 * @returns its hotspots without repeats
 */
function distinctHotspots({ sheet: { hotspots } }) {
  const keyed = new Map(hotspots.map((each) => [JSON.stringify([each.title, each.actions]), each]));
  return [...keyed.values()];
}

/** @param {{reader: Reader, page: Page}} props */
function PageChips({ reader, page }) {
  const hotspots = distinctHotspots(page).map((hotspot) => {
    const { title, actions } = hotspot;
    const open = () => reader.openThing(page, { hotspot });
    return (
      <li>
        {actions.length === 1 && "href" in actions[0] ? (
          <Link
            address={actions[0]}
            label={title}
            visit={{ ...page.sheet, title }}
            isAllowed={() => reader.allows(page, hotspot, actions[0])}
          />
        ) : (
          <Button icon={iconOf(hotspot)} title={actions.map(describe).join(", ")} onClick={open}>
            {title}
          </Button>
        )}
      </li>
    );
  });
  const marks = grouped(page.marks).map((group) => {
    const [{ id, kind, text, quote }] = group;
    const words = (text || quote)?.match(NAME)?.[0];
    return (
      <li key={id}>
        <Button class="own" icon={kind} onClick={() => reader.openThing(page, { marks: group })}>
          {words ? t("common.labelled", { name: nameOf(group), value: words }) : nameOf(group)}
        </Button>
      </li>
    );
  });
  return (
    <>
      {hotspots}
      {marks}
    </>
  );
}

/** @param {{sheet: Sheet, isAlone: boolean}} props of two pages, each says which it is */
function OpenChip({ sheet: { addresses, page, label }, isAlone }) {
  return (
    <li>
      <Button class="open" icon="file" onClick={() => openPage(addresses[page] ?? "")}>
        {t("originals.open")}
        {!isAlone && <bdi> · {label}</bdi>}
      </Button>
    </li>
  );
}

/** @param {WheelEvent & {currentTarget: HTMLElement}} event A mouse has only the one wheel. */
function scrollSideways({ currentTarget, deltaY }) {
  currentTarget.scrollLeft += direction() === "rtl" ? -deltaY : deltaY;
}

/** @param {{reader: Reader}} props */
export function Chips({ reader }) {
  const pages = reader.pages.current;
  const names = pageNames(pages);
  const counts = pages.map((page) =>
    t("reader.hotspotCount", {
      page: pageName(page.sheet.label),
      count: distinctHotspots(page).length,
    }),
  );
  // Both pages of a spread list the same ones.
  const byId = new Map(pages.flatMap((page) => page.unplaced.map((mark) => [mark.id, mark])));
  const unplaced = grouped([...byId.values()]).length;
  const isOpenAlready = reader.scanner.scene.result?.placed;
  const originals = isOpenAlready ? [] : pages.filter(({ sheet }) => sheet.addresses[sheet.page]);
  const hasOwn = pages.some((page) => page.sheet.hotspots[0] ?? page.marks[0]);
  const hasAny = hasOwn || unplaced > 0 || originals.length > 0;
  return (
    <>
      <p class="unseen" aria-live="polite">
        {sentences(...counts)}
      </p>
      {hasAny && (
        <nav class="chips" aria-label={t("reader.chips", { pages: names })}>
          {/* The row of another page starts at its beginning. */}
          <ul key={names} onWheel={scrollSideways}>
            {originals.map(({ sheet }) => (
              <OpenChip sheet={sheet} isAlone={pages.length === 1} />
            ))}
            {pages.map((page) => (
              <PageChips reader={reader} page={page} />
            ))}
            {unplaced > 0 && (
              <li>
                <Button class="own" icon="marks" onClick={() => reader.openNotes()}>
                  {t("reader.setAside", { count: unplaced })}
                </Button>
              </li>
            )}
          </ul>
        </nav>
      )}
    </>
  );
}
