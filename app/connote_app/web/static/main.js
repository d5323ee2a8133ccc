// Draws the view that the address names, and again whenever the address changes.

import { hasKey, setKey } from "./api.js";
import { loadCatalog } from "./catalog.js";
import { h, put } from "./dom.js";
import { domainView } from "./domain-view.js";
import { reviewView } from "./review-view.js";
import { address, current } from "./route.js";
import { failure, keyForm, loading, notice, refresh } from "./states.js";
import { domainTree } from "./tree.js";
import { wordView } from "./word-view.js";

const VIEWS = new Map([
  ["domain", { label: "Domains", draw: domainView }],
  ["word", { label: "Word", draw: wordView }],
  ["review", { label: "Review", draw: reviewView }],
]);
const WAIT_FOR_MODEL = 3000;
const [main, side, views, versions] = ["main", "side", "views", "versions"].map((id) =>
  document.getElementById(id),
);
/** Where each view was left, so that its tab leads back there. */
const visited = new Map();
let opened = null;
let latest = 0;

async function show() {
  const turn = ++latest;
  const { view, query } = current();
  const focused = document.activeElement;
  let page;
  try {
    if (opened?.wanted !== query.get("model")) {
      put(main, loading("Loading the model…"));
      const catalog = await loadCatalog(query.get("model"));
      if (turn !== latest) return;
      open(catalog, query.get("model"));
    }
    page = await (VIEWS.get(view)?.draw ?? missingView)(opened.catalog, query);
    visited.set(view, location.hash || "#/domain");
  } catch (error) {
    page =
      error.status === 401
        ? { title: "API key", content: keyForm() }
        : { title: "Problem", content: failure(error, refresh) };
    if (error.status === 503) setTimeout(() => turn === latest && refresh(), WAIT_FOR_MODEL);
  }
  if (turn !== latest) return;
  document.title = `${page.title} · Connote`;
  const tab = ([name, { label }]) =>
    h(
      "a",
      {
        id: `view-${name}`,
        href: visited.get(name) ?? address(name),
        "aria-current": name === view && "page",
      },
      label,
    );
  put(views, [...VIEWS].map(tab));
  put(main, page.content);
  side.hidden = !page.node || opened.catalog.nodes.length === 1;
  if (page.node) side.firstChild.select(page.node, page.kind);
  settleFocus(focused, turn === 1);
}

function open(catalog, wanted) {
  opened = { catalog, wanted };
  visited.clear();
  put(side, domainTree(catalog));
  const onchange = ({ target }) => {
    const { view, query } = current();
    query.set("model", target.value);
    location.hash = `#/${view}?${query}`;
  };
  const option = ({ model, live }) =>
    h("option", { value: model, selected: model === catalog.model }, model, live && " (live)");
  const forget = () => {
    setKey(null);
    refresh();
  };
  put(
    versions,
    catalog.versions.length > 1
      ? h(
          "select",
          { id: "version", "aria-label": "Model version", onchange },
          catalog.versions.toReversed().map(option),
        )
      : h("span.hint", { title: "Model version" }, catalog.model),
    h("a", { href: "docs" }, "API"),
    hasKey() && h("button", { type: "button", onclick: forget }, "Forget key"),
  );
}

/** A control that was drawn again keeps the focus. After a link that is gone, reading starts at the top. */
function settleFocus(focused, isFirst) {
  const start = main.querySelector("[data-start]");
  const same = focused.id && focused !== main && document.getElementById(focused.id);
  if (start || same) return (start || same).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (!isFirst && !side.contains(document.activeElement)) main.focus({ preventScroll: true });
}

function missingView() {
  return {
    title: "No such view",
    content: notice("There is no such view", h("a", { href: address("domain") }, "Go to the domains")),
  };
}

document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", show);
addEventListener("refresh", () => {
  opened = null;
  put(versions);
  show();
});
show();
