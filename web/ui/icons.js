/** Line icons on a 24-unit grid, for buttons and for badges on the paper. */

import { contextOf } from "./dom.js";

export const ICONS = {
  link: "M14 4h6v6m0-6-9 9m7 1v6H4V6h6",
  page: "M12 6C10 4.5 7 4 3 4.5v14C7 18 10 18.5 12 20c2-1.5 5-2 9-1.5v-14C17 4 14 4.5 12 6v14",
  note: "M4 4h16v12H10l-6 4zM8 8.5h8M8 12h5",
  image: "M3 5h18v14H3zm0 11 5-5 5 5 3-3 5 4M16 9v.1",
  audio: "M4 9v6h4l5 4V5L8 9zm12.5 0a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  muted: "M4 9v6h4l5 4V5L8 9zm12.5.5 5 5m0-5-5 5",
  video: "M8 5v14l11-7z",
  model: "m12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  pause: "M8.5 5.5v13m7-13v13",
  telephone:
    "M5 4h4l2 5-2.5 1.5a11 11 0 0 0 5 5L15 13l5 2v4a2 2 0 0 1-2 2A16 16 0 0 1 3 6a2 2 0 0 1 2-2",
  email: "M3 5h18v14H3zm0 1 9 7 9-7",
  menu: "M5 7h14M5 12h14M5 17h14",
  highlight: "m9 15-3-3 9-9 5 5-9 9zm-2-2-3 5h4l2-2M4 22h16",
  underline: "M7 4v7a5 5 0 0 0 10 0V4M5 20h14",
  ink: "M3 17c3-6 6-12 8-11s-4 10-1 12 5-7 7-6 0 5 4 4",
  find: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 21 21",
  text: "M4 6h16M4 10h16M4 14h16M4 18h10",
  marks: "M6 3h12v18l-6-4.5L6 21z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  edit: "m4 20 1-5L16 4l4 4L9 19zM14 6l4 4",
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  redo: "m15 14 5-5-5-5m5 5H10a6 6 0 0 0 0 12h3",
  reset: "M4 4v5h5M4.6 9A8 8 0 1 1 4 12.5",
  plus: "M12 5v14M5 12h14",
  swap: "M4 8h15m-4-4 4 4-4 4M20 16H5m4-4-4 4 4 4",
  file: "M6 3h8l5 5v13H6zm8 0v5h5M9 13h7m-7 4h5",
  back: "M19 12H5m6-7-7 7 7 7",
  previous: "m15 5-7 7 7 7",
  next: "m9 5 7 7-7 7",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3m12-6 3 3-3 3",
  screen: "M3 4h18v13H3zM8 21h8m-4-4v4",
  scan: "M3 8V3h5m8 0h5v5m0 8v5h-5m-8 0H3v-5M8 7h8v10H8z",
  print: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 13h10v8H7z",
  camera: "M3 7.5h4L9 5h6l2 2.5h4V19H3zM12 9.8a3.2 3.2 0 1 0 0 6.4 3.2 3.2 0 0 0 0-6.4",
  torch: "M13 3 5 13.5h6L10 21l9-11h-6.5z",
  settings: "M4 8h10m0-3v6m4-3h2M4 16h2m4-3v6m0-3h10",
  warning: "M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19M12 7v6m0 3.5v.1",
  zoomIn: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13m5 11.5 5 5M8 10.5h5M10.5 8v5",
  zoomOut: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13m5 11.5 5 5M8 10.5h5",
  share: "M12 15V3M8 7l4-4 4 4M8 10H5v11h14V10h-3",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  offline: "M7 18a4.5 4.5 0 0 1-.6-9 6 6 0 0 1 11.5 1A4 4 0 0 1 17 18m-5-7v10m-3-3 3 3 3-3",
  close: "m6 6 12 12M18 6 6 18",
};
/** Pixels across a badge's picture: sharp at three device pixels to one. */
const BADGE_PIXELS = 96;

/** @typedef {keyof typeof ICONS} IconName */

/** @type {Map<string, HTMLCanvasElement>} */
const badgeCache = new Map();

/**
 * Return a canvas with an icon on a disc. It is cached, since copying is cheaper than stroking.
 * @param {IconName} name
 * @param {string} disc its colour, of which there are few
 * @param {string} line the icon's colour
 */
export function badgeImage(name, disc, line) {
  const cached = badgeCache.get(name + disc);
  if (cached) return cached;
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = BADGE_PIXELS;
  const context = contextOf(canvas);
  context.scale(BADGE_PIXELS / 40, BADGE_PIXELS / 40);
  context.arc(20, 20, 18.5, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: disc, strokeStyle: "#fff", lineWidth: 2.4 }).fill();
  context.stroke();
  context.translate(8, 8);
  Object.assign(context, { strokeStyle: line, lineCap: "round", lineJoin: "round" });
  context.stroke(new Path2D(ICONS[name]));
  badgeCache.set(name + disc, canvas);
  return canvas;
}
