// Keeps the keyboard's place while the elements around it are built afresh.

/** What tells an element from its siblings, wherever it has moved to among them. */
const NAMES = ["id", "data-key", "data-coup", "data-table", "data-topic", "data-on"];

const nameOf = (element) =>
  JSON.stringify([element.tagName, ...NAMES.map((name) => element.getAttribute(name))]);

const childrenNamed = (parent, name) =>
  [...parent.children].filter((child) => nameOf(child) === name);

function pathTo(element, root) {
  if (element === root) return [];
  const [parent, name] = [element.parentElement, nameOf(element)];
  return [...pathTo(parent, root), { name, index: childrenNamed(parent, name).indexOf(element) }];
}

/** Goes as far along the path as still exists. */
function follow([step, ...rest], from) {
  const next = step && childrenNamed(from, step.name)[step.index];
  return next ? follow(rest, next) : from;
}

function focusOnOrAround(element) {
  if (element === document.body) return;
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  if (document.activeElement !== element) focusOnOrAround(element.parentElement);
}

/**
 * Runs `rebuild`, then gives the focus to whatever stands for the element that had it. If that has
 * gone, what held it takes the focus and no neighbour does, so a second Enter presses nothing else.
 */
export function keepingFocus(root, rebuild) {
  const focused = document.activeElement;
  const path = root.contains(focused) && pathTo(focused, root);
  rebuild();
  if (path) focusOnOrAround(focused.isConnected ? focused : follow(path, root));
}
