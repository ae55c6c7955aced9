// Brings back the tab's language and work when a page is opened, reloaded or gone back to.

import { recall, remember } from "./memory.js";
import { narrow, requestOf, send } from "./sending.js";
import { checkpoint } from "./undo.js";
import { byId, say, sync } from "./widgets.js";
import { restoreFiles, savedWork } from "./work.js";

export async function arrive() {
  const returning = performance.getEntriesByType("navigation")[0].type !== "navigate";
  const lang = (returning && recall("lang")) || document.documentElement.lang;
  const asked = new URLSearchParams(location.search);
  asked.delete("lang");
  let saved = savedWork();
  // Someone who follows a bookmark means its settings.
  if (!returning && asked.size && saved?.bookmark.length && String(asked) !== String(new URLSearchParams(saved.bookmark))) saved = null;
  remember("lang", lang);
  if (!saved && lang !== document.documentElement.lang) {
    asked.set("lang", lang);
    return location.replace(`?${asked}`);
  }
  sync();
  if (!document.forms.form) return;

  // What is typed into the page as it was first drawn would be overwritten.
  document.forms.form.inert = Boolean(saved);
  document.body.ariaBusy = "true";
  const gone = await restoreFiles();
  const controls = document.querySelector("[data-live]");
  if (saved) await send({ action: "redraw", swap: ["shell"], saved, lang });
  // The first page was drawn before the server knew the screen's width.
  else if (controls && narrow.matches) await send({ ...requestOf(controls), live: true });
  else document.body.ariaBusy = null;
  document.forms.form.inert = false;
  checkpoint(false);
  for (const slot of gone) if (byId(`${slot}-problem`)) say("file-gone", `${slot}-problem`);
}
