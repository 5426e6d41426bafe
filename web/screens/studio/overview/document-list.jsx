/** Every document with its pages as thumbnails, and `check`'s verdict on each. */

import { useCallback, useMemo, useState } from "preact/hooks";
import { pageName } from "../../../strings/pages.js";
import { pagesText } from "../../../strings/formatting.js";
import { Button, IconButton } from "../../../ui/button.jsx";
import { counted } from "../format-count.js";
import { openPage } from "../editor/commands.js";
import { pickFile } from "../adding/choose-files.js";
import { useBlobUrl } from "../../../ui/hooks.js";
import { thumbnail } from "../page-images.js";
import { offeredFor, withChanges } from "../state/project.js";
import { addFiles, replaceWith } from "../adding/queue.js";
import { perform, state, update } from "../state/store.js";
import { outdatedText, PROBLEMS, unplacedText } from "../messages.js";

/**
 * @import {Document, Project, Verdict} from "../state/project.js"
 * @typedef {{text: string, buttons: Record<string, () => void>}} Choice
 */

/** A thumbnail's box is no taller than this many times its width, however long the page. */
const TALLEST = 1.6;

/** @type {WeakMap<Element, (isNear: boolean) => void>} */
const watchers = new WeakMap();
/** Thumbnails are drawn 600 pixels ahead of the screen, and let go beyond that. */
const observer = new IntersectionObserver(
  (entries) => entries.forEach((each) => watchers.get(each.target)?.(each.isIntersecting)),
  { rootMargin: "600px" },
);

/** @param {{document: Document, index: number}} props */
function Thumbnail({ document, index }) {
  const [isNear, setNear] = useState(false);
  const watch = useCallback((/** @type {Element?} */ element) => {
    if (!element) return undefined;
    watchers.set(element, setNear);
    observer.observe(element);
    return () => observer.unobserve(element);
  }, []);
  const url = useBlobUrl(
    async (signal) => (isNear ? thumbnail(document, index, signal) : null),
    [isNear, document.source],
  );
  const [width, height] = document.pages[index].size;
  const aspectRatio = String(Math.max(width / height, 1 / TALLEST));
  return (
    <span ref={watch} class="thumbnail" style={{ aspectRatio }}>
      {url && <img src={url} alt="" />}
    </span>
  );
}

/** @param {{document: Document, verdicts?: Verdict[]}} props */
function Tiles({ document, verdicts }) {
  const own = verdicts?.filter((each) => each.document === document.name);
  const problems = new Map(own?.reverse().map(({ page, problem }) => [page, PROBLEMS[problem]]));
  const tiles = document.pages.map(({ label, number, hotspots }, index) => {
    const [problem, count] = [problems.get(number), document.edits[index]?.length ?? hotspots];
    return (
      <li>
        <button type="button" onClick={() => openPage({ document: document.id, index })}>
          <Thumbnail document={document} index={index} />
          <span class="label">{pageName(label)}</span>
          <span class={`verdict ${!own ? "" : problem ? "poor" : "good"}`}>
            {own ? (problem ?? "Scans well") : "Checking…"}
          </span>
          {count > 0 && <span class="count">{counted(count, "hotspot")}</span>}
        </button>
      </li>
    );
  });
  return <ol>{tiles}</ol>;
}

/** @type {(project: Project, document: Document) => Choice[]} what holds, and what changes it */
function choicesFor(project, document) {
  const { name, locked, disclosed, source, earlier = [], keepsEarlier, unplaced = [] } = document;
  /** @type {(step: string, changes: Partial<Document>) => () => void} */
  const change = (step, changes) => () =>
    perform(
      { name: step },
      { documents: withChanges(state.project.documents, document.id, changes) },
    );
  const disclose = () => replaceWith(document, document, !disclosed);
  const old = offeredFor(project, document);
  /** @type {Choice[]} */
  const choices = [];
  /** @type {(text: string, buttons: Choice["buttons"]) => void} */
  const offer = (text, buttons) => void choices.push({ text, buttons });
  if (old) {
    offer(`This looks like a new version of ${old.name}, whose hotspots it can take over.`, {
      "Replace the old one": () => replaceWith(old, document, disclosed),
      "Keep both": change(`keeping ${name} beside ${old.name}`, { versionOf: undefined }),
    });
  }
  if (locked && source && project.text && disclosed) {
    offer("Its words and links are published, with no password.", { "Keep them back": disclose });
  } else if (locked && source && project.text) {
    const text = "It needs a password, so its words and links are kept back.";
    offer(text, { "Publish them": disclose });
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

/** @type {(project: Project, document: Document) => string} */
function remarksOn(project, { source, detail, warning, hasWords, reading }) {
  const remarks = [
    warning,
    !source && "Its file is not here, so its pages are sketched. Add the file to see them.",
    detail !== project.detail && `It keeps its ${detail} detail until it is indexed again.`,
    hasWords && !reading && "Until it is indexed again, it may hold words that its pages hide.",
  ];
  return remarks.filter(Boolean).join(" ");
}

/** @param {{project: Project, document: Document, verdicts?: Verdict[]}} props */
function Section({ project, document, verdicts }) {
  const { id, name, pages, source } = document;
  const [remarks, choices] = [remarksOn(project, document), choicesFor(project, document)];
  const isWaiting = project.waiting.some((file) => file.replaces === id || file.id === source?.id);
  const replace = () => pickFile({}, (file) => addFiles([{ file, path: file.name }], id));
  const describe = () => void update({ describing: id });
  function remove() {
    const documents = state.project.documents.filter((each) => each.id !== id);
    perform({ name: `removing ${name}` }, { documents });
  }
  return (
    <section class={`document ${pages.length > 1 || remarks || choices.length ? "" : "single"}`}>
      <header>
        <div>
          <h2 dir="auto" title={name}>
            {name}
          </h2>
          <small>
            {counted(pages.length, "page")}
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
            <Button disabled={isWaiting} onClick={onClick}>
              {label}
            </Button>
          ))}
        </p>
      ))}
      {useMemo(
        () => (
          <Tiles document={document} verdicts={verdicts} />
        ),
        [document, verdicts],
      )}
    </section>
  );
}

/** @param {{project: Project, verdicts?: Verdict[]}} props */
export const Documents = ({ project, verdicts }) => (
  <div id="pages">
    {project.documents.map((document) => (
      <Section key={document.id} project={project} document={document} verdicts={verdicts} />
    ))}
  </div>
);
