/** The card for finding text. It highlights the hits on whichever page comes into view. */

import { useLayoutEffect, useState } from "preact/hooks";
import { findText } from "../../content/page-content.js";
import { ORANGE } from "../../content/paint.js";
import { pageNames } from "../../strings/pages.js";
import { t } from "../../strings/translate.js";
import { Button, IconButton, takeFocus } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import { Card } from "./card.jsx";
import { SelectionCard } from "./selection-card.jsx";

/**
 * @typedef {{page: Page, range: WordRange, rects: Rect[]}} Hit
 * @typedef {{pages?: Page[], query?: string, hits: Hit[], error?: unknown}} SearchResult
 */

const HIT_STYLE = { fill: "rgb(255 150 0 / 42%)" };
const CURRENT_HIT_STYLE = { edge: ORANGE };

/**
 * @param {Page[]} pages
 * @param {string} query
 * @returns {Promise<SearchResult>}
 */
async function search(pages, query) {
  try {
    const ranges = await Promise.all(pages.map(({ content }) => findText(content, query)));
    const hits = pages.flatMap((page, i) =>
      ranges[i].map((range) => ({ page, range, rects: page.content.text.rectsOf(range) })),
    );
    return { pages, query, hits };
  } catch (error) {
    return { pages, query, hits: [], error };
  }
}

/** @param {{reader: Reader}} props */
export function FindCard({ reader }) {
  const pages = reader.pages.current;
  const [query, setQuery] = useState("");
  const [result, setResult] = useState(/** @type {SearchResult} */ ({ hits: [] }));
  const [current, setCurrent] = useState(0);
  useLayoutEffect(() => {
    let isCurrent = true;
    search(query.trim() ? pages : [], query).then((found) => {
      if (!isCurrent) return;
      setResult(found);
      setCurrent(0);
    });
    return () => void (isCurrent = false);
  }, [query, pages]);
  // The previous query's hits stay until the new ones arrive, but another page's do not.
  const hits = result.pages === pages ? result.hits : [];

  function status() {
    if (!query.trim()) return "";
    if (!pages.length) return t("reader.findNoPage");
    if (result.pages !== pages) return t("common.looking");
    if (result.error) return <Failure error={result.error} />;
    if (!pages.some(({ content }) => content.text.words.length)) return t("reader.noText");
    // The reader may have lowered the phone to type.
    const { isOutOfView } = reader.pages;
    const values = { part: current + 1, whole: hits.length, pages: pageNames(pages) };
    if (hits.length) return t(isOutOfView ? "reader.foundAway" : "common.partOfWhole", values);
    return t(isOutOfView ? "reader.notFoundAway" : "reader.notFound", values);
  }
  const step = () => setCurrent((current + 1) % Math.max(1, hits.length));
  /** @param {Hit} hit */
  const select = ({ page, range }) =>
    reader.openCard(<SelectionCard {...{ reader, page, range }} />);
  async function selectCurrent() {
    // The hits on screen may be the previous query's, which are other words.
    const hit = result.query === query ? hits[current] : (await search(pages, query)).hits[0];
    if (hit) select(hit);
  }

  /** @type {CardTool} */
  const tool = {
    isExclusive: true,
    paint(painter, page) {
      painter.drawRects(
        hits.flatMap((hit) => (hit.page === page ? hit.rects : [])),
        HIT_STYLE,
      );
      if (hits[current]?.page === page) painter.drawRects(hits[current].rects, CURRENT_HIT_STYLE);
    },
    arrowTargets: () =>
      hits.flatMap((hit) => {
        const page = hit.page.onScreen;
        return page ? { page, rect: hit.rects[0], icon: "find", open: () => select(hit) } : [];
      }),
  };
  return (
    <Card reader={reader} title={t("reader.findTitle")} tool={tool} status={status()}>
      <div class="row">
        <input
          ref={takeFocus}
          type="search"
          aria-label={t("reader.findLabel")}
          placeholder={t("reader.findPlaceholder")}
          dir="auto"
          enterkeyhint="next"
          autocapitalize="none"
          // Some browsers check spelling on a server.
          spellcheck={false}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && !event.isComposing && step()}
        />
        <IconButton label={t("reader.next")} icon="next" disabled={!hits.length} onClick={step} />
        <Button disabled={!hits.length} onClick={selectCurrent}>
          {t("reader.select")}
        </Button>
      </div>
    </Card>
  );
}
