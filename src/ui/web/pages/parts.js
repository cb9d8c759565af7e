// Draws each part of the page again only when what it shows has changed, so typing and clicking are not disturbed.

import { h } from "/dom.js";

/** @typedef {Element | false | null | undefined} Placed */

/** @type {Map<string, { facts: string, element: Element }>} */
const parts = new Map();

/**
 * @param {string} name
 * @param {unknown} shown All that `draw` depends on.
 * @param {() => Element} draw
 */
export function part(name, shown, draw) {
  const facts = JSON.stringify(shown);
  const old = parts.get(name);
  if (old?.facts === facts) return old.element;
  const element = draw();
  parts.set(name, { facts, element });
  return element;
}

/**
 * Gives an element these children. Those that it has already stay in the page, and so keep the focus.
 * @param {Element} parent
 * @param {Placed[]} children
 */
export function place(parent, ...children) {
  const wanted = children.filter((child) => child instanceof Element);
  for (const child of [...parent.children]) {
    if (!wanted.includes(child)) child.remove();
  }
  for (const [index, child] of wanted.entries()) {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  }
  return parent;
}

/**
 * A part that only holds others.
 * @param {string} name
 * @param {string} selector
 * @param {Placed[]} children
 */
export function group(name, selector, ...children) {
  const parent = part(name, selector, () => h(selector));
  return place(parent, ...children);
}
