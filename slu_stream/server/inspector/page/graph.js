// Renders the word graph as SVG, over a band for each concept of the best path. Lengths are in pixels.

import { getConceptStyle } from "./colours.js";
import { createSvg, formatPercent } from "./dom.js";
import { assignRows, computeNodePositions } from "./layout.js";

const ROW_HEIGHT = 42;
const MIN_CURVE_WIDTH = 23;
const MARGIN = 10;
const CONCEPT_LABEL_HEIGHT = 30;
const ALTERNATIVE_ROW_HEIGHT = 22;
const MAX_ALTERNATIVE_ROWS = 3;

const canvasContext = document.createElement("canvas").getContext("2d");

function measureTextWidth(text, font) {
  canvasContext.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return canvasContext.measureText(text).width;
}

const formatWeight = (arc) => (arc.weight > 0.995 ? "" : arc.weight.toFixed(2).slice(1));
const measureWordLabel = (arc) => measureTextWidth(arc.word, "600 14px") + (formatWeight(arc) ? 22 : 0) + 18;
const getConceptName = (arc) => arc.concept ?? arc.slot ?? "";
const measureConceptLabel = (arc) => measureTextWidth(getConceptName(arc), "600 12px") + 20;

/**
 * @param {object} explanation A result's `explanation`.
 * @returns {SVGElement[]} One image, or nothing if the graph has no arcs.
 */
export function renderGraph({ nodes: nodeCount, word_graph: wordArcs, concept_graph: conceptArcs }) {
  if (!wordArcs.length) return [];
  const bands = mergeBestPathConcepts(conceptArcs);
  const nodeXs = computeNodePositions(nodeCount, [...wordArcs, ...bands], (arc) =>
    arc.words ? measureConceptLabel(arc) : measureWordLabel(arc) + 2 * MIN_CURVE_WIDTH,
  );
  const rows = assignRows(wordArcs);
  const getY = (nodeOrArc) => rows.get(nodeOrArc) * ROW_HEIGHT;
  const top = (Math.min(...rows.values()) - 0.7) * ROW_HEIGHT;
  const bottom = (Math.max(...rows.values()) + 0.5) * ROW_HEIGHT + CONCEPT_LABEL_HEIGHT;
  const alternativeRows = packAlternativeConcepts(conceptArcs, nodeXs);
  const width = nodeXs.at(-1) + 2 * MARGIN;
  const height = bottom - top + alternativeRows.length * ALTERNATIVE_ROW_HEIGHT;
  const arcsInPaintOrder = wordArcs.toSorted((a, b) => a.won - b.won);
  const bestPathNodes = new Set([0, ...wordArcs.filter((arc) => arc.won).map((arc) => arc.target)]);
  const connectedNodes = new Set(wordArcs.flatMap((arc) => [arc.source, arc.target]));
  return [
    createSvg(
      "svg",
      {
        viewBox: `${-MARGIN} ${top} ${width} ${height}`,
        style: { "--width": `${width}px` },
        role: "img",
        "aria-label": "The word graph",
      },
      bands.map((arc) => renderConcept(arc, nodeXs, top, bottom - top, "band")),
      alternativeRows.flatMap((arcs, rowIndex) => {
        const rowTop = bottom + 4 + rowIndex * ALTERNATIVE_ROW_HEIGHT;
        return arcs.map((arc) =>
          renderConcept(arc, nodeXs, rowTop, ALTERNATIVE_ROW_HEIGHT - 4, "alternative"),
        );
      }),
      arcsInPaintOrder.map((arc) => renderArcPath(arc, nodeXs, getY)),
      arcsInPaintOrder.map((arc) =>
        renderWordLabel(arc, (nodeXs[arc.source] + nodeXs[arc.target]) / 2, getY(arc)),
      ),
      [...connectedNodes].map((node) =>
        createSvg("circle", {
          class: bestPathNodes.has(node) ? "won" : "",
          cx: nodeXs[node],
          cy: getY(node),
          r: 5,
        }),
      ),
    ),
  ];
}

/**
 * Return one arc per band of the best path. A decoder gives a slot's words a separate arc from the rest of
 * their concept, so adjacent arcs of one concept are merged unless both have a slot.
 */
