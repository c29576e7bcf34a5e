// Building elements. Strings become text nodes, so nobody's text is ever read as markup.

import { keepingFocus } from "./focus.js";

const SVG = "http://www.w3.org/2000/svg";
const signatures = new WeakMap();

const present = (children) => children.flat(2).filter((child) => child || child === 0);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...present(children));
  return element;
}

/** `h("p.note.small", {id: "x"}, "text")`. Children that are false or null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = fill(document.createElement(tag), attributes, children);
  if (classes.length) element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

export const byId = (id) => document.getElementById(id);

/** Keeps the focus. Give a `data-key` to each item of a list whose order can change. */
export function put(element, ...children) {
  keepingFocus(element, () => element.replaceChildren(...present(children)));
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Rebuilds only when the facts or the language change, which spares focus and screen readers. */
export function redraw(element, facts, build) {
  const signature = JSON.stringify([document.documentElement.lang, facts]);
  if (signatures.get(element) === signature) return;
  signatures.set(element, signature);
  put(element, build());
}

/** Unlike `disabled`, this keeps the keyboard's place from one coup to the next. */
export function setEnabled(element, enabled) {
  element.setAttribute("aria-disabled", String(!enabled));
}

export function download(name, type, text) {
  const url = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
