// Stores a dialogue's recent turns, and renders the selected update of the selected turn.

import { renderAlignment } from "./alignment.js";
import { renderCandidates } from "./candidates.js";
import { createHtml, formatPercent, getElement } from "./dom.js";
import { renderFrames } from "./frames.js";
import { renderGraph } from "./graph.js";
import { renderConfidence, renderReading } from "./reading.js";

const MAX_TURNS = 30;
const MAX_UPDATES_PER_TURN = 100;
const EMPTY_RESULT = { text: "", frames: [], segments: [] };
const NO_EXPLANATION_MESSAGE = "Not drawn: this turn is too long, or ended before you joined.";

/** The result panels and the list of turns. It shows the latest update unless the user has pinned one. */
export class DialogueView {
  #turns = [];
  #pinnedSelection = null; // { turn, updateIndex }, or null to follow the latest update.
  #isRenderScheduled = false;

  constructor() {
    getElement("update").oninput = ({ target }) =>
      this.#pinUpdate(this.#getSelection().turn, target.valueAsNumber);
  }

  clearTurns() {
    this.#turns = [];
    this.followLatest();
  }

  followLatest() {
    this.#pinnedSelection = null;
    this.#scheduleRender();
  }

  addResult(result) {
    if (this.#turns.at(-1)?.number !== result.turn) {
      this.#turns = [...this.#turns.slice(1 - MAX_TURNS), { number: result.turn, updates: [] }];
    }
    const { updates } = this.#turns.at(-1);
    if (updates.push(result) > MAX_UPDATES_PER_TURN) updates.shift();
    this.#scheduleRender();
  }

  cancelTurn(number) {
    const turn = this.#turns.at(-1);
    if (turn?.number === number) turn.isCancelled = true;
    this.#scheduleRender();
  }

  #pinUpdate(turn, updateIndex) {
    const isLatest = turn === this.#turns.at(-1) && updateIndex === turn.updates.length - 1;
    this.#pinnedSelection = isLatest ? null : { turn, updateIndex };
    this.#scheduleRender();
  }

  #getSelection() {
    const turn = this.#turns.at(-1) ?? { updates: [EMPTY_RESULT] };
    return this.#pinnedSelection ?? { turn, updateIndex: turn.updates.length - 1 };
  }

  /** Render at most once per animation frame, since results can arrive much faster. */
  #scheduleRender() {
    if (this.#isRenderScheduled) return;
    this.#isRenderScheduled = true;
    requestAnimationFrame(() => {
      this.#isRenderScheduled = false;
      this.#renderSelection(this.#getSelection());
    });
  }

  #renderSelection({ turn, updateIndex }) {
    const result = turn.updates[updateIndex];
    getElement("reading").replaceChildren(...renderReading(result));
    getElement("result-confidence").replaceChildren(...renderConfidence(result));
    getElement("frames").replaceChildren(...renderFrames(turn.updates, updateIndex));
    for (const [id, renderPanel] of [
      ["graph", renderGraph],
      ["alignment", renderAlignment],
      ["candidates", renderCandidates],
    ]) {
      getElement(id).dataset.empty =
        result.text && !result.explanation ? NO_EXPLANATION_MESSAGE : "No words.";
      getElement(id).replaceChildren(...(result.explanation ? renderPanel(result.explanation) : []));
      if (!result.final) getElement(id).scrollLeft = getElement(id).scrollWidth; // Scroll to the latest words.
    }
    getElement("state").textContent = turn.number
      ? `turn ${turn.number} · ${formatTurnState(turn, result)}`
      : "";
    getElement("scrubber").hidden = turn.updates.length < 2;
    getElement("position").textContent = `update ${updateIndex + 1} of ${turn.updates.length}`;
    Object.assign(getElement("update"), { max: turn.updates.length - 1, value: updateIndex });
    this.#renderTurnList(turn);
  }

  /** Items are reused, because a click is lost if its button is replaced before the mouse is released. */
  #renderTurnList(selectedTurn) {
    for (const turn of this.#turns) {
      turn.button ??= createHtml("button", { onclick: () => this.#pinUpdate(turn, turn.updates.length - 1) });
      turn.listItem ??= createHtml("li", {}, turn.button);
      turn.button.setAttribute("aria-current", turn === selectedTurn);
      const { text, frames } = turn.updates.at(-1);
      const summary = turn.isCancelled
        ? "cancelled"
        : frames.map(({ intent }) => intent ?? "entities").join(", ");
      turn.button.replaceChildren(
        createHtml("b", {}, turn.number),
        createHtml("span", {}, text),
        createHtml("em", {}, summary),
      );
      if (!turn.listItem.isConnected) getElement("turns").prepend(turn.listItem);
    }
    while (getElement("turns").children.length > this.#turns.length) getElement("turns").lastChild.remove();
  }
}

function formatTurnState(turn, result) {
  if (result.final) return result.reason ? `final, ${result.reason}` : "final";
  if (turn.isCancelled && result === turn.updates.at(-1)) return "cancelled";
  return `partial, ${formatPercent(result.complete ?? 0)} complete`;
}
