// Lays out the word graph: the best path is a straight line, and the other arcs branch off it.
// Nodes are numbered in topological order.

/**
 * @param {number} nodeCount
 * @param {object[]} arcs
 * @param {(arc: object) => number} getMinWidth
 * @returns {number[]} The x of each node, such that every arc is at least `getMinWidth(arc)` wide.
 */
export function computeNodePositions(nodeCount, arcs, getMinWidth) {
  const nodeXs = new Array(nodeCount).fill(0);
  for (const arc of arcs.toSorted((a, b) => a.target - b.target)) {
    nodeXs[arc.target] = Math.max(
      nodeXs[arc.target],
      nodeXs[arc.target - 1],
      nodeXs[arc.source] + getMinWidth(arc),
    );
  }
  return nodeXs;
}

/**
 * @param {object[]} arcs
 * @returns {Map<object | number, number>} The row of each arc and each node. The best path has row 0, and
 *   the other rows are positive or negative.
 */
export function assignRows(arcs) {
  const rows = new Map();
  const occupiedSpans = [];
  const assignPath = (path, row) => {
    occupiedSpans.push({ row, ...getPathSpan(path) });
    for (const arc of path) {
      rows.set(arc, row);
      for (const node of [arc.source, arc.target]) if (!rows.has(node)) rows.set(node, row);
    }
  };

  const bestPath = arcs.filter((arc) => arc.won);
  if (bestPath.length) assignPath(bestPath, 0);
  // Short branches come first, so that long ones enclose them instead of crossing them.
  const otherArcs = arcs
    .filter((arc) => !arc.won)
    .sort((a, b) => getArcLength(a) - getArcLength(b) || b.weight - a.weight);
  for (const arc of otherArcs) {
    if (rows.has(arc)) continue;
    const path = extendToBranch(arc, otherArcs, rows);
    const { source, target } = getPathSpan(path);
    const preferredRow = ((rows.get(source) ?? 0) + (rows.get(target) ?? 0)) / 2;
    const isFree = (row) =>
      !occupiedSpans.some((span) => span.row === row && span.source < target && source < span.target);
    assignPath(path, findNearestFreeRow(preferredRow, isFree));
  }
  return rows;
}

const getArcLength = (arc) => arc.target - arc.source;
const getPathSpan = (path) => ({ source: path[0].source, target: path.at(-1).target });

/** Return the path formed by extending `arc` in both directions until it reaches nodes that have a row. */
function extendToBranch(arc, arcs, rows) {
  const path = [arc];
  while (!rows.has(path[0].source)) {
    const previousArc = arcs.find(({ target }) => target === path[0].source);
    if (!previousArc) break;
    path.unshift(previousArc);
  }
  while (!rows.has(path.at(-1).target)) {
    const nextArc = arcs.find(({ source }) => source === path.at(-1).target);
    if (!nextArc) break;
    path.push(nextArc);
  }
  return path;
}

/** Search outwards from `preferredRow`: on its side of the best path, or on both sides if it is 0. */
function findNearestFreeRow(preferredRow, isFree) {
  const direction = Math.sign(preferredRow) || -1;
  for (let distance = 0; ; distance += 1) {
    const candidates = preferredRow
      ? [Math.trunc(preferredRow) + direction * distance]
      : [-distance, distance];
    const row = candidates.find(isFree);
    if (row !== undefined) return row;
  }
}
