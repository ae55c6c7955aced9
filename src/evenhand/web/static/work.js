// A page's work is its form's fields and its file. The server can draw the page again from those alone.

import { forget, recall, recallFile, remember, rememberFile } from "./memory.js";
import { all, byId, say } from "./widgets.js";

const WORK = `work ${location.pathname}`;
const FILE = `file ${location.pathname}`;
/** The server deletes a file once it has read it, so the page holds on to the user's, and sends it when needed. */
let held = null;

export const heldFile = () => held;
export const savedWork = () => recall(WORK);
export const unfolded = () => all("details[id][open]").map((details) => details.id);

export function fields() {
  const stale = byId("result").classList.contains("stale") ? [["stale", "yes"]] : [];
  return [...new FormData(document.forms.form), ...stale];
}

/** The fields that may stand in the address. They are settings, and never anybody's data. */
export function bookmark() {
  const names = all("[data-bookmark] [name]").map((control) => control.name);
  return fields().filter(([name]) => names.includes(name));
}

export function saveWork() {
  if (!remember(WORK, { fields: fields(), unfolded: unfolded(), bookmark: bookmark() })) say("no-room");
}

export function holdFile(file) {
  held = file;
  // If the browser will not keep it, `restoreFile` asks for it when the time comes.
  return rememberFile(FILE, file).catch(() => {});
}

/** False if there was a file, and it is gone. */
export async function restoreFile() {
  if (!recall(FILE)) return true;
  held = await recallFile(FILE).catch(() => null);
  return held !== null;
}

/** Follow a link with this page's form and file. Each page has its own copy, so Back finds this one as it was left. */
export async function carry({ pathname, href }) {
  const said = fields().filter(([name]) => !["kept", "tab", "stale"].includes(name));
  remember(`work ${pathname}`, { fields: said, unfolded: [], bookmark: [] });
  await (held ? rememberFile(`file ${pathname}`, held).catch(() => {}) : forget(`file ${pathname}`));
  location.assign(href);
}

export async function startAfresh() {
  forget(WORK);
  await forget(FILE);
  location.replace(document.forms.form.getAttribute("action"));
}
