/** The reader's buttons in the scanner's toolbar. Each opens a card. */

import { t } from "../strings/translate.js";
import { IconButton } from "../ui/button.jsx";
import { DrawCard } from "./cards/draw-card.jsx";
import { FindCard } from "./cards/find-card.jsx";
import { ScansCard } from "./cards/scans-card.jsx";
import { TextCard } from "./cards/text-card.jsx";

/** @param {{reader: Reader}} props */
export function Toolbar({ reader }) {
  const pages = reader.pages.current;
  if (!pages.length) return null;
  const openFind = () => reader.openCard(<FindCard reader={reader} />);
  const openText = () => reader.openCard(<TextCard reader={reader} pages={pages} />);
  const openDraw = () => reader.openCard(<DrawCard reader={reader} />);
  const openScans = () => reader.openCard(<ScansCard reader={reader} />);
  const canScan = !reader.scanner.scene.result?.isOriginal;
  return (
    <>
      <IconButton label={t("reader.findWord")} icon="find" onClick={openFind} />
      <IconButton label={t("reader.readText")} icon="text" onClick={openText} />
      <IconButton label={t("reader.draw")} icon="ink" onClick={openDraw} />
      {canScan && <IconButton label={t("scans.open")} icon="scan" onClick={openScans} />}
      <IconButton label={t("reader.yourMarks")} icon="marks" onClick={() => reader.openNotes()} />
    </>
  );
}
