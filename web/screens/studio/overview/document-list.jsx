/** The list of documents, with a thumbnail and `check`'s finding for each page. */

import { useCallback, useMemo, useState } from "preact/hooks";
import { pagesText } from "../../../strings/formatting.js";
import { pageName } from "../../../strings/pages.js";
import { Button, IconButton } from "../../../ui/button.jsx";
import { useBlobUrl } from "../../../ui/hooks.js";
import { pickFile } from "../adding/choose-files.js";
import { addFiles, replaceWithStoredFile } from "../adding/queue.js";
import { openPage } from "../editor/commands.js";
import { formatCount } from "../format-count.js";
import { outdatedText, PROBLEM_LABELS, unplacedText } from "../messages.js";
import { loadThumbnail } from "../page-images.js";
import { offeredPredecessor, withDocumentChanged } from "../state/project.js";
import { state, update, updateWithUndo } from "../state/store.js";

/**
 * @import {Document, Project, Finding} from "../state/project.js"
 * @typedef {{text: string, buttons: Record<string, () => void>}} Choice
 */

/** A thumbnail's box is at most this many times as tall as it is wide, however long the page. */
const MAX_ASPECT = 1.6;

/** @type {WeakMap<Element, (isNear: boolean) => void>} */
const visibilityListeners = new WeakMap();
/** Thumbnails are loaded within 600 pixels of the screen, and released beyond that. */
const observer = new IntersectionObserver(
  (entries) =>
    entries.forEach((each) => visibilityListeners.get(each.target)?.(each.isIntersecting)),
  { rootMargin: "600px" },
);

/** @param {{document: Document, index: number}} props */
function Thumbnail({ document, index }) {
  const [isNear, setNear] = useState(false);
  const watch = useCallback((/** @type {Element?} */ element) => {
    if (!element) return undefined;
    visibilityListeners.set(element, setNear);
    observer.observe(element);
    return () => observer.unobserve(element);
  }, []);
  const url = useBlobUrl(
    async (signal) => (isNear ? loadThumbnail(document, index, signal) : null),
    [isNear, document.source],
  );
  const [width, height] = document.pages[index].size;
  const aspectRatio = String(Math.max(width / height, 1 / MAX_ASPECT));
  return (
    <span ref={watch} class="thumbnail" style={{ aspectRatio }}>
      {url && <img src={url} alt="" />}
    </span>
  );
}

/** @param {{document: Document, findings?: Finding[]}} props */
function PageTiles({ document, findings }) {
  const ownFindings = findings?.filter((each) => each.document === document.name);
  const problems = new Map(
    ownFindings?.reverse().map(({ page, problem }) => [page, PROBLEM_LABELS[problem]]),
  );
  const tiles = document.pages.map(({ label, number, hotspots }, index) => {
    const [problem, count] = [problems.get(number), document.edits[index]?.length ?? hotspots];
    return (
      <li>
        <button type="button" onClick={() => openPage({ document: document.id, index })}>
          <Thumbnail document={document} index={index} />
          <span class="label">{pageName(label)}</span>
          <span class={`verdict ${!ownFindings ? "" : problem ? "poor" : "good"}`}>
            {ownFindings ? (problem ?? "Scans well") : "Checking…"}
          </span>
          {count > 0 && <span class="count">{formatCount(count, "hotspot")}</span>}
        </button>
      </li>
    );
  });
  return <ol>{tiles}</ol>;
}

/**
 * Return the decisions that are open to the publisher: each is a statement, and buttons.
 * @type {(project: Project, document: Document) => Choice[]}
 */
