/** The editor: one page, and beside it either the list of its hotspots or the form for one. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { pageName } from "../../../strings/pages.js";
import { closeOnBack } from "../../../ui/back.js";
import { Button, IconButton } from "../../../ui/button.jsx";
import { Dialog } from "../../../ui/dialog.jsx";
import { Message, UndoButtons } from "../controls.jsx";
import { findDocument, verdictsOf } from "../state/project.js";
import { state } from "../state/store.js";
import { actionText, PROBLEMS } from "../messages.js";
import { beginHotspot, chooseHotspot, closeEditor, hotspotsOn } from "./commands.js";
import { loadHotspots, pageKey, showMistake, tryPage, turnPage } from "./commands.js";
import { focusForm, HotspotForm } from "./hotspot-form.jsx";
import { freshRect, Sheet } from "./page-view.jsx";

/** @import {Document, Hotspot, PageRef, Unplaced} from "../state/project.js" */

/** @param {{label: string, hotspots: Unplaced[], onChoose(place: number): void}} props */
const HotspotList = ({ label, hotspots, onChoose }) => (
  <ul aria-label={label}>
    {hotspots.map(({ title, actions }, place) => (
      <li>
        <button type="button" onClick={() => onChoose(place)}>
          <span dir="auto">{title}</span>
          <small dir="auto">{actions.map(actionText).join(" · ")}</small>
        </button>
      </li>
    ))}
  </ul>
);

/** @param {{document: Document, index: number, hotspots: Hotspot[], middle(): Rect}} props */
function Listing({ document, index, hotspots, middle }) {
  const { name, pages, unplaced = [] } = document;
  const verdicts = (verdictsOf(state.project) ?? []).filter(
    (each) => each.document === name && each.page === pages[index].number,
  );
  /** @param {number} [placing] */
  const begin = (placing) => beginHotspot(middle(), placing);
  return (
    <div class="listing">
      <div class="row">
        <Button name="add" class="primary" onClick={() => begin()}>
          Add hotspot
        </Button>
        <Button disabled={Boolean(state.finishing)} onClick={tryPage}>
          {state.finishing ? "Starting…" : "Try this page"}
        </Button>
      </div>
      {verdicts.map(({ problem, reason, like, remedy }) => (
        <p class="notice fault">
          <strong>{PROBLEMS[problem]}.</strong> {reason}
          {like.length > 0 && ` See ${like.join("; ")}.`} {remedy}
        </p>
      ))}
      <small>Drag over the page to draw a hotspot.</small>
      <HotspotList label="Hotspots" hotspots={hotspots} onChoose={chooseHotspot} />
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
 * Back and Escape leave the form before the editor, and the focus goes to the form's hotspot.
 * @param {number | undefined} chosen the place of that hotspot
 * @param {import("preact").RefObject<HTMLElement | null>} stage
 */
function useLeavingForm(chosen, stage) {
  const [presses, setPresses] = useState(0);
  function leave() {
    // It listens again at once, since a form that holds a mistake stays open.
    setPresses(presses + 1);
    chooseHotspot(-1);
  }
  const isOpen = chosen !== undefined;
  useLayoutEffect(() => (isOpen ? closeOnBack(leave) : undefined), [isOpen, presses]);
  const last = useRef(chosen);
  useLayoutEffect(() => {
    const dialog = stage.current?.closest("dialog");
    const spot = dialog?.querySelectorAll(".spot")[last.current ?? -1];
    const target = /** @type {HTMLElement?} */ (spot ?? dialog?.querySelector("[name=add]"));
    if (!isOpen && !dialog?.querySelector(":focus")) target?.focus();
    last.current = chosen;
  });
}

/** @param {{page: PageRef}} props */
export function Editor({ page }) {
  const [{ form, mistake, project }, { index }] = [state, page];
  const document = /** @type {Document} */ (findDocument(project, page.document));
  const { label, size } = document.pages[index];
  const saved = hotspotsOn(page) ?? [];
  const stage = useRef(/** @type {HTMLDivElement?} */ (null));
  useEffect(() => void loadHotspots(page).catch(showMistake), [pageKey(page), hotspotsOn(page)]);
  useLeavingForm(form?.place, stage);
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
      <Sheet
        key={`${document.id} ${index}`}
        {...{ stage, document, index }}
        hotspots={form && !saved[form.place] ? [...saved, form.hotspot] : saved}
        chosen={form?.place}
        onChoose={(place) => (place === form?.place ? focusForm() : chooseHotspot(place))}
      />
      <aside>
        <div class="mistake" role="alert">
          {mistake && <Message text={mistake.message} error={mistake} />}
        </div>
        {form ? (
          <HotspotForm {...{ form, document }} isNew={!saved[form.place]} />
        ) : (
          <Listing
            {...{ document, index }}
            hotspots={saved}
            middle={() => freshRect(stage, size)}
          />
        )}
      </aside>
    </Dialog>
  );
}
