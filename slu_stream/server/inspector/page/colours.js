// Assigns each concept a hue, which is the same in every panel until the page is reloaded.

const HUES = [265, 155, 65, 345, 205, 110, 305, 25, 180, 235];
const hueByConcept = new Map();

/** Return the CSS custom properties for a `.concept-colour` element; grey if there is no `concept`. */
export function getConceptStyle(concept) {
  if (!concept) return { "--chroma-scale": 0 };
  if (!hueByConcept.has(concept)) hueByConcept.set(concept, HUES[hueByConcept.size % HUES.length]);
  return { "--hue": hueByConcept.get(concept), "--chroma-scale": 1 };
}