function mergeBestPathConcepts(conceptArcs) {
  const bands = [];
  for (const arc of conceptArcs.filter((arc) => arc.won && getConceptName(arc))) {
    const last = bands.at(-1);
    if (
      last?.target === arc.source &&
      getConceptName(last) === getConceptName(arc) &&
      !(last.slot && arc.slot)
    ) {
      Object.assign(last, { target: arc.target, slot: last.slot ?? arc.slot, score: last.score + arc.score });
      last.words = [...last.words, ...arc.words];
    } else {
      bands.push({ ...arc });
    }
  }
  return bands;
}

/** Render a curve from the source node to the arc's row, a horizontal line, and a curve to the target. */
function renderArcPath(arc, nodeXs, getY) {
  const [sourceX, targetX] = [nodeXs[arc.source], nodeXs[arc.target]];
  const curveWidth = Math.min(3 * MIN_CURVE_WIDTH, (targetX - sourceX - measureWordLabel(arc)) / 2);
  const formatCurve = (x, startY, endY) =>
    `C${x + curveWidth / 2},${startY} ${x + curveWidth / 2},${endY} ${x + curveWidth},${endY}`;
  const pathData = [
    `M${sourceX},${getY(arc.source)}`,
    formatCurve(sourceX, getY(arc.source), getY(arc)),
    `H${targetX - curveWidth}`,
    formatCurve(targetX - curveWidth, getY(arc), getY(arc.target)),
  ].join(" ");
  return createSvg("path", {
    class: arc.won ? "won" : "",
    d: pathData,
    "stroke-width": 1.2 + 2.3 * arc.weight,
  });
}

/** Render the arc's word and weight in a rounded box centred on (`x`, `y`). */
function renderWordLabel(arc, x, y) {
  const width = measureWordLabel(arc);
  return createSvg(
    "g",
    { class: arc.won ? "word won" : "word", transform: `translate(${x} ${y})` },
    createSvg("title", {}, `${formatPercent(arc.weight)} of the weight that leaves node ${arc.source}`),
    createSvg("rect", { x: -width / 2, y: -14, width, height: 28, rx: 14 }),
    createSvg(
      "text",
      { y: 5 },
      createSvg("tspan", { class: "spelling" }, arc.word),
      createSvg("tspan", { class: "arc-weight", dx: 5 }, formatWeight(arc)),
    ),
  );
}

/** Render a concept arc as a box. `className` is "band" on the best path, and otherwise "alternative". */
function renderConcept(arc, nodeXs, top, height, className) {
  const [left, right] = [nodeXs[arc.source] + 2, nodeXs[arc.target] - 2];
  const isBand = className === "band";
  const slotSuffix = arc.slot ? `, slot ${arc.slot}` : "";
  return createSvg(
    "g",
    { class: `${className} concept-colour`, style: getConceptStyle(isBand && getConceptName(arc)) },
    createSvg("title", {}, `${arc.words.join(" ")}: log score ${arc.score.toFixed(2)}${slotSuffix}`),
    createSvg("rect", { x: left, y: top, width: right - left, height, rx: Math.min(12, height / 2) }),
    createSvg("text", { x: (left + right) / 2, y: top + height - (isBand ? 11 : 5) }, getConceptName(arc)),
  );
}

/** Pack the concept arcs off the best path into rows without overlap, first fit, by mean score per word. */
function packAlternativeConcepts(conceptArcs, nodeXs) {
  const getMeanScore = (arc) => arc.score / arc.words.length;
  const isWideEnough = (arc) => measureConceptLabel(arc) <= nodeXs[arc.target] - nodeXs[arc.source] + 16;
  const alternatives = conceptArcs
    .filter((arc) => !arc.won && getConceptName(arc) && isWideEnough(arc))
    .sort((a, b) => getMeanScore(b) - getMeanScore(a));
  const rows = Array.from({ length: MAX_ALTERNATIVE_ROWS }, () => []);
  for (const arc of alternatives) {
    rows
      .find((row) => row.every(({ source, target }) => target <= arc.source || arc.target <= source))
      ?.push(arc);
  }
  return rows.filter((row) => row.length);
}
