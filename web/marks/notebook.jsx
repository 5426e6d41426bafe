/** All of the reader's marks and history, on notes.html and on a scanner's card. */

import { useState } from "preact/hooks";
import { safeAddress } from "../content/actions.js";
import { fetchManifest } from "../site.js";
import { pageName } from "../strings/pages.js";
import { timeText } from "../strings/formatting.js";
import { rich, sentences, t } from "../strings/translate.js";
import { Button, FileButton, Icon } from "../ui/button.jsx";
import { Failure } from "../ui/failure.jsx";
import { useLoaded } from "../ui/hooks.js";
import { NotSaved, reportSaving } from "./editor.jsx";
import { MarksError } from "./format.js";
import { clearHistory, readHistory, watchHistory } from "./history.js";
import { Link } from "./link.jsx";
import { MarkList, saveMarks } from "./mark-list.jsx";
import { byFile, grouped, marksText, nameOf } from "./names.js";
import { allMarks, importMarks, putMarks, removeMarks, watchMarks } from "./store.js";

/** @param {import("./history.js").Entry} entry */
function historyItem({ id, title, document, label, href, time }) {
  const address = href && safeAddress(href);
  return (
    <li key={id}>
      {address ? (
        <Link address={address} label={title} />
      ) : (
        <div>
          <Icon name="page" />
          <span dir="auto">{title || document}</span>
          <small>{pageName(label)}</small>
        </div>
      )}
      <time dateTime={new Date(time).toISOString()}>{timeText(time)}</time>
    </li>
  );
}

/** @param {HTMLElement?} button */
const focusInPlace = (button) => button?.focus({ preventScroll: true });

export function Notebook() {
  const marks = useLoaded(allMarks, watchMarks);
  const history = useLoaded(readHistory, watchHistory) ?? [];
  const manifest = useLoaded(fetchManifest);
  const [message, say] = useState(/** @type {ComponentChildren} */ (null));
  /** All that were deleted here since the last Undo. */
  const [deleted, setDeleted] = useState(/** @type {Mark[]} */ ([]));

  /** @param {Mark[]} group */
  async function remove(group) {
    const taken = await removeMarks(...group.map(({ id }) => id));
    setDeleted((earlier) => [...earlier, ...taken]);
  }
  async function restore() {
    await putMarks(...deleted);
    setDeleted((all) => all.slice(deleted.length));
  }
  /** @param {File} file */
  async function bring(file) {
    say(t("marks.importing"));
    try {
      const { added, known } = await importMarks(file);
      const rest = known > 0 && t("marks.known", { count: known });
      say(sentences(t("marks.imported", { marks: marksText(added) }), rest));
    } catch (error) {
      const cause = error instanceof MarksError ? error.message : <NotSaved />;
      say(
        <>
          {rich("marks.notImported", { file: <bdi>{file.name}</bdi> })} {cause}
        </>,
      );
    }
  }

  // A mark from the first release, or from another program, knows only its file's name.
  const documents = manifest?.packs.flatMap((pack) => pack.documents) ?? [];
  const titles = new Map(documents.map(({ name, title }) => [name, title]));
  for (const { document, title, href } of history.toReversed()) {
    if (title && !href) titles.set(document, title);
  }
  const undoable = byFile(deleted).flatMap(grouped);
  return (
    <div class="notebook">
      <header>
        <h2>{t("marks.heading")}</h2>
        <FileButton accept=".json,application/json" onFiles={([file]) => bring(file)}>
          {t("marks.import")}
        </FileButton>
        <Button disabled={!marks?.length} onClick={() => saveMarks(marks ?? [])}>
          {t("common.export")}
        </Button>
      </header>
      <p class="notice" aria-live="polite">
        {message ?? (marks === null && <Failure error={t("marks.noStorage")} />)}
        {undoable.length > 0 && (
          <>
            {" "}
            {t("marks.deleted", {
              name: undoable.length > 1 ? marksText(undoable.length) : nameOf(undoable[0]),
            })}
            <Button
              key={deleted.length}
              ref={focusInPlace}
              icon="undo"
              onClick={() => reportSaving(say, restore())}
            >
              {t("common.undo")}
            </Button>
          </>
        )}
      </p>
      {marks && (
        <MarkList
          {...{ marks, titles, say }}
          onDelete={(group) => reportSaving(say, remove(group))}
        />
      )}
      <header>
        <h2>{t("marks.history")}</h2>
        <Button
          icon="delete"
          disabled={!history.length}
          onClick={() => reportSaving(say, clearHistory())}
        >
          {t("marks.clearHistory")}
        </Button>
      </header>
      {!history.length && <p class="empty">{t("marks.emptyHistory")}</p>}
      <ol class="history">{history.map(historyItem)}</ol>
    </div>
  );
}