function listChoices(project, document) {
  const { name, locked, disclosed, source, earlier = [], keepsEarlier, unplaced = [] } = document;
  /** @type {(step: string, changes: Partial<Document>) => () => void} */
  const change = (step, changes) => () =>
    updateWithUndo(
      { name: step },
      { documents: withDocumentChanged(state.project.documents, document.id, changes) },
    );
  const toggleDisclosed = () => replaceWithStoredFile(document, document, !disclosed);
  const old = offeredPredecessor(project, document);
  /** @type {Choice[]} */
  const choices = [];
  /** @type {(text: string, buttons: Choice["buttons"]) => void} */
  const offer = (text, buttons) => void choices.push({ text, buttons });
  if (old) {
    offer(`This looks like a new version of ${old.name}, whose hotspots it can take over.`, {
      "Replace the old one": () => replaceWithStoredFile(old, document, disclosed),
      "Keep both": change(`keeping ${name} beside ${old.name}`, { versionOf: undefined }),
    });
  }
  if (locked && source && project.text && disclosed) {
    offer("Its words and links are published, with no password.", {
      "Keep them back": toggleDisclosed,
    });
  } else if (locked && source && project.text) {
    const text = "It needs a password, so its words and links are kept back.";
    offer(text, { "Publish them": toggleDisclosed });
  }
  if (earlier.length && keepsEarlier) {
    offer(`The pack holds the earlier ${pagesText(earlier)}, without what was withdrawn.`, {
      "Drop them": change(`dropping the earlier pages of ${name}`, { keepsEarlier: false }),
    });
  } else if (earlier.length) {
    offer(outdatedText(earlier), {
      "Keep them scanning": change(`keeping the earlier pages of ${name}`, { keepsEarlier: true }),
    });
  }
  if (unplaced.length) {
    const step = `discarding the hotspots that were set aside from ${name}`;
    const text = `${unplacedText(unplaced)} Choose a page to place them there.`;
    offer(text, { "Discard them": change(step, { unplaced: [] }) });
  }
  return choices;
}

/**
 * Return the warnings to show under a document's name.
 * @type {(project: Project, document: Document) => string}
 */
function remarksText(project, { source, detail, warning, hasWords, reading }) {
  const remarks = [
    warning,
    !source && "Its file is not here, so its pages are sketched. Add the file to see them.",
    detail !== project.detail && `It keeps its ${detail} detail until it is indexed again.`,
    hasWords && !reading && "Until it is indexed again, it may hold words that its pages hide.",
  ];
  return remarks.filter(Boolean).join(" ");
}

/** @param {{project: Project, document: Document, findings?: Finding[]}} props */
function DocumentSection({ project, document, findings }) {
  const { id, name, pages, source } = document;
  const [remarks, choices] = [remarksText(project, document), listChoices(project, document)];
  const isQueued = project.waiting.some((file) => file.replaces === id || file.id === source?.id);
  const replace = () => pickFile({}, (file) => addFiles([{ file, path: file.name }], id));
  const describe = () => void update({ documentDialogId: id });
  function remove() {
    const documents = state.project.documents.filter((each) => each.id !== id);
    updateWithUndo({ name: `removing ${name}` }, { documents });
  }
  return (
    <section class={`document ${pages.length > 1 || remarks || choices.length ? "" : "single"}`}>
      <header>
        <div>
          <h2 dir="auto" title={name}>
            {name}
          </h2>
          <small>
            {formatCount(pages.length, "page")}
            {document.given?.title && [" · ", <bdi>{document.given.title}</bdi>]}
          </small>
        </div>
        <IconButton label={`Describe ${name}`} icon="edit" onClick={describe} />
        <IconButton label={`Replace ${name}`} icon="swap" onClick={replace} />
        <IconButton label={`Remove ${name}`} icon="delete" name="remove" onClick={remove} />
      </header>
      {remarks && <p class="notice">{remarks}</p>}
      {choices.map(({ text, buttons }) => (
        <p class="choice">
          <span>{text}</span>
          {Object.entries(buttons).map(([label, onClick]) => (
            <Button disabled={isQueued} onClick={onClick}>
              {label}
            </Button>
          ))}
        </p>
      ))}
      {useMemo(
        () => (
          <PageTiles document={document} findings={findings} />
        ),
        [document, findings],
      )}
    </section>
  );
}

/** @param {{project: Project, findings?: Finding[]}} props */
export const DocumentList = ({ project, findings }) => (
  <div id="pages">
    {project.documents.map((document) => (
      <DocumentSection
        key={document.id}
        project={project}
        document={document}
        findings={findings}
      />
    ))}
  </div>
);
