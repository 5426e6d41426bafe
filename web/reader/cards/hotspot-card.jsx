/** The card that a tap on a hotspot opens: its one action, or a menu if it has several. */

import { useState } from "preact/hooks";
import { actionIcon, actionLabel } from "../../content/actions.js";
import { SELECTED_STYLE } from "../../content/paint.js";
import { Link } from "../../marks/link.jsx";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { followPageAction } from "../open-page.js";
import { ActionView } from "./action-views.jsx";
import { Card } from "./card.jsx";

/**
 * @import {Action} from "../../content/action-kinds.js"
 * @typedef {{reader: Reader, page: Page, hotspot: Hotspot}} HotspotProps
 */

/**
 * Lists a hotspot's actions. A link is followed from the menu, and any other action is chosen.
 * @param {HotspotProps & {onChoose(action: Action): void}} props
 */
function ActionMenu({ reader, page, hotspot, onChoose }) {
  const visit = { ...page.content, title: hotspot.title };
  /** @param {Action} action */
  const isAllowed = (action) => reader.dispatchAction(page, hotspot, action);
  /** @param {Action} action */
  function choose(action) {
    if (isAllowed(action) && !followPageAction(page, action)) onChoose(action);
  }
  return (
    <ul class="menu">
      {hotspot.actions.map((action) => (
        <li>
          {"href" in action ? (
            <Link action={action} visit={visit} isAllowed={() => isAllowed(action)} />
          ) : (
            <Button icon={actionIcon(action)} onClick={() => choose(action)}>
              {actionLabel(action)}
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}

/** @param {HotspotProps} props */
export function HotspotCard(props) {
  const { title, rects, actions } = props.hotspot;
  const [chosen, setChosen] = useState(/** @type {Action?} */ (null));
  useCloseOnBack(() => setChosen(null), Boolean(chosen));
  const action = actions.length === 1 ? actions[0] : chosen;
  /** @type {CardTool} */
  const tool = {
    paint: (painter, page) => page === props.page && painter.drawRects(rects, SELECTED_STYLE),
  };
  return (
    // A new key remounts the card, which then takes the focus from the button that was removed.
    <Card key={chosen?.kind} reader={props.reader} title={title} tool={tool}>
      {action ? (
        <ActionView {...props} action={action} />
      ) : (
        <ActionMenu {...props} onChoose={setChosen} />
      )}
      {chosen && (
        <Button icon="menu" onClick={() => setChosen(null)}>
          {t("common.back")}
        </Button>
      )}
    </Card>
  );
}
