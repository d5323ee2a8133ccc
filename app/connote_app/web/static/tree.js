// The searchable tree of domains, with the keys of the ARIA tree pattern.

import { h, put } from "./dom.js";
import { counted, whole } from "./format.js";
import { address, go } from "./route.js";

const OPEN_UP_TO = 40;
const wide = matchMedia("(min-width: 56rem)");

export function domainTree(catalog) {
  const reviewed = catalog.nodes.filter(({ reviews }) => reviews > 0);
  const open = new Set(reviewed.length <= OPEN_UP_TO ? reviewed : [catalog.root]);
  let selected = catalog.root;
  let ranking = null;
  let rows = new Map();

  const search = h("input", {
    type: "search",
    placeholder: "Find a domain",
    "aria-label": "Find a domain",
    oninput: () => draw(),
  });
  const list = h("div.tree", { role: "tree", "aria-label": "Domains", onkeydown: move });
  const status = h("p.hint", { role: "status" });
  const panel = h(
    "details",
    { open: wide.matches },
    h("summary", null, "Browse the domains"),
    search,
    status,
    list,
  );
  wide.addEventListener("change", () => (panel.open = wide.matches));
  search.addEventListener("keydown", (event) => {
    const { key } = event;
    if (key === "ArrowDown") event.preventDefault();
    const best = rows.get(matches()?.[0] ?? catalog.root);
    if (key === "ArrowDown") best.focus();
    if (key !== "Enter" || event.isComposing) return;
    // The server knows the categories that were merged, and the names that are near.
    if (matches()?.length === 0) go(address("domain", { domain: search.value.trim(), kind: ranking }));
    else best.click();
  });

  const matches = () => (search.value.trim() ? catalog.search(search.value) : null);

  function draw(focused) {
    const found = matches();
    const kept = found?.length && new Set(found.flatMap((node) => [...node.ancestors, node]));
    const nodes = catalog.nodes.filter((node) =>
      kept ? kept.has(node) : node.ancestors.every((each) => open.has(each)),
    );
    rows = new Map(nodes.map((node, place) => [node, row(node, nodes[place + 1]?.parent === node)]));
    put(list, [...rows.values()]);
    put(
      status,
      found &&
        (found.length
          ? counted(found.length, "domain")
          : "No domain matches. Press Enter to look among small categories and similar names."),
    );
    (rows.get(focused) ?? rows.get(selected) ?? list.firstChild)?.setAttribute("tabindex", 0);
    rows.get(focused)?.focus();
  }

  function row(node, expanded) {
    const ontwist = (event) => {
      event.preventDefault();
      toggle(node, !expanded);
    };
    const attributes = {
      role: "treeitem",
      class: !node.reviews && "inherited",
      href: address("domain", { domain: node.parent && node.id, kind: node.parent && ranking }),
      tabindex: -1,
      title: node.label,
      "aria-level": node.ancestors.length + 1,
      "aria-expanded": node.children.length ? String(expanded) : null,
      "aria-selected": String(node === selected),
      "--depth": Math.max(0, node.ancestors.length - 1),
    };
    return h(
      "a",
      attributes,
      node.parent &&
        h("span.twist", { "aria-hidden": "true", onclick: node.children.length ? ontwist : null }),
      h("span.name", { dir: "auto" }, node.name),
      h("span.count", null, whole(node.reviews)),
    );
  }

  function toggle(node, expanded) {
    if (node.parent) open[expanded ? "add" : "delete"](node);
    draw(node);
  }

  function move(event) {
    const nodes = [...rows.keys()];
    const place = nodes.findIndex((node) => rows.get(node) === event.target);
    const node = nodes[place];
    if (!node || event.altKey || event.metaKey) return;
    const expanded = event.target.ariaExpanded;
    const action = {
      ArrowDown: () => draw(nodes[place + 1] ?? node),
      ArrowUp: () => draw(nodes[place - 1] ?? node),
      Home: () => draw(nodes[0]),
      End: () => draw(nodes.at(-1)),
      ArrowRight: () => (expanded === "false" ? toggle(node, true) : expanded && draw(nodes[place + 1])),
      ArrowLeft: () => (expanded === "true" && !matches() ? toggle(node, false) : draw(node.parent ?? node)),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** `node` is the domain on show, if any, and `kind` its ranking, which the tree's links keep. */
  function select(node, kind) {
    const focused = list.contains(document.activeElement);
    if (node !== selected && !wide.matches) panel.open = false;
    [selected, ranking] = [node, kind];
    for (const each of node ? [...node.ancestors, node] : []) open.add(each);
    draw(focused && node);
    if (wide.matches) rows.get(node)?.scrollIntoView({ block: "nearest", container: "nearest" });
  }

  draw();
  return Object.assign(panel, { select });
}
