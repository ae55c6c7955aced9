// Undo and redo for the grid of values. A step is one cell's typing, or one answer from the server.

import { recall, remember } from "./memory.js";
import { all, byId } from "./widgets.js";
import { savedWork } from "./work.js";

const STEPS = `steps ${location.pathname}`;
const MOST_STEPS = 100;
/** In characters. The tab's room is for the work itself first. */
const MOST_KEPT = 500_000;
const steps = (savedWork() && recall(STEPS)) ?? { undo: [], redo: [] };
const grid = () => JSON.stringify(all("#values [name]").map(({ name, value }) => [name, value]));
let current = grid();

/** End a step. Without `counts`, the grid is the same one drawn again, perhaps in another language. */
export function checkpoint(counts = true) {
  if (!byId("undo")) return;
  if (counts && grid() !== current) {
    steps.undo = [...steps.undo, current].slice(-MOST_STEPS);
    steps.redo = [];
  }
  current = grid();
  const fitting = (list) => list.slice(-Math.ceil(MOST_KEPT / current.length));
  remember(STEPS, { undo: fitting(steps.undo), redo: fitting(steps.redo) });
  showSteps();
}

export function showSteps() {
  if (!byId("undo")) return;
  const typing = grid() !== current;
  byId("undo").ariaDisabled = !typing && !steps.undo.length;
  byId("redo").ariaDisabled = typing || !steps.redo.length;
}

/** The grid's fields one step away, if there is such a step. `way` is "undo" or "redo". */
export function travel(way) {
  checkpoint();
  if (!steps[way].length) return null;
  steps[way === "undo" ? "redo" : "undo"].push(current);
  return JSON.parse(steps[way].pop());
}
