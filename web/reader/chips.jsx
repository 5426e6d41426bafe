/**
 * The row of chips: real links and buttons for the hotspots and marks that are drawn on the page.
 * It also announces each page to screen readers.
 */

import { actionLabel, hotspotIcon } from "../content/actions.js";
import { Link } from "../marks/link.jsx";
import { groupStrokes, markName } from "../marks/names.js";
import { pageName, pageNames } from "../strings/pages.js";
import { direction, joinSentences, t } from "../strings/translate.js";
import { Button } from "../ui/button.jsx";
import { openOriginalPage } from "./open-page.js";

/** As much of a mark's text as its button shows. */
const MARK_NAME_PREFIX = /^[^]{0,80}/u;

/**
 * Return a page's hotspots without duplicates. A PDF may repeat a link for each of its lines.
 * @param {Page} page
 */
function distinctHotspots({ content: { hotspots } }) {
  const keyed = new Map(hotspots.map((each) => [JSON.stringify([each.title, each.actions]), each]));
  return [...keyed.values()];
}

/** @param {{reader: Reader, page: Page}} props */
function PageChips({ reader, page }) {
  const hotspots = distinctHotspots(page).map((hotspot) => {
    const { title, actions } = hotspot;
    const open = () => reader.openTarget(page, { hotspot });
    return (
      <li>
        {actions.length === 1 && "href" in actions[0] ? (
          <Link
            action={actions[0]}
            label={title}
            visit={{ ...page.content, title }}
            isAllowed={() => reader.dispatchAction(page, hotspot, actions[0])}
          />
        ) : (
          <Button
            icon={hotspotIcon(hotspot)}
            title={actions.map(actionLabel).join(", ")}
            onClick={open}
          >
            {title}
          </Button>
        )}
      </li>
    );
  });
  const marks = groupStrokes(page.marks).map((group) => {
    const [{ id, kind, text, quote }] = group;
    const words = (text || quote)?.match(MARK_NAME_PREFIX)?.[0];
    return (
      <li key={id}>
        <Button class="own" icon={kind} onClick={() => reader.openTarget(page, { marks: group })}>
          {words ? t("common.labelled", { name: markName(group), value: words }) : markName(group)}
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

/**
 * The "Open this page" chip. If two pages are in view, each chip also has its page's label.
 * @param {{content: PageContent, isAlone: boolean}} props
 */
function OpenOriginalChip({ content: { pageUrls, page, label }, isAlone }) {
  return (
    <li>
      <Button class="open" icon="file" onClick={() => openOriginalPage(pageUrls[page] ?? "")}>
        {t("originals.open")}
        {!isAlone && <bdi> · {label}</bdi>}
      </Button>
    </li>
  );
}

/**
 * Let a mouse's vertical wheel scroll the row.
 * @param {WheelEvent & {currentTarget: HTMLElement}} event
 */
function scrollSideways({ currentTarget, deltaY }) {
  currentTarget.scrollLeft += direction() === "rtl" ? -deltaY : deltaY;
}

/** @param {{reader: Reader}} props */
export function Chips({ reader }) {
  const pages = reader.pages.current;
  const names = pageNames(pages);
  const counts = pages.map((page) =>
    t("reader.hotspotCount", {
      page: pageName(page.content.label),
      count: distinctHotspots(page).length,
    }),
  );
  // Both pages of a spread list the same unplaced marks.
  const byId = new Map(pages.flatMap((page) => page.unplaced.map((mark) => [mark.id, mark])));
  const unplaced = groupStrokes([...byId.values()]).length;
  const isOriginalOpen = reader.scanner.scene.result?.isOriginal;
  const originals = isOriginalOpen
    ? []
    : pages.filter(({ content }) => content.pageUrls[content.page]);
  const hasItems = pages.some((page) => page.content.hotspots[0] ?? page.marks[0]);
  const hasAny = hasItems || unplaced > 0 || originals.length > 0;
  return (
    <>
      <p class="unseen" aria-live="polite">
        {joinSentences(...counts)}
      </p>
      {hasAny && (
        <nav class="chips" aria-label={t("reader.chips", { pages: names })}>
          {/* The key resets the scroll position when the pages change. */}
          <ul key={names} onWheel={scrollSideways}>
            {originals.map(({ content }) => (
              <OpenOriginalChip content={content} isAlone={pages.length === 1} />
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
