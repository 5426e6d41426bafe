/** The list of all marks, by document and page, with buttons to edit, delete and export them. */

import { useMemo, useState } from "preact/hooks";
import { pageName } from "../strings/pages.js";
import { t } from "../strings/translate.js";
import { Button, IconButton, takeFocus } from "../ui/button.jsx";
import { saveFile } from "../ui/save-file.js";
import { EditionNotice, MarkEditor } from "./editor.jsx";
import { ExportDialog } from "./export.jsx";
import { marksFile } from "./format.js";
import { fileKey, groupByFile, groupStrokes, markName } from "./names.js";
import { Thumbnail } from "./shapes.jsx";

/**
 * @typedef {object} Actions
 * @property {(message: ComponentChildren) => void} showMessage
 * @property {(group: Mark[]) => unknown} onDelete
 */

/** Rows shown at first, and added by each "Show more". */
const ROWS_PER_BATCH = 200;

/** @param {Mark[]} marks */
export function downloadMarks(marks) {
  saveFile(marksFile(marks), `paragraph-marks-${new Date().toISOString().slice(0, 10)}.json`);
}

/** @param {{group: Mark[]} & Actions} props one mark, or a page's strokes */
function MarkRow({ group, showMessage, onDelete }) {
  const [isEditing, setEditing] = useState(false);
  const [{ kind, label, colour, quote, text }] = group;
  const name = t("marks.onPage", { name: markName(group), page: pageName(label) });
  const isNote = kind === "note";
  return (
    <li>
      <div class="content" style={{ borderColor: colour }}>
        <small>{name}</small>
        {quote && <blockquote dir="auto">{quote}</blockquote>}
        {kind === "ink" && <Thumbnail strokes={group} />}
        {text && !(isEditing && isNote) && (
          <p class="prose" dir="auto">
            {text}
          </p>
        )}
        <EditionNotice group={group} />
        {isEditing && (
          <MarkEditor group={group} showMessage={showMessage} focus>
            <Button ref={isNote ? undefined : takeFocus} onClick={() => setEditing(false)}>
              {t("common.done")}
            </Button>
          </MarkEditor>
        )}
      </div>
      {!isEditing && (
        <IconButton
          label={t("marks.editNamed", { name })}
          icon="edit"
          onClick={() => setEditing(true)}
        />
      )}
      <IconButton
        label={t("marks.deleteNamed", { name })}
        icon="delete"
        onClick={() => onDelete(group)}
      />
    </li>
  );
}

/**
 * @param {{marks: Mark[], titles: Map<string, string>} & Actions} props `titles` maps a document's
 *   name to its title, for marks that do not record one
 */
export function MarkList({ marks, titles, ...actions }) {
  const [rows, setRows] = useState(ROWS_PER_BATCH);
  const [exported, setExported] = useState(/** @type {Mark[]?} */ (null));
  const files = useMemo(() => groupByFile(marks), [marks]);
  const headings = new Set();
  let rowsLeft = rows;
  const sections = files.map((fileMarks) => {
    const [{ document }] = fileMarks;
    const title =
      fileMarks.findLast((mark) => mark.title)?.title || titles.get(document) || document;
    const isRepeat = headings.has(title);
    const groups = groupStrokes(fileMarks);
    const shown = groups.slice(0, Math.max(0, rowsLeft));
    headings.add(title);
    rowsLeft -= groups.length;
    if (!shown.length) return null;
    return (
      <section key={fileKey(fileMarks[0])}>
        <h3>
          <bdi>{title}</bdi> {isRepeat && <small>{t("marks.anotherEdition")}</small>}
        </h3>
        <ul>
          {shown.map((group) => (
            <MarkRow key={group[0].id} group={group} {...actions} />
          ))}
        </ul>
        <div class="row">
          <Button onClick={() => setExported(fileMarks)}>{t("marks.savePdfOrSvg")}</Button>
          <Button onClick={() => downloadMarks(fileMarks)}>{t("marks.saveJson")}</Button>
        </div>
      </section>
    );
  });
  return (
    <div class="marks">
      {!marks.length && <p class="empty">{t("marks.empty")}</p>}
      {sections}
      {rowsLeft < 0 && (
        <Button onClick={() => setRows(rows + ROWS_PER_BATCH)}>{t("marks.showMore")}</Button>
      )}
      {exported && <ExportDialog marks={exported} onClose={() => setExported(null)} />}
    </div>
  );
}
