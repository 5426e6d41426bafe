/** All of the reader's marks and history, on notes.html and on a scanner's card. */

import { useState } from "preact/hooks";
import { safeAddress } from "../content/actions.js";
import { fetchManifest } from "../site.js";
import { counted, pageName } from "../strings/pages.js";
import { WHEN } from "../strings/saving.js";
import { Button, FileButton, Icon } from "../ui/button.jsx";
import { Failure } from "../ui/failure.jsx";
import { useLoaded } from "../ui/hooks.js";
import { NotSaved, reportSaving } from "./editor.jsx";
import { MarksError } from "./format.js";
import { clearHistory, readHistory, watchHistory } from "./history.js";
import { Link } from "./links.jsx";
import { MarkList, saveMarks } from "./mark-list.jsx";
import { byFile, grouped, nameOf } from "./names.js";
import { allMarks, importMarks, putMarks, removeMarks, watchMarks } from "./store.js";

const NO_STORAGE = "This browser lets the site store nothing. Allow site data, and reload.";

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
      <time dateTime={new Date(time).toISOString()}>{WHEN.format(time)}</time>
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
    say("Importing…");
    try {
      const { added, known } = await importMarks(file);
      const rest = known ? ` ${known} ${known === 1 ? "was" : "were"} here already.` : "";
      say(`Imported ${counted(added, "mark")}.${rest}`);
    } catch (error) {
      const cause = error instanceof MarksError ? error.message : <NotSaved />;
      say(
        <>
          <bdi>{file.name}</bdi> was not imported. {cause}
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
        <h2>Marks</h2>
        <FileButton accept=".json,application/json" onFiles={([file]) => bring(file)}>
          Import
        </FileButton>
        <Button disabled={!marks?.length} onClick={() => saveMarks(marks ?? [])}>
          Export
        </Button>
      </header>
      <p class="notice" aria-live="polite">
        {message ?? (marks === null && <Failure error={NO_STORAGE} />)}
        {undoable.length > 0 && (
          <>
            {" "}
            {undoable.length > 1 ? counted(undoable.length, "mark") : nameOf(undoable[0])} deleted.
            <Button
              key={deleted.length}
              ref={focusInPlace}
              icon="undo"
              onClick={() => reportSaving(say, restore())}
            >
              Undo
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
        <h2>History</h2>
        <Button
          icon="delete"
          disabled={!history.length}
          onClick={() => reportSaving(say, clearHistory())}
        >
          Clear history
        </Button>
      </header>
      {!history.length && <p class="empty">Pages and links that you visit appear here.</p>}
      <ol class="history">{history.map(historyItem)}</ol>
    </div>
  );
}
