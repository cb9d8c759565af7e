// Builds elements. Strings only ever become text, so a name cannot become markup.

const SVG = new Set(["svg", "use", "rect", "path", "text", "g"]);

/** `h("a.button", {href}, "text")`. Attributes that begin with `on` are listeners. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((property) => element.style.setProperty(...property));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

/** Scrolls a list, and not the page, so that its current item shows. */
export function reveal(list) {
  const current = list?.querySelector(".current");
  if (list) list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
}

const ARROWS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export function onArrows(step) {
  addEventListener("keydown", (event) => {
    if (event.key in ARROWS && !event.altKey && !event.target.matches?.("input, select")) {
      event.preventDefault();
      step(ARROWS[event.key]);
    }
  });
}
