// Connects a page's controls to its form. No wording lives here: every sentence comes from the server.

import { arrive } from "./arriving.js";
import { sweepFiles } from "./memory.js";
import { download, fetched, requestOf, send } from "./sending.js";
import { checkpoint, showSteps, travel } from "./undo.js";
import { all, byId, clearError, moveInGrid, pairMeanings, reveal, say, showPrivate, step, sync } from "./widgets.js";
import { carry, handOver, heldFile, saveWork, slotOf, startAfresh } from "./work.js";

function open(input, file) {
  const slot = slotOf(input.dataset.action);
  const limit = document.forms.form.dataset.megabytes * 1e6;
  const beside = slot === "file" ? byId("do-detach") && heldFile("attachment") : heldFile("file");
  if (file?.size + (beside?.size ?? 0) > limit) {
    say(file.size > limit ? "too-large" : "too-large-together", `${slot}-problem`);
    reveal(byId(`${slot}-problem`));
  } else if (file) {
    send({ ...requestOf(input), file });
  }
  // Otherwise choosing the same file again, after mending it, would not count as a change.
  input.value = "";
}

function undoOrRedo(way) {
  const extra = !document.body.ariaBusy && travel(way);
  if (extra) send({ action: "redraw", swap: ["inputs"], extra });
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  send({ action: "run", swap: (event.submitter?.dataset.swap ?? "inputs result").split(" ") });
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  if (control?.matches("button[data-action]")) {
    event.preventDefault();
    send(requestOf(control));
  } else if (control?.matches("#undo, #redo")) {
    undoOrRedo(control.id);
  } else if (control?.id === "afresh") {
    if (confirm(control.dataset.question)) startAfresh();
  } else if (control?.matches("a[data-carry]")) {
    event.preventDefault();
    carry(control);
  } else if (control?.matches("a[data-attach]")) {
    event.preventDefault();
    fetched(control.dataset.attach).then((file) => file && handOver(control, file));
  } else if (control?.matches("a[download]")) {
    event.preventDefault();
    download(control);
  } else if (control?.matches("[data-pane]")) {
    // The page moves under a double click, whose second half may land on somebody else's button.
    if (event.detail < 2) showPrivate(Number(control.dataset.pane));
  } else if (control?.matches("[data-step]")) {
    step(Number(control.dataset.step));
    saveWork();
  } else if (control?.id === "language" && document.forms.form) {
    event.preventDefault();
    send({ action: "redraw", swap: ["shell"], lang: control.hreflang });
  } else if (control?.matches('form a[href^="#"]')) {
    event.preventDefault();
    reveal(byId(control.hash.slice(1)));
  }
});

document.addEventListener("input", ({ target }) => {
  clearError(target);
  if (target.matches(".meanings input")) pairMeanings(target);
  if (target.matches("[data-live] *, [type=range][data-action]")) send({ ...requestOf(target), live: true });
  else if (target.matches("#inputs :not([type=file])")) byId("result").classList.add("stale");
  sync();
  showSteps();
  saveWork();
});

document.addEventListener("change", ({ target }) => {
  checkpoint();
  if (target.type === "file") open(target, target.files[0]);
  else if (target.matches("[data-action]:not([type=range])")) send(requestOf(target));
});

document.addEventListener("keydown", (event) => {
  if (event.target.dataset?.place) moveInGrid(event);
  const key = (event.ctrlKey || event.metaKey) && event.target.closest("#values") && event.key.toLowerCase();
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
});

// The browser leaves a cell where it is if a sliver of it shows.
document.addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab") target.closest("#values :is(th, td)")?.scrollIntoView({ block: "nearest", inline: "nearest" });
});

document.addEventListener("paste", (event) => {
  const place = event.target.dataset?.place;
  const clipboard = event.clipboardData.getData("text/plain");
  if (!place || !/[\t\n]/.test(clipboard.trim())) return;
  event.preventDefault();
  send({ action: `paste:${place}`, swap: ["inputs"], extra: [["clipboard", clipboard]] });
});

// A file may be dropped anywhere on a page that takes one. Left alone, the browser would leave the page to show it.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const input = event.target.closest?.(".drop")?.querySelector("[type=file]") ?? byId("file");
    if (!input || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") open(input, event.dataTransfer.files[0]);
  });
}

// A page that the browser has kept whole may be behind the tab's language and work.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// And it is shown as it was left until that reload is done.
addEventListener("pagehide", () => byId("open-1") && showPrivate(0));

// A cell that is being typed in is a step too.
addEventListener("pagehide", () => checkpoint());

// The place that a link points to is drawn only once the work is back.
const place = location.hash.slice(1);
// A file that was chosen before this script arrived has had its change already.
const early = all("[type=file]").filter(({ files }) => files.length).map((input) => [input.id, input.files[0]]);
await arrive();
for (const [id, file] of early) open(byId(id), file);
if (place && byId(place)) reveal(byId(place));
await sweepFiles();
