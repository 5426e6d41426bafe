/** notes.html */

import "../app/install.js";
import { select } from "../dom.js";
import { Notebook } from "./notebook.js";

select(document, "main", HTMLElement).append(new Notebook().element);
