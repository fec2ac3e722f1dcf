// Renders the Candidates panel: the reason for the winner, and each ranked candidate with its score terms.

import { createHtml } from "./dom.js";
import { renderUnmatchedWords } from "./reading.js";

const MAX_DECISIVE_TERMS = 3;
const MIN_TERM_MAGNITUDE = 0.005; // A smaller term rounds to zero.

/**
 * @param {object} explanation A result's `explanation`, whose candidates are in descending order of score.
 * @returns {HTMLElement[]} The decision and the list, or nothing if there are no candidates.
 */
export function renderCandidates({ candidates = [] }) {
  if (!candidates.length) return [];
  return [
    createHtml("p", { class: "decision" }, renderDecision(candidates)),
    createHtml("ol", {}, candidates.map(renderCandidate)),
  ];
}

function renderDecision([winner, runnerUp]) {
  if (winner.violation) {
    return ["No action: the best candidate is forbidden by ", renderViolation(winner.violation)];
  }
  if (!runnerUp) return "The only candidate wins.";
  const [winnerTerms, runnerUpTerms] = [winner, runnerUp].map(
    ({ score_terms: terms }) => new Map(Object.entries(terms)),
  );
  const differences = Array.from(new Set([...winnerTerms.keys(), ...runnerUpTerms.keys()]), (name) => [
    name,
    (winnerTerms.get(name) ?? 0) - (runnerUpTerms.get(name) ?? 0),
  ]);
  const terms = sortTerms(differences).slice(0, MAX_DECISIVE_TERMS);
  const margin = (winner.score - runnerUp.score).toFixed(2);
  return [
    `The first wins by ${margin}.`,
    terms.length > 0 && " It differs most from the second in ",
    ...terms.map(renderTerm),
  ];
}

function renderCandidate(candidate) {
  const { generators, text, frames, score, score_terms: terms, violation } = candidate;
  return createHtml(
    "li",
    { class: violation ? "forbidden" : "" },
    createHtml("b", { class: "score" }, score.toFixed(2)),
    createHtml(
      "div",
      {},
      createHtml("p", { class: "frames" }, frames.length ? frames.map(renderFrame) : "no action"),
      createHtml(
        "p",
        { class: "source" },
        text && createHtml("q", { dir: "auto" }, text),
        createHtml("span", { class: "generators" }, generators.join(" → ")),
        renderUnmatchedWords(candidate),
        violation && createHtml("span", {}, "forbidden by ", renderViolation(violation)),
      ),
    ),
    createHtml("p", { class: "terms" }, sortTerms(Object.entries(terms)).map(renderTerm)),
  );
}

function renderFrame({ intent, slots }) {
  const slotTexts = slots.map(({ name, value }) => `${name}=${value ?? "?"}`);
  return createHtml("span", {}, createHtml("b", {}, intent ?? "entities"), `(${slotTexts.join(", ")})`);
}

function renderViolation(violation) {
  return createHtml("b", { class: "violation" }, violation);
}

function renderTerm([name, value]) {
  return createHtml(
    "span",
    { class: `term ${value > 0 ? "positive" : "negative"}` },
    `${name} `,
    createHtml("b", {}, `${value > 0 ? "+" : ""}${value.toFixed(2)}`),
  );
}

/** Return the [name, value] pairs of `terms` that do not round to zero, by descending magnitude. */
function sortTerms(terms) {
  return terms
    .filter(([, value]) => Math.abs(value) >= MIN_TERM_MAGNITUDE)
    .sort(([, first], [, second]) => Math.abs(second) - Math.abs(first));
}
