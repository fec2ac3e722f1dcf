// DOM helpers. Strings become only text nodes and attribute values, never markup.

export const getElement = (id) => document.getElementById(id);

export const createHtml = (tag, attributes, ...children) =>
  populateElement(document.createElement(tag), attributes, children);

export const createSvg = (tag, attributes, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const formatPercent = (fraction) => `${Math.round(fraction * 100)}%`;

/** Create a bar with a percentage for `fraction`, from 0 to 1. `className` selects its colour. */
export const createMeter = (fraction, className) =>
  createHtml(
    "span",
    { class: `meter ${className}` },
    createHtml("i", { style: { "--fraction": fraction } }),
    createHtml("span", {}, formatPercent(fraction)),
  );

/**
 * Set the attributes of `element` and append `children`, skipping falsy ones other than 0. `style` holds CSS
 * custom properties: the Content Security Policy forbids the `style` attribute, but allows `setProperty`.
 */
function populateElement(element, { style = {}, onclick = null, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  element.onclick = onclick;
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}
