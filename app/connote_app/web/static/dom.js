// Builds elements. A string is only ever a text node or an attribute's value, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

/** Replace an element's children. Lists are flattened, and what is null or false is left out. */
export function put(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** `h("p.note", {title}, ...children)`: a tag, with its classes after dots. */
export function h(selector, attributes, ...children) {
  return make(document.createElement.bind(document), selector, attributes, children);
}

export function svg(selector, attributes, ...children) {
  return make(
    (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag),
    selector,
    attributes,
    children,
  );
}

function make(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const element = fill(create(tag), attributes, children);
  if (classes.length) element.classList.add(...classes);
  return element;
}
