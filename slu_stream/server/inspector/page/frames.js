// Renders the frames of one update, with each intent's and slot's confidence and stability over the turn.

import { getConceptStyle } from "./colours.js";
import { createHtml, createMeter, createSvg } from "./dom.js";

const SPARKLINE_WIDTH = 64;
const SPARKLINE_HEIGHT = 20;
const SIGNALS = ["confidence", "stability"];

/**
 * @param {object[]} updates The turn's results, oldest first.
 * @param {number} selectedIndex The index of the result to render.
 * @returns {HTMLElement[]} One table, or nothing if the result has no frames.
 */
export function renderFrames(updates, selectedIndex) {
  const { frames, segments, final } = updates[selectedIndex];
  if (!frames.length) return [];

  /** `item` is a frame or a slot, and `findItem(update)` returns its counterpart in another update. */
  function renderRow(className, item, label, findItem) {
    const series = updates.map((update) => getSignals(findItem(update), update.final));
    const meters = SIGNALS.map((signal) =>
      createHtml("td", {}, createMeter(getSignals(item, final)[signal], signal)),
    );
    return createHtml(
      "tr",
      { class: className },
      createHtml("th", {}, label),
      meters,
      createHtml("td", {}, renderSparkline(series, selectedIndex)),
    );
  }

  function renderFrame(frame) {
    const findSameIntent = (update) => update.frames.filter(({ intent }) => intent === frame.intent);
    const renderSlotRow = (slot) => {
      const isSameSlot = ({ name, value }) => name === slot.name && value === slot.value;
      const findSlot = (update) =>
        findSameIntent(update)
          .flatMap(({ slots }) => slots)
          .find(isSameSlot);
      return renderRow("slot", slot, renderSlotLabel(slot, segments), findSlot);
    };
    const intentRow = renderRow(
      "intent",
      frame,
      [frame.intent ?? "entities", frame.is_addition && createHtml("span", { class: "note" }, "addition")],
      (update) => findSameIntent(update)[0],
    );
    return createHtml(
      "tbody",
      {},
      intentRow,
      frame.slots.map(renderSlotRow),
      frame.missing_slots.map(renderMissingSlotRow),
    );
  }

  const headings = ["", ...SIGNALS, "over time"].map((name, column) =>
    createHtml("th", { class: SIGNALS[column - 1] ?? "" }, name),
  );
  return [
    createHtml("table", {}, createHtml("thead", {}, createHtml("tr", {}, headings)), frames.map(renderFrame)),
  ];
}

/** Return the signals of a frame or slot. Both are 0 if it is absent, and stability is 1 in a final. */
function getSignals(item, isFinal) {
  return { confidence: item?.confidence ?? 0, stability: item && isFinal ? 1 : (item?.stability ?? 0) };
}

function renderMissingSlotRow(name) {
  const label = [
    createHtml("span", { class: "name" }, name),
    createHtml("span", { class: "note" }, "missing"),
  ];
  return createHtml(
    "tr",
    { class: "missing-slot" },
    createHtml("th", { colspan: SIGNALS.length + 2 }, label),
  );
}

function renderSlotLabel({ name, value, text, start, multiple }, segments) {
  const concept = segments.find((segment) => segment.start <= start && start < segment.end)?.concept;
  const valueText = String(value ?? "?");
  return [
    createHtml("span", { class: "name" }, multiple ? `${name}[]` : name),
    createHtml("span", { class: "value concept-colour", style: getConceptStyle(concept) }, valueText),
    text && text.toLowerCase() !== valueText.toLowerCase() && createHtml("q", {}, text),
  ];
}

/** Plot each signal of `series` as a line, with a dot at `selectedIndex`. */
function renderSparkline(series, selectedIndex) {
  const getX = (index) => (series.length > 1 ? index / (series.length - 1) : 1) * SPARKLINE_WIDTH;
  const getY = (probability) => (1 - probability) * SPARKLINE_HEIGHT;
  const [width, height] = [SPARKLINE_WIDTH + 6, SPARKLINE_HEIGHT + 6];
  return createSvg(
    "svg",
    { class: "sparkline", viewBox: `-3 -3 ${width} ${height}`, width, "aria-hidden": true },
    SIGNALS.flatMap((signal) => [
      createSvg("polyline", {
        class: signal,
        points: series.map((point, index) => `${getX(index)},${getY(point[signal])}`).join(" "),
      }),
      createSvg("circle", {
        class: signal,
        cx: getX(selectedIndex),
        cy: getY(series[selectedIndex][signal]),
        r: 2.5,
      }),
    ]),
  );
}
