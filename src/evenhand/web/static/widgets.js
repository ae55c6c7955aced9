// What the page does without asking the server.

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const byId = (id) => document.getElementById(id);
const showOnly = (elements, shown) => elements.forEach((element, index) => (element.hidden = !shown(index)));

/** Show one of the messages that the page holds ready. */
export function say(message, place = "notice") {
  byId(place).replaceChildren(byId(message).content.cloneNode(true));
}

/** Make the page agree with its controls. */
export function sync() {
  const fields = document.forms.form?.elements ?? {};
  if (fields.tab) showOnly(all(".pane"), (index) => index === Number(fields.tab.value));
  if (fields.regions) showOnly(all(".region"), (index) => index < fields.regions.valueAsNumber);
  if (fields.step) syncSteps(fields.step);
  all(".slider output").forEach(syncSlider);
  all(".cake .grid-of-values tbody tr").forEach(syncBars);
}

/** Open one private page alone or, with 0, close it. No field holds this, so nothing can bring it back. */
export function showPrivate(wanted) {
  const panes = all(".pane");
  const left = panes.findIndex((pane) => !pane.hidden);
  showOnly(panes, (index) => index === wanted);
  const next = wanted ? panes[wanted].querySelector("[data-pane]") : byId(`open-${left}`);
  if (next) reveal(next, wanted ? "start" : "nearest");
}

function syncSlider(output) {
  const slider = byId(output.htmlFor.value);
  // A slider with an action of its own moves through positions, and the server says what each stands for.
  if (!slider.dataset.action) {
    output.value = slider.valueAsNumber.toLocaleString(document.documentElement.lang, { style: output.dataset.style });
  }
  slider.ariaValueText = output.value;
}

function syncSteps(slider) {
  const last = slider.value === slider.max;
  byId("ending").hidden = !last;
  // Not `disabled`, which would drop the keyboard's place.
  byId("step-back").ariaDisabled = slider.value === slider.min;
  byId("step-next").ariaDisabled = last;
}

/** Draw a person's values as bars behind the numbers. It is only a sketch: the server reads them properly. */
function syncBars(row) {
  const cells = all("td input", row);
  const values = cells.map((cell) => Math.max(Number(cell.value.replace(",", ".")) || 0, 0));
  const highest = Math.max(...values) || 1;
  cells.forEach((cell, index) => cell.style.setProperty("--bar", values[index] / highest));
}

export function step(by) {
  byId("step").stepUp(by);
  byId("step").dispatchEvent(new Event("input", { bubbles: true }));
}

/** Unfold, show and focus an element. */
export function reveal(element, block = "nearest") {
  const folded = element.closest("details");
  if (folded) folded.open = true;
  if (element.name === "tab") element.click();
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: element.matches("section") ? "start" : block, inline: "nearest" });
  // On a small screen, a field can be in sight while its error is not.
  if (element.ariaInvalid) byId(element.getAttribute("aria-describedby"))?.scrollIntoView({ block: "nearest" });
}

/** An error goes once its field is changed. */
export function clearError(control) {
  const faulty = control.closest("[aria-invalid]");
  if (!faulty) return;
  byId(faulty.getAttribute("aria-describedby"))?.remove();
  faulty.removeAttribute("aria-invalid");
}

/** Of two values, one is yes and the other no, so the first answer gives the second. */
export function pairMeanings(answer) {
  const rows = all(".meaning", answer.closest(".meanings"));
  const other = rows.find((row) => !row.contains(answer));
  const opposite = { yes: "no", no: "yes" }[answer.value];
  if (rows.length === 2 && opposite && !other.querySelector("[value=unknown]:checked")) {
    other.querySelector(`[value=${opposite}]`).checked = true;
  }
}

/** The arrows up and down, and Enter, move between rows, as in a spreadsheet. */
export function moveInGrid(event) {
  const by = { ArrowUp: -1, ArrowDown: 1, Enter: 1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const [row, column] = event.target.dataset.place.split(",").map(Number);
  const cell = byId(`cell-${row + by}-${column}`);
  cell?.focus();
  cell?.select();
}
