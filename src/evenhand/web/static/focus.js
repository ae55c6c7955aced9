// Keeps the keyboard's place while parts of the page are drawn again.

import { all, byId } from "./widgets.js";

const stops = () => all("a[href], button:enabled, input, select, textarea, summary").filter((stop) => stop.getClientRects().length);
const lineage = (element, top) => (element === top ? [top] : [element, ...lineage(element.parentElement, top)]);
const wording = (list) => JSON.stringify([...list.options].map(({ value, text }) => [value, text]));

/** A list forgets the letters typed into it, and closes, if it leaves the page. So the page changes around it. */
export function replace(part, fresh) {
  const list = document.activeElement;
  const twin = list.matches("select") && part.contains(list) && all("select", fresh).find(({ id }) => id === list.id);
  if (!twin || wording(twin) !== wording(list)) return part.replaceWith(fresh);
  const [olds, news] = [lineage(list, part), lineage(twin, fresh)];
  if (String(olds.map((old) => old.tagName)) !== String(news.map((each) => each.tagName))) return part.replaceWith(fresh);

  if (list.value !== twin.value) list.value = twin.value;
  olds.forEach((old, level) => {
    for (const name of old.getAttributeNames()) if (!news[level].hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of news[level].attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    if (old === part) return;
    for (const node of [...old.parentNode.childNodes]) if (node !== old) node.remove();
    const siblings = [...news[level].parentNode.childNodes];
    old.before(...siblings.slice(0, siblings.indexOf(news[level])));
    old.after(...siblings.slice(siblings.indexOf(news[level]) + 1));
  });
}

/** Gives a function that puts the focus back: on the same control or, if that has gone, on what stands in its place. */
export function markFocus() {
  const old = document.activeElement;
  const place = stops().indexOf(old);
  const top = old.getBoundingClientRect().top;
  return () => {
    if (old.isConnected) return;
    const same = old.id && byId(old.id);
    if (same) same.focus({ preventScroll: true });
    if (same !== document.activeElement) return stops()[place]?.focus();
    if (typeof old.selectionStart === "number") same.setSelectionRange(old.selectionStart, old.selectionEnd);
    // It may have been pushed off the screen, but the user may also have scrolled away from it.
    if (top >= 0 && top < innerHeight) same.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
}
