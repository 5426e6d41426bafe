/** Every string in every language, by its key. */

import common from "./catalogue/common.json";
import originals from "./catalogue/originals.json";
import playing from "./catalogue/playing.json";
import scans from "./catalogue/scans.json";
import site from "./catalogue/site.json";

export const CATALOGUE = { ...common, ...originals, ...playing, ...scans, ...site };
