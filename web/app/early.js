/** Sets the engine going while the rest of index.html's scripts are still on their way. */

import { engine } from "../engine/engine.js";

// The screen that needs the engine meets any failure again, and shows it.
if (["", "#camera"].includes(location.hash)) engine.ready().catch(() => {});
