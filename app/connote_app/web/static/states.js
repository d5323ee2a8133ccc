// Loading, empty and failed states. Each says what to do next.

import { hasKey, setKey } from "./api.js";
import { h, put } from "./dom.js";
import { changed } from "./route.js";

const PAUSE_MS = 250;
const filling = new WeakMap();

export const refresh = () => dispatchEvent(new Event("refresh"));

export function notice(title, ...details) {
  return h(
    "div.notice",
    { role: "status" },
    h("p.title", null, title),
    details.map((each) => each && h("p", null, each)),
  );
}

/** The server's messages put commands between backticks, and name options as `--option`. */
export const withCode = (message) =>
  message
    .split(/(`[^`]+`|--[a-z][a-z-]*)/)
    .map((part, place) => (place % 2 ? h("code", null, part.replaceAll("`", "")) : part));

export const loading = (what) => h("p.loading", { role: "status" }, what);

/** A part of the page that fills itself. `explain` may give a better account of an error than the usual one. */
export function region(what, load, explain = () => null) {
  const element = h("div.region");
  const start = async () => {
    put(element, loading(what)).ariaBusy = "true";
    try {
      put(element, await load());
    } catch (error) {
      if (error.code === "invalid_api_key") refresh();
      else put(element, explain(error) ?? failure(error, start));
    }
    element.ariaBusy = "false";
  };
  filling.set(element, start());
  return element;
}

/** Give a new page's regions a moment, so that it appears whole and not piece by piece. */
export function filled(content) {
  const regions = h("div", null, content).querySelectorAll(".region");
  const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  return Promise.race([Promise.all([...regions].map((each) => filling.get(each))), pause]);
}

/** For `region`: what a model cannot answer is no failure. The server says why, and how to train one that can. */
export const unsupported =
  (title, ...next) =>
  (error) =>
    error.code === "unsupported_by_model" ? notice(title, withCode(error.message), ...next) : null;

export function failure(error, retry) {
  if (error.status === undefined) console.error(error);
  const again = h("button", { type: "button", onclick: retry }, "Try again");
  const live = h("a", { href: changed({}, {}) }, "Open the live version");
  const [title, next] = {
    no_model: ["There is no model yet", again],
    unknown_model: ["This version is not in the store", live],
    limit_exceeded: ["That is too much at once", "Shorten the text, or choose fewer domains."],
  }[error.code] ?? ["That did not work", again];
  const element = notice(title, withCode(error.message), next);
  element.role = "alert";
  return element;
}

export function keyForm() {
  const field = h("input", {
    type: "password",
    id: "key",
    required: true,
    autocomplete: "off",
    "data-start": true,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    setKey(field.value.trim());
    refresh();
  };
  return h(
    "form.narrow",
    { onsubmit },
    h("h1", null, "This server needs its API key"),
    h(
      "p.lede",
      null,
      "It is the server’s CONNOTE_API_KEY. This tab keeps it until you close it, and never puts it in a link.",
    ),
    h("label", { for: "key" }, "API key"),
    h("div.row", null, field, h("button.primary", null, "Continue")),
    hasKey() && h("p.refusal", { role: "alert" }, "That key was not accepted. Check it and try again."),
  );
}
