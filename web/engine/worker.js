/** The worker: answers the page's requests, and hands Python one picture at a time. */

import { Problem } from "../problem.js";
import { calls, start, withData } from "./packs.js";
import { copyPixels, reducedSize, sizeOf } from "./pixels.js";

/** @import {FindOptions, Match, Picture, Reply, Request, Result} from "./protocol.js" */

/** What an unexpected failure of each request is filed under. */
const FAILURES = /** @type {const} */ ({ start: "start", find: "crashed", call: "request" });

/** @type {import("./protocol.js").PythonEngine} */
let python;

/** @param {Reply} message */
function reply(message) {
  postMessage(message);
}

/**
 * @param {Match} match in the reduced frame's pixels
 * @param {number} x the picture's pixels for each of the frame's, across
 * @param {number} y the same, down
 * @returns {Match} in the picture's pixels
 */
function enlarged(match, x, y) {
  const rowScales = [x, y, 1];
  return {
    ...match,
    homography: match.homography.map((row, i) => row.map((value) => value * rowScales[i])),
    outline: match.outline.map((point) => [point[0] * x, point[1] * y]),
  };
}

/**
 * @param {Picture} picture
 * @param {FindOptions} options
 * @returns {Promise<Result>}
 */
async function find(picture, options) {
  const original = sizeOf(picture);
  const size = reducedSize(original);
  // Taken afresh for each picture: a view of WebAssembly's memory dies when the memory grows.
  const array = python.frame(size.width, size.height);
  const buffer = array.getBuffer("u8");
  try {
    await copyPixels(picture, size, buffer.data);
  } catch (error) {
    throw Problem.from(error, "photo");
  } finally {
    buffer.release();
    array.destroy();
    picture.close();
  }
  /** @type {Result} */
  const result = JSON.parse(await withData(() => python.find(JSON.stringify(options))));
  const [x, y] = [original.width / size.width, original.height / size.height];
  return { ...result, matches: result.matches.map((match) => enlarged(match, x, y)) };
}

/** @param {Request} request */
async function answer(request) {
  if (request.type === "find") return find(request.picture, request.options);
  if (request.type === "call") return calls[request.name](...request.args);
  python = await start((progress) => reply({ type: "progress", progress }));
}

addEventListener("message", async (event) => {
  /** @type {{id: number, request: Request}} */
  const { id, request } = event.data;
  try {
    reply({ type: "done", id, value: await answer(request) });
  } catch (error) {
    const { code, detail } = Problem.from(error, FAILURES[request.type]);
    reply({ type: "failed", id, code, detail });
  }
});

addEventListener("messageerror", () => {
  reply({ type: "failed", code: "photo", detail: "it could not be passed to the worker" });
});
