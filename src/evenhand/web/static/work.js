// A page's work is its form's fields and its files. The server can draw the page again from those alone.

import { forget, recall, recallFile, remember, rememberFile } from "./memory.js";
import { all, byId, say } from "./widgets.js";

const WORK = `work ${location.pathname}`;
/** The table, and the one other file that a page may take, such as a policy. */
const SLOTS = ["file", "attachment"];
/** The server deletes a file once it has read it, so the page holds on to the user's, and sends it when needed. */
const held = {};

export const slotOf = (action) => (["attach", "detach"].includes(action) ? "attachment" : "file");
export const heldFile = (slot) => held[slot];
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

/** If the browser will not keep a file, the page asks for it when the time comes. */
function keepFile(slot, file, pathname = location.pathname) {
  return file ? rememberFile(`${slot} ${pathname}`, file).catch(() => {}) : forget(`${slot} ${pathname}`);
}

export function holdFile(slot, file) {
  held[slot] = file;
  return keepFile(slot, file);
}

/** The slots whose files are gone. */
export async function restoreFiles() {
  const filled = SLOTS.filter((slot) => recall(`${slot} ${location.pathname}`));
  for (const slot of filled) held[slot] = await recallFile(`${slot} ${location.pathname}`).catch(() => null);
  return filled.filter((slot) => !held[slot]);
}

const setWork = (pathname, said) => remember(`work ${pathname}`, { fields: said, unfolded: [], bookmark: [] });
const ofTheForm = ([name]) => !["kept", "tab", "stale"].includes(name);

/** Follow a link with this page's form and files. Each page has its own copy, so Back finds this one as it was left. */
export async function carry({ pathname, href }) {
  setWork(pathname, fields().filter(ofTheForm));
  for (const slot of SLOTS) await keepFile(slot, held[slot], pathname);
  location.assign(href);
}

/** Follow a link, and attach a file to the work that waits there. */
export async function handOver({ pathname, href }, file) {
  const said = (recall(`work ${pathname}`)?.fields ?? []).filter(ofTheForm).filter(([name]) => name !== "attached");
  setWork(pathname, [...said, ["attached", file.name]]);
  await keepFile("attachment", file, pathname);
  location.assign(href);
}

export async function startAfresh() {
  forget(WORK);
  for (const slot of SLOTS) await holdFile(slot, null);
  location.replace(document.forms.form.getAttribute("action"));
}
