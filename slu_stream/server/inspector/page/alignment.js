// Renders the aligned hypotheses as one table per segment.

import { getConceptStyle } from "./colours.js";
import { createHtml, createMeter } from "./dom.js";

/**
 * @param {object} explanation A result's `explanation`.
 * @returns {HTMLElement[]} The tables, in which the words of the best path have their concept's colour.
 */
export function renderAlignment({ alignment, word_graph: wordArcs, concept_graph: conceptArcs }) {
  const findBestArc = (arcs, node) => arcs.find((arc) => arc.won && arc.source <= node && node < arc.target);

  function renderCell(word, node) {
    if (word === null) return createHtml("td", { class: "gap" }, "·");
    // Spellings that differ only in case share an arc.
    const isOnBestPath = findBestArc(wordArcs, node)?.word.toLowerCase() === word.toLowerCase();
    if (!isOnBestPath) return createHtml("td", {}, word);
    const style = getConceptStyle(findBestArc(conceptArcs, node)?.concept);
    return createHtml("td", { class: "won concept-colour", style }, word);
  }

  function renderRow({ words, weight, start }) {
    const cells = words.map((word, column) => renderCell(word, start + column));
    return createHtml("tr", {}, createHtml("th", {}, createMeter(weight, "weight")), cells);
  }

  const rowsBySegment = Map.groupBy(alignment, ({ start }) => start);
  return Array.from(rowsBySegment.values(), (rows) => createHtml("table", {}, rows.map(renderRow)));
}
