// Posts the form, one request at a time, and swaps parts of the answer into the page.

import { remember } from "./memory.js";
import { checkpoint } from "./undo.js";
import { all, byId, reveal, say, sync } from "./widgets.js";
import { bookmark, fields, heldFile, holdFile, saveWork, unfolded } from "./work.js";

const WITHOUT_FILE = ["refresh", "slide", "redraw", "example"];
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
  const holding = request.file && holdFile(request.file);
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
  if (resuming && heldFile() && request.action === "redraw") send(requestOf(resuming));
  await holding;
}

function post({ action, file, extra = [], saved, lang = document.documentElement.lang }) {
  const body = new FormData();
  const replaced = new Set(extra.map(([name]) => name));
  for (const field of [...(saved?.fields ?? fields()).filter(([name]) => !replaced.has(name)), ...extra]) body.append(...field);
  body.set("action", action);
  if (narrow.matches) body.set("narrow", "yes");
  file ??= WITHOUT_FILE.includes(action) ? null : heldFile();
  if (file) body.set("file", file);
  return fetch(`?lang=${lang}`, { method: "POST", body });
}

const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
const showNotice = (page) => byId("notice").replaceChildren(...page.getElementById("notice").childNodes);

function swap({ swap: ids, live, saved }, page) {
  const focused = document.activeElement;
  const open = saved?.unfolded ?? unfolded();
  const scrolled = byId("values")?.scrollLeft;
  for (const id of ids) if (page.getElementById(id)) byId(id).replaceWith(page.getElementById(id));

  for (const id of open) if (byId(id)) byId(id).open = true;
  if (scrolled && byId("values")) byId("values").scrollLeft = scrolled;
  if (String(ids) === "inputs") byId("result").classList.add("stale");
  sync();
  if (live || saved) return;

  const [wanted] = ["[aria-invalid]", ".error", "[data-focus]"].flatMap((kind) => all(kind));
  if (wanted) reveal(wanted);
  else if (ids.includes("result") && byId("result").childElementCount) reveal(byId("result"), "start");
  else if (focused.id && byId(focused.id)) refocus(byId(focused.id), focused);
}

function refocus(control, old) {
  control.focus({ preventScroll: true });
  if (typeof old.selectionStart === "number") control.setSelectionRange(old.selectionStart, old.selectionEnd);
}

/** Left to the browser, a download that fails would say nothing. */
export async function download(link) {
  try {
    const response = await fetch(link.href);
    if (!response.ok) return showNotice(await parsed(response));
    const [, name] = response.headers.get("Content-Disposition").match(/filename="(.*)"/);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch {
    say("unreachable");
  }
}
