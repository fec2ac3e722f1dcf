// Renders the Reading panel: the result's text with its concepts, its confidence and its unmatched words.

import { getSpanText } from "./client/dialogue.js";
import { getConceptStyle } from "./colours.js";
import { createHtml, createMeter } from "./dom.js";

/**
 * @param {object} result A `result` message.
 * @returns {Array<string | HTMLElement>} The unlabelled text, and a `mark` element for each segment.
 */
export function renderReading({ text, segments }) {
  const characters = Array.from(text); // Offsets count code points, and a string's indices do not.
  const sliceText = (start, end) => characters.slice(start, end).join("");
  const children = [];
  let offset = 0;
  for (const { concept, start, end } of segments) {
    const mark = createHtml(
      "mark",
      { class: "concept-colour", style: getConceptStyle(concept), "data-concept": concept },
      sliceText(start, end),
    );
    children.push(sliceText(offset, start), mark);
    offset = end;
  }
  return [...children, sliceText(offset)].filter(Boolean);
}

/**
 * @param {object} result A `result` message.
 * @returns {HTMLElement[]} Its confidence and its unmatched words, or nothing if it has no text.
 */
export function renderConfidence(result) {
  if (!result.text) return [];
  const meter = createHtml("span", {}, "confidence", createMeter(result.confidence ?? 0, "confidence"));
  return [meter, renderUnmatchedWords(result)].filter(Boolean);
}

/** Return an element that quotes the unmatched spans of a result or a candidate, or null if it has none. */
export function renderUnmatchedWords({ text, unmatched_spans: spans }) {
  if (!spans.length) return null;
  const quotes = spans.map((span) => createHtml("q", { dir: "auto" }, getSpanText(text, span)));
  return createHtml("span", { class: "unmatched" }, "unmatched", quotes);
}
