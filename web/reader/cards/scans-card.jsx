/** The "Save as scan" card: takes a flat scan of the pages in view, and lists the stored scans. */

import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { pageName } from "../../strings/pages.js";
import { t } from "../../strings/translate.js";
import { Button, IconButton } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import * as scanStore from "../scan-store.js";
import { Card } from "./card.jsx";

/** @import {StoredScan} from "../scan-store.js" */

/** @param {{scan: StoredScan, onDelete(): unknown}} props */
function Thumbnail({ scan, onDelete }) {
  const url = useMemo(() => URL.createObjectURL(scanStore.scanBlob(scan)), [scan.id]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  const page = pageName(scan.label);
  const save = () => scanStore.downloadScan(scan);
  return (
    <li>
      <img src={url} alt="" loading="lazy" />
      <span dir="auto">{page}</span>
      <IconButton label={t("scans.savePicture", { page })} icon="image" onClick={save} />
      <IconButton label={t("scans.delete", { page })} icon="delete" onClick={onDelete} />
    </li>
  );
}

/** @param {{reader: Reader}} props */
export function ScansCard({ reader }) {
  const [documents, setDocuments] = useState(/** @type {StoredScan[][]} */ ([]));
  const [deleted, setDeleted] = useState(/** @type {StoredScan[]} */ ([]));
  const [status, setStatus] = useState(/** @type {ComponentChildren} */ (null));
  const [isBusy, setBusy] = useState(false);
  /** @param {unknown} error */
  const fail = (error) => setStatus(<Failure error={error} />);

  async function take() {
    setBusy(true);
    setStatus(t("scans.working"));
    try {
      // There is no picture while the camera or a photo is opening.
      const picture = await reader.scanner.copyPicture().catch(() => null);
      const count = picture ? await scanStore.takeScans(picture) : 0;
      setStatus(t(count ? "scans.kept" : "scans.notFound"));
    } catch (error) {
      fail(error);
    } finally {
      setBusy(false);
    }
  }
  /** @param {StoredScan[]} scans */
  const remove = (scans) => scanStore.deleteScans(scans).then(() => setDeleted(scans), fail);
  const undo = () => scanStore.restoreScans(deleted).then(() => setDeleted([]), fail);

  useLayoutEffect(() => {
    const load = () => scanStore.scansByDocument().then(setDocuments, fail);
    void load();
    void take();
    return scanStore.watchScans(load);
  }, []);
  return (
    <Card reader={reader} title={t("scans.title")} tool={{ isExclusive: true }} status={status}>
      <div class="row scan-tools">
        <Button icon="plus" disabled={isBusy} onClick={take}>
          {t("scans.add")}
        </Button>
        {deleted.length > 0 && <IconButton label={t("common.undo")} icon="undo" onClick={undo} />}
      </div>
      {documents.map((scans) => (
        <section key={scans[0].document} class="scans" aria-label={scans[0].title}>
          {documents.length > 1 && <h3 dir="auto">{scans[0].title}</h3>}
          <ul>
            {scans.map((scan) => (
              <Thumbnail key={scan.id} scan={scan} onDelete={() => remove([scan])} />
            ))}
          </ul>
          <div class="row spread scan-tools">
            <Button icon="file" onClick={() => scanStore.downloadScansPdf(scans).catch(fail)}>
              {t("scans.savePdf", { pages: t("common.pageCount", { count: scans.length }) })}
            </Button>
            <IconButton label={t("scans.deleteAll")} icon="delete" onClick={() => remove(scans)} />
          </div>
        </section>
      ))}
    </Card>
  );
}
