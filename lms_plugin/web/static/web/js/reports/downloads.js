import { onActions } from "../dom.js";
import { download } from "../editor/files.js";

export const mount = (element) => onActions(element, { download });
