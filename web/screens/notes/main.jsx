/** notes.html: the list of the reader's marks, with import and export. */

import "../page.js";
import { render } from "preact";
import { Notebook } from "../../marks/notebook.jsx";
import { select } from "../../ui/dom.js";

render(<Notebook />, select(document, "#notebook", HTMLElement));
