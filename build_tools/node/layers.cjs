/** The layers of web/, for dependency-cruiser. Imports run only down this list, with no cycle. */

const LAYERS = [
  ["screens/"],
  ["paragraph.js", "desk/", "originals/"],
  ["reader/"],
  ["marks/", "models/"],
  ["content/", "scanner/"],
  ["engine/", "documents/", "sw.js"],
  ["packs/"],
  ["runtime/", "worker/"],
  ["ui/"],
  ["site.js"],
  ["storage/"],
  ["problem.js", "awake-timer.js"],
  ["strings/"],
];

const anyOf = (names) => `^web/(${names.join("|")})`;

module.exports = {
  forbidden: [
    { name: "circle", severity: "error", from: {}, to: { circular: true } },
    {
      name: "in-no-layer",
      severity: "error",
      from: {},
      to: { path: "^web/", pathNot: anyOf(LAYERS.flat()) },
    },
    ...LAYERS.slice(1).map((layer, above) => ({
      name: "upwards",
      severity: "error",
      from: { path: anyOf(layer) },
      to: { path: anyOf(LAYERS.slice(0, above + 1).flat()) },
    })),
  ],
  options: { includeOnly: "^web/" },
};
