/** The main screen: adding files, the settings, the documents, and what to do with them. */

import { useMemo } from "preact/hooks";
import { Button, FileButton, Icon, IconButton } from "../../../ui/button.jsx";
import { Field, Message, UndoButtons } from "../controls.jsx";
import { counted } from "../format-count.js";
import { photograph } from "../adding/camera-dialog.jsx";
import { Documents } from "./document-list.jsx";
import { inOrder } from "../adding/choose-files.js";
import { downloadPack, downloadSite, startTrial } from "../publishing/build-pack.js";
import { countPages, packName, verdictsOf } from "../state/project.js";
import { python, startAgain } from "../python.js";
import { addFiles, cancel, changeSettings } from "../adding/queue.js";
import { attempt, isBusy, state, storage, update, updateProject } from "../state/store.js";
import { progressText } from "../messages.js";

/** @param {File[]} files */
const addChosen = (files) => addFiles(inOrder(files.map((file) => ({ file, path: file.name }))));

const Adding = () => (
  <section id="adding" aria-label="Add pages">
    <div class="welcome">
      <Icon name="file" />
      <h2>Make your pages scannable</h2>
      <p>Drop PDFs, scans or photos here, or a pack to edit.</p>
    </div>
    <div class="ways-to-add">
      <FileButton icon="plus" class="primary" multiple onFiles={addChosen}>
        Add files
      </FileButton>
      <Button icon="camera" onClick={() => attempt(photograph)}>
        Photograph pages
      </Button>
    </div>
    <small>
      Nothing is uploaded. <span id="loading">{python.isReady ? "Ready." : state.loading}</span>
    </small>
  </section>
);

/** @param {{project: import("../state/project.js").Project}} props */
const Settings = ({ project }) => (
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
    <Button onClick={() => update({ isSettingUp: true })}>Site settings</Button>
  </form>
);

/** @param {{project: import("../state/project.js").Project}} props */
function Pages({ project }) {
  const verdicts = verdictsOf(project);
  const ofScanning = verdicts?.filter(({ problem }) => problem !== "no_text");
  const poor = new Set(ofScanning?.map(({ document, page }) => `${page} ${document}`)).size;
  const verdict = poor
    ? `${poor.toLocaleString("en")} may be hard to scan.`
    : "All will scan well.";
  return (
    <>
      <p id="summary" role="status">
        <strong>{counted(countPages(project.documents), "page")}.</strong> {verdicts && verdict}{" "}
        Choose a page to give it hotspots.
      </p>
      <Documents project={project} verdicts={verdicts} />
    </>
  );
}

const Steps = () => (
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
    <li class={notice.isFault ? "notice fault" : "notice"}>
      <Message text={text} error={notice.error} />
      <IconButton label="Dismiss" icon="close" onClick={dismiss} />
    </li>
  ) : null;
}

function Activity() {
  const { indexing, finishing, project } = state;
  const progress = indexing && progressText(indexing, project.waiting.length - 1);
  const { title, detail, share } = finishing ?? {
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
      {!finishing && <Button onClick={cancel}>Cancel</Button>}
    </div>
  );
}

function Footer() {
  const { startFailure } = state;
  const isWorking = isBusy() || Boolean(state.finishing);
  const disabled = isWorking || !state.project.documents.length || Boolean(state.form);
  return (
    <footer>
      <ul id="notices" aria-live="polite">
        {state.notices.map((notice) => (
          <Notice key={notice} notice={notice} />
        ))}
      </ul>
      {startFailure && (
        <div class="notice fault choice" role="alert">
          <Message text={startFailure.message} error={startFailure} />
          <Button onClick={startAgain}>Try again</Button>
        </div>
      )}
      {isWorking && <Activity />}
      <div id="finishing">
        <Button disabled={disabled} onClick={() => attempt(startTrial)}>
          Try it
        </Button>
        <Button disabled={disabled} onClick={() => attempt(downloadPack)}>
          Download pack
        </Button>
        <Button disabled={disabled} onClick={() => attempt(downloadSite)} class="primary">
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
  const pages = useMemo(() => (isEmpty ? <Steps /> : <Pages project={project} />), [project]);
  return (
    <main id="studio" class={isEmpty ? "empty" : ""}>
      <header>
        <a href="./" aria-label="pARagraph home">
          <img src="icon.svg" alt="" width="32" height="32" />
        </a>
        <h1>Studio</h1>
        <UndoButtons />
      </header>
      {!storage.whole && (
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
      {phase === "open" && [<Adding />, <Settings project={project} />, pages, <Footer />]}
    </main>
  );
}
