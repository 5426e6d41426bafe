/** The reader's marks and history, as notes.html and a scanner's card show them. */

import { useState } from "preact/hooks";
import { safeUrlAction } from "../content/actions.js";
import { fetchManifest } from "../site.js";
import { timeText } from "../strings/formatting.js";
import { pageName } from "../strings/pages.js";
import { joinSentences, rich, t } from "../strings/translate.js";
import { Button, FileButton, Icon } from "../ui/button.jsx";
import { Failure } from "../ui/failure.jsx";
import { useLoaded } from "../ui/hooks.js";
import { NotSaved, reportSaveResult } from "./editor.jsx";
import { MarksError } from "./format.js";
import { clearHistory, readHistory, watchHistory } from "./history.js";
import { Link } from "./link.jsx";
import { downloadMarks, MarkList } from "./mark-list.jsx";
import { groupByFile, groupStrokes, markCountText, markName } from "./names.js";
import { allMarks, importMarks, putMarks, removeMarks, watchMarks } from "./store.js";

/** @param {import("./history.js").HistoryEntry} entry */
function historyItem({ id, title, document, label, href, time }) {
  const link = href && safeUrlAction(href);
  return (
    <li key={id}>
      {link ? (
        <Link action={link} label={title} />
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
const focusWithoutScrolling = (button) => button?.focus({ preventScroll: true });

export function Notebook() {
  const marks = useLoaded(allMarks, watchMarks);
  const history = useLoaded(readHistory, watchHistory) ?? [];
  const manifest = useLoaded(fetchManifest);
  const [message, showMessage] = useState(/** @type {ComponentChildren} */ (null));
  /** The marks deleted here since the last Undo. */
  const [deleted, setDeleted] = useState(/** @type {Mark[]} */ ([]));

  /** @param {Mark[]} group */
  async function remove(group) {
    const removed = await removeMarks(...group.map(({ id }) => id));
    setDeleted((earlier) => [...earlier, ...removed]);
  }
  async function restore() {
    await putMarks(...deleted);
    setDeleted((all) => all.slice(deleted.length));
  }
  /** @param {File} file */
  async function importFile(file) {
    showMessage(t("marks.importing"));
    try {
      const { added, known } = await importMarks(file);
      const rest = known > 0 && t("marks.known", { count: known });
      showMessage(joinSentences(t("marks.imported", { marks: markCountText(added) }), rest));
    } catch (error) {
      const cause = error instanceof MarksError ? error.message : <NotSaved />;
      showMessage(
        <>
          {rich("marks.notImported", { file: <bdi>{file.name}</bdi> })} {cause}
        </>,
      );
    }
  }

  // A mark from the first release, or from another program, has its file's name but no title.
  const documents = manifest?.packs.flatMap((pack) => pack.documents) ?? [];
  const titles = new Map(documents.map(({ name, title }) => [name, title]));
  for (const { document, title, href } of history.toReversed()) {
    if (title && !href) titles.set(document, title);
  }
  const undoable = groupByFile(deleted).flatMap(groupStrokes);
  return (
    <div class="notebook">
      <header>
        <h2>{t("marks.heading")}</h2>
        <FileButton accept=".json,application/json" onFiles={([file]) => importFile(file)}>
          {t("marks.import")}
        </FileButton>
        <Button disabled={!marks?.length} onClick={() => downloadMarks(marks ?? [])}>
          {t("common.export")}
        </Button>
      </header>
      <p class="notice" aria-live="polite">
        {message ?? (marks === null && <Failure error={t("marks.noStorage")} />)}
        {undoable.length > 0 && (
          <>
            {" "}
            {t("marks.deleted", {
              name: undoable.length > 1 ? markCountText(undoable.length) : markName(undoable[0]),
            })}
            <Button
              key={deleted.length}
              ref={focusWithoutScrolling}
              icon="undo"
              onClick={() => reportSaveResult(showMessage, restore())}
            >
              {t("common.undo")}
            </Button>
          </>
        )}
      </p>
      {marks && (
        <MarkList
          {...{ marks, titles, showMessage }}
          onDelete={(group) => reportSaveResult(showMessage, remove(group))}
        />
      )}
      <header>
        <h2>{t("marks.history")}</h2>
        <Button
          icon="delete"
          disabled={!history.length}
          onClick={() => reportSaveResult(showMessage, clearHistory())}
        >
          {t("marks.clearHistory")}
        </Button>
      </header>
      {!history.length && <p class="empty">{t("marks.emptyHistory")}</p>}
      <ol class="history">{history.map(historyItem)}</ol>
    </div>
  );
}
