/** Every string in every language, for the type of their keys and for tests. No page imports it. */

import common from "./catalogue/common.json";
import desk from "./catalogue/desk.json";
import exporting from "./catalogue/export.json";
import hint from "./catalogue/hint.json";
import home from "./catalogue/home.json";
import library from "./catalogue/library.json";
import marks from "./catalogue/marks.json";
import offline from "./catalogue/offline.json";
import originals from "./catalogue/originals.json";
import pen from "./catalogue/pen.json";
import playing from "./catalogue/playing.json";
import problem from "./catalogue/problem.json";
import reader from "./catalogue/reader.json";
import scanner from "./catalogue/scanner.json";
import scans from "./catalogue/scans.json";
import site from "./catalogue/site.json";

export const CATALOGUE = {
  ...common,
  ...desk,
  ...exporting,
  ...hint,
  ...home,
  ...library,
  ...marks,
  ...offline,
  ...originals,
  ...pen,
  ...playing,
  ...problem,
  ...reader,
  ...scanner,
  ...scans,
  ...site,
};
