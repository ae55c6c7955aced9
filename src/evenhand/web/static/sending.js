// Posts the form, one request at a time, and swaps parts of the answer into the page.

import { markFocus, replace } from "./focus.js";
import { remember } from "./memory.js";
import { checkpoint } from "./undo.js";
import { all, byId, reveal, say, sync } from "./widgets.js";
import { bookmark, fields, heldFile, holdFile, saveWork, slotOf, unfolded } from "./work.js";

/** If the server has forgotten the table at one of these, the file follows. */
const RESUMED = ["redraw", "attach", "detach"];
const WITHOUT_FILE = ["refresh", "slide", "example", ...RESUMED];
export const narrow = matchMedia("(max-width: 40rem)");
const queue = [];

/** A control may take its action, and the ids of the parts that the answer replaces, from an element around it. */
export function requestOf(control) {
  const { action } = control.closest("[data-action]").dataset;
  return { action, swap: (control.closest("[data-swap]")?.dataset.swap ?? "inputs").split(" ") };
}

/**
 * Beside `action` and `swap`, a request may have a new `file`, `extra` fields that take the place of the form's,
 * `saved` work to send in place of the whole form, a `lang` to change to, and `live` if it follows a moving control.
 */
export async function send(request) {
  // A request reads the form when its turn comes, and again if it changes, so a repeat would add nothing.
  const repeats = (waiting, place) => waiting.action === request.action && (place > 0 || !waiting.live);
  if (!(request.file || request.extra || request.lang) && queue.some(repeats)) return;
  if (queue.push(request) > 1) return;
  for (; queue.length; queue.shift()) {
    document.body.ariaBusy = "true";
    await exchange(queue[0]).catch(() => say("unreachable"));
  }
  document.body.ariaBusy = null;
}

async function exchange(request) {
  const typed = () => String(new URLSearchParams(fields()));
  let sent, response, page;
  // What was typed during a request must not be overwritten by its answer, so then it is asked again.
  do {
    sent = typed();
    response = await post(request);
    page = await parsed(response);
  } while (response.ok && !request.live && sent !== typed());

  showNotice(page);
  if (!response.ok) return;
  // Only now, so that the file in hand is always the one that the page shows.
  const taken = request.file && !page.querySelector("[data-file-refused]");
  const holding = (taken || request.action === "detach") && holdFile(slotOf(request.action), request.file);
  if (request.lang) {
    remember("lang", (document.documentElement.lang = request.lang));
    document.title = page.title;
  }
  checkpoint();
  swap(request, page);
  checkpoint(request.action !== "redraw");
  saveWork();
  if (!document.querySelector("[data-bookmark] [aria-invalid]")) {
    history.replaceState(null, "", `?${new URLSearchParams([["lang", document.documentElement.lang], ...bookmark()])}`);
  }
  // The server has forgotten what it read, and asks for the file.
  const resuming = document.querySelector("[data-resume]");
  if (resuming && heldFile("file") && RESUMED.includes(request.action)) send(requestOf(resuming));
  await holding;
}

function post({ action, file, extra = [], saved, lang = document.documentElement.lang }) {
  const body = new FormData();
  const replaced = new Set(extra.map(([name]) => name));
  for (const field of [...(saved?.fields ?? fields()).filter(([name]) => !replaced.has(name)), ...extra]) body.append(...field);
  body.set("action", action);
  if (narrow.matches) body.set("narrow", "yes");
  if (!WITHOUT_FILE.includes(action) && heldFile("file")) body.set("file", heldFile("file"));
  if (action === "run" && byId("do-detach") && heldFile("attachment")) body.set("attachment", heldFile("attachment"));
  if (file) body.set(slotOf(action), file);
  return fetch(`?lang=${lang}`, { method: "POST", body });
}

const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
const showNotice = (page) => byId("notice").replaceChildren(...page.getElementById("notice").childNodes);

function swap({ action, swap: ids, live, saved }, page) {
  // The choices that a list passes on the way to the right one may bring errors, which must not end the typing.
  const choosing = document.activeElement.matches("select") && document.activeElement.dataset.action === action;
  const refocus = markFocus();
  const open = saved?.unfolded ?? unfolded();
  const scrolled = byId("values")?.scrollLeft;
  for (const id of ids) if (page.getElementById(id)) replace(byId(id), page.getElementById(id));

  for (const id of open) if (byId(id)) byId(id).open = true;
  if (scrolled && byId("values")) byId("values").scrollLeft = scrolled;
  if (String(ids) === "inputs") byId("result").classList.add("stale");
  sync();
  if (saved) return;
  if (live || choosing) return refocus();

  const [wanted] = ["[aria-invalid]", ".error", "[data-focus]"].flatMap((kind) => all(kind));
  if (wanted) reveal(wanted);
  else if (ids.includes("result") && byId("result").childElementCount) reveal(byId("result"), "start");
  else refocus();
}

/** The file at a download's address, or else a notice. Left to the browser, a download that fails would say nothing. */
export async function fetched(address, withTable = false) {
  const body = new FormData();
  body.set("file", heldFile("file") ?? "");
  try {
    const response = await fetch(address, withTable ? { method: "POST", body } : {});
    if (!response.ok) return showNotice(await parsed(response));
    const [, name] = response.headers.get("Content-Disposition").match(/filename="(.*)"/);
    return new File([await response.blob()], name, { type: response.headers.get("Content-Type") });
  } catch {
    say("unreachable");
  }
}

export async function download(link) {
  const withTable = "withTable" in link.dataset;
  if (withTable) document.body.ariaBusy = "true";
  const file = await fetched(link.href, withTable);
  if (!queue.length) document.body.ariaBusy = null;
  if (!file) return;
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
