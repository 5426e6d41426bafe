/** The studio's main screen: adding files, the settings, the documents, and the downloads. */

import { useMemo } from "preact/hooks";
import { Button, FileButton, Icon, IconButton } from "../../../ui/button.jsx";
import { openCamera } from "../adding/camera-dialog.jsx";
import { sortByPath } from "../adding/choose-files.js";
import { addFiles, cancelIndexing, changeSettings } from "../adding/queue.js";
import { Field, Message, UndoButtons } from "../controls.jsx";
import { formatCount } from "../format-count.js";
import { progressText } from "../messages.js";
import { downloadPack, downloadSite } from "../publishing/downloads.js";
import { startTrial } from "../publishing/trial.js";
import { python, retryStart } from "../python.js";
import { countPages, currentFindings, packName } from "../state/project.js";
import { isBusy, runCommand, state, storage, update, updateProject } from "../state/store.js";
import { DocumentList } from "./document-list.jsx";

/** @param {File[]} files */
const addChosenFiles = (files) =>
  addFiles(sortByPath(files.map((file) => ({ file, path: file.name }))));

const AddFilesPanel = () => (
  <section id="adding" aria-label="Add pages">
    <div class="welcome">
      <Icon name="file" />
      <h2>Make your pages scannable</h2>
      <p>Drop PDFs, scans or photos here, or a pack to edit.</p>
    </div>
    <div class="ways-to-add">
      <FileButton icon="plus" class="primary" multiple onFiles={addChosenFiles}>
        Add files
      </FileButton>
      <Button icon="camera" onClick={() => runCommand(openCamera)}>
        Photograph pages
      </Button>
    </div>
    <small>
      Nothing is uploaded. <span id="loading">{python.isReady ? "Ready." : state.loading}</span>
    </small>
  </section>
);

/** @param {{project: import("../state/project.js").Project}} props */
const SettingsForm = ({ project }) => (
  <form id="settings" aria-label="Settings" onSubmit={(event) => event.preventDefault()}>
    <Field label="Detail">
      <select
        value={project.detail}
        onChange={(event) =>
          changeSettings({ detail: /** @type {any} */ (event.currentTarget.value) })
        }
      >
        <option value="compact">Compact: small</option>
        <option value="standard">Standard</option>
        <option value="fine">Fine: close-ups</option>
      </select>
    </Field>
    {project.documents.length > 0 && (
      <Field label="Name of the pack">
        <input
          maxLength={80}
          autocomplete="off"
          dir="auto"
          value={project.name}
          placeholder={packName(project)}
          onInput={(event) => updateProject({ name: event.currentTarget.value })}
        />
      </Field>
    )}
    <label class="check">
      <input
        type="checkbox"
        checked={!project.text}
        onChange={(event) => changeSettings({ text: !event.currentTarget.checked })}
      />
      <span>
        Leave the text out
        <small>Otherwise anyone with the pack or site can read and copy it.</small>
      </span>
    </label>
    <Button onClick={() => update({ isSiteDialogOpen: true })}>Site settings</Button>
  </form>
);

/** @param {{project: import("../state/project.js").Project}} props */
function PagesPanel({ project }) {
  const findings = currentFindings(project);
  const scanFindings = findings?.filter(({ problem }) => problem !== "no_text");
  const poorPages = new Set(scanFindings?.map(({ document, page }) => `${page} ${document}`)).size;
  const verdict = poorPages
    ? `${poorPages.toLocaleString("en")} may be hard to scan.`
    : "All will scan well.";
  const pageCount = formatCount(countPages(project.documents), "page");
  return (
    <>
      <p id="summary" role="status">
        <strong>{pageCount}.</strong> {findings && verdict} Choose a page to give it hotspots.
      </p>
      <DocumentList project={project} findings={findings} />
    </>
  );
}

const GettingStarted = () => (
  <ol id="steps">
    <li>
      <strong>Add</strong> your pages, and see which will scan well.
    </li>
    <li>
      <strong>Draw</strong> hotspots for links, notes, sound and video.
    </li>
    <li>
      <strong>Download</strong> a site, and put it on any web host.
    </li>
  </ol>
);

/** @param {{notice: import("../state/notices.js").Notice}} props */
function Notice({ notice }) {
  const text = typeof notice.text === "string" ? notice.text : notice.text(state.project);
  const dismiss = () => void update({ notices: state.notices.filter((each) => each !== notice) });
  return text ? (
    <li class={notice.isError ? "notice fault" : "notice"}>
      <Message text={text} error={notice.error} />
      <IconButton label="Dismiss" icon="close" onClick={dismiss} />
    </li>
  ) : null;
}

function ProgressPanel() {
  const { indexing, publishing, project } = state;
  const progress = indexing && progressText(indexing, project.waiting.length - 1);
  const { title, detail, share } = publishing ?? {
    title: indexing?.name ?? "Adding files",
    detail: (!python.isReady && state.loading) || progress,
    share: indexing && indexing.done / indexing.pages,
  };
  return (
    <div id="activity">
      <p>
        <strong dir="auto">{title}</strong>
        <small>{detail}</small>
        <progress aria-label="Progress" value={share || undefined} />
      </p>
      {!publishing && <Button onClick={cancelIndexing}>Cancel</Button>}
    </div>
  );
}

function Footer() {
  const { startError } = state;
  const isWorking = isBusy() || Boolean(state.publishing);
  const disabled = isWorking || !state.project.documents.length || Boolean(state.form);
  return (
    <footer>
      <ul id="notices" aria-live="polite">
        {state.notices.map((notice) => (
          <Notice key={notice} notice={notice} />
        ))}
      </ul>
      {startError && (
        <div class="notice fault choice" role="alert">
          <Message text={startError.message} error={startError} />
          <Button onClick={retryStart}>Try again</Button>
        </div>
      )}
      {isWorking && <ProgressPanel />}
      <div id="finishing">
        <Button disabled={disabled} onClick={() => runCommand(startTrial)}>
          Try it
        </Button>
        <Button disabled={disabled} onClick={() => runCommand(downloadPack)}>
          Download pack
        </Button>
        <Button disabled={disabled} onClick={() => runCommand(downloadSite)} class="primary">
          Download site
        </Button>
      </div>
    </footer>
  );
}

export function Overview() {
  const { phase, project } = state;
  const isEmpty = !project.documents.length;
  // There may be thousands of pages, which progress and typing must not render again.
  const pages = useMemo(
    () => (isEmpty ? <GettingStarted /> : <PagesPanel project={project} />),
    [project],
  );
  return (
    <main id="studio" class={isEmpty ? "empty" : ""}>
      <header>
        <a href="./" aria-label="pARagraph home">
          <img src="icon.svg" alt="" width="32" height="32" />
        </a>
        <h1>Studio</h1>
        <UndoButtons />
      </header>
      {!storage.isComplete && (
        <p id="unsaved" class="notice fault" role="alert">
          This browser cannot keep your work: its storage is full, or this window is private.
          Download the pack before you leave.
        </p>
      )}
      {phase === "elsewhere" && (
        <p class="notice" role="status">
          The studio is open in another tab. Close that one to carry on here.
        </p>
      )}
      {phase === "open" && [
        <AddFilesPanel />,
        <SettingsForm project={project} />,
        pages,
        <Footer />,
      ]}
    </main>
  );
}
