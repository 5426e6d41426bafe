/** notes.html */

import "../page.js";
import { select } from "../../ui/dom.js";
import { Notebook } from "../../marks/notebook.js";

select(document, "main", HTMLElement).append(new Notebook().element);
