// Naming a domain: the field that takes a name, and what is said when a name is not quite a domain's.

import { h } from "./dom.js";

/**
 * A field that completes a domain's path. The browser's own list works by keyboard and on phones.
 * `onpick` gets an id, or else the text as typed, for the server to place. `typed()` gives the same.
 */
export function domainPicker(catalog, { id, label, without, onpick }) {
  const offered = catalog.nodes.filter((node) => !without.includes(node));
  const typed = () => {
    const text = field.value.trim();
    const matches = catalog.search(text).filter((node) => offered.includes(node));
    return text && ((catalog.find(text) ?? (matches.length === 1 ? matches[0] : null))?.id ?? text);
  };
  const pick = () => {
    const name = typed();
    field.value = "";
    if (name) onpick(name);
  };
  const field = h("input", {
    id,
    list: `${id}-list`,
    placeholder: `${label}…`,
    "aria-label": label,
    autocomplete: "off",
    oninput: ({ inputType }) => {
      const isChosen = !inputType || inputType === "insertReplacementText";
      if (isChosen && catalog.find(field.value)) pick();
    },
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      pick();
    },
  });
  const options = offered.map((node) => h("option", { value: node.label }));
  return Object.assign(h("span.picker", null, field, h("datalist", { id: `${id}-list` }, options)), {
    typed,
  });
}

/** What became of a name, given `catalog.resolve`'s answer. `addressWith(name)` is the view with another. */
export function nameNote({ name, node, merged, candidates, ambiguous }, addressWith) {
  const note = (...parts) => h("p.note", { role: "status" }, parts);
  if (merged) return note(`“${name}” has no domain of its own in this model, and counts as ${node.label}.`);
  if (node) return null;
  const links = candidates.map((each) => h("a", { href: addressWith(each), dir: "auto" }, each));
  return note(
    ambiguous ? `Several domains are called “${name}”. ` : `This model has no domain “${name}”. `,
    links.length > 0 && h("span.tags", null, "Did you mean", links),
  );
}

export const missingDomain = (found, addressWith) => ({
  title: "No such domain",
  content: [
    h("h1", null, found.ambiguous ? "Which domain?" : "No such domain"),
    nameNote(found, addressWith),
    h(
      "p",
      null,
      h("a", { href: addressWith(null) }, "See all reviews"),
      ", or choose a domain from the tree.",
    ),
  ],
});
