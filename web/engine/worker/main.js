/** The entry point of the engine's worker: it lists the methods that the page can call. */

import { serve } from "../../worker/serve.js";
import { findPages } from "./find.js";
import { requests } from "./requests.js";
import { start } from "./start.js";

// An unexpected error in `find` may leave Python in any state, so the page replaces the worker.
serve({ ...requests, start, find: findPages }, (name) => (name === "find" ? "crashed" : "request"));
