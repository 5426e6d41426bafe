/** The editor: one page, and beside it either the list of its hotspots or the form for one. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { pageName } from "../../../strings/pages.js";
import { closeOnBack } from "../../../ui/back.js";
import { Button, IconButton } from "../../../ui/button.jsx";
import { Dialog } from "../../../ui/dialog.jsx";
import { Message, UndoButtons } from "../controls.jsx";
import { actionText, PROBLEM_LABELS } from "../messages.js";
import { currentFindings, findDocument } from "../state/project.js";
import { state } from "../state/store.js";
import {
  beginHotspot,
  closeEditor,
  loadHotspots,
  pageHotspots,
  pageKey,
  selectHotspot,
  showEditorError,
  tryPage,
  turnPage,
} from "./commands.js";
import { focusForm, HotspotForm } from "./hotspot-form.jsx";
import { defaultHotspotRect, PageView } from "./page-view.jsx";

/** @import {Document, Hotspot, PageRef, UnplacedHotspot} from "../state/project.js" */

/** @param {{label: string, hotspots: UnplacedHotspot[], onChoose(index: number): void}} props */
const HotspotList = ({ label, hotspots, onChoose }) => (
  <ul aria-label={label}>
    {hotspots.map(({ title, actions }, hotspotIndex) => (
      <li>
        <button type="button" onClick={() => onChoose(hotspotIndex)}>
          <span dir="auto">{title}</span>
          <small dir="auto">{actions.map(actionText).join(" · ")}</small>
        </button>
      </li>
    ))}
  </ul>
);

/**
 * The side panel while no form is open: the page's findings and its hotspots.
 * @param {{document: Document, index: number, hotspots: Hotspot[], defaultRect(): Rect}} props
 */
function PagePanel({ document, index, hotspots, defaultRect }) {
  const { name, pages, unplaced = [] } = document;
  const findings = (currentFindings(state.project) ?? []).filter(
    (each) => each.document === name && each.page === pages[index].number,
  );
  /** @param {number} [unplacedIndex] */
  const begin = (unplacedIndex) => beginHotspot(defaultRect(), unplacedIndex);
  return (
    <div class="listing">
      <div class="row">
        <Button name="add" class="primary" onClick={() => begin()}>
          Add hotspot
        </Button>
        <Button disabled={Boolean(state.publishing)} onClick={tryPage}>
          {state.publishing ? "Starting…" : "Try this page"}
        </Button>
      </div>
      {findings.map(({ problem, reason, like, remedy }) => (
        <p class="notice fault">
          <strong>{PROBLEM_LABELS[problem]}.</strong> {reason}
          {like.length > 0 && ` See ${like.join("; ")}.`} {remedy}
        </p>
      ))}
      <small>Drag over the page to draw a hotspot.</small>
      <HotspotList label="Hotspots" hotspots={hotspots} onChoose={selectHotspot} />
      {unplaced.length > 0 && [
        <small>Set aside. Choose one to place it on this page.</small>,
        <HotspotList label="Set aside" hotspots={unplaced} onChoose={begin} />,
      ]}
      <small id="keys">
        Arrow keys move a hotspot, and with Alt resize it; Shift takes larger steps. Enter edits it,
        and Delete removes it.
      </small>
    </div>
  );
}

/**
 * Make Back and Escape close the form before the editor, and then focus the form's hotspot.
 * @param {number | undefined} selectedIndex the index of the form's hotspot
 * @param {import("preact").RefObject<HTMLElement | null>} stage
 */
function useCloseFormOnBack(selectedIndex, stage) {
  const [presses, setPresses] = useState(0);
  function leave() {
    // Listen again at once, since a form that has an error stays open.
    setPresses(presses + 1);
    selectHotspot(-1);
  }
  const isOpen = selectedIndex !== undefined;
  useLayoutEffect(() => (isOpen ? closeOnBack(leave) : undefined), [isOpen, presses]);
  const lastSelected = useRef(selectedIndex);
  useLayoutEffect(() => {
    const dialog = stage.current?.closest("dialog");
    const box = dialog?.querySelectorAll(".spot")[lastSelected.current ?? -1];
    const target = /** @type {HTMLElement?} */ (box ?? dialog?.querySelector("[name=add]"));
    if (!isOpen && !dialog?.querySelector(":focus")) target?.focus();
    lastSelected.current = selectedIndex;
  });
}

/** @param {{page: PageRef}} props */
export function Editor({ page }) {
  const [{ form, editorError, project }, { index }] = [state, page];
  const document = /** @type {Document} */ (findDocument(project, page.document));
  const { label, size } = document.pages[index];
  const saved = pageHotspots(page) ?? [];
  const stage = useRef(/** @type {HTMLDivElement?} */ (null));
  useEffect(
    () => void loadHotspots(page).catch(showEditorError),
    [pageKey(page), pageHotspots(page)],
  );
  useCloseFormOnBack(form?.place, stage);
  const close = () => closeEditor();
  const [isFirst, isLast] = [index === 0, index === document.pages.length - 1];
  return (
    <Dialog id="editor" label={`${pageName(label)} ${document.name}`} onClose={close}>
      <header>
        <IconButton label="Back to all pages" icon="back" onClick={close} />
        <h2>
          <span>{pageName(label)}</span> <small dir="auto">{document.name}</small>
        </h2>
        <IconButton
          label="Previous page"
          icon="previous"
          disabled={isFirst}
          onClick={() => turnPage(-1)}
        />
        <IconButton label="Next page" icon="next" disabled={isLast} onClick={() => turnPage(1)} />
        <UndoButtons />
      </header>
      <PageView
        key={`${document.id} ${index}`}
        {...{ stage, document, index }}
        hotspots={form && !saved[form.place] ? [...saved, form.hotspot] : saved}
        selectedIndex={form?.place}
        onChoose={(hotspotIndex) =>
          hotspotIndex === form?.place ? focusForm() : selectHotspot(hotspotIndex)
        }
      />
      <aside>
        <div class="mistake" role="alert">
          {editorError && <Message text={editorError.message} error={editorError} />}
        </div>
        {form ? (
          <HotspotForm {...{ form, document }} isNew={!saved[form.place]} />
        ) : (
          <PagePanel
            {...{ document, index }}
            hotspots={saved}
            defaultRect={() => defaultHotspotRect(stage, size)}
          />
        )}
      </aside>
    </Dialog>
  );
}
