// Loading, empty and failed states. Each says what to do next.

import { hasKey, setKey } from "./api.js";
import { h, put } from "./dom.js";
import { address } from "./route.js";

export const refresh = () => dispatchEvent(new Event("refresh"));

export function notice(title, ...details) {
  return h(
    "div.notice",
    { role: "status" },
    h("p.title", null, title),
    details.map((each) => each && h("p", null, each)),
  );
}

/** The server's messages put commands between backticks. */
export const withCode = (message) =>
  message.split(/`([^`]+)`/).map((part, place) => (place % 2 ? h("code", null, part) : part));

export const loading = (what) => h("p.loading", { role: "status" }, what);

/** A part of the page that fills itself. `explain` may give a better account of an error than the usual one. */
export function region(what, load, explain = () => null) {
  const element = h("div.region");
  const start = async () => {
    put(element, loading(what)).ariaBusy = "true";
    try {
      put(element, await load());
    } catch (error) {
      if (error.status === 401) refresh();
      else put(element, explain(error) ?? failure(error, start));
    }
    element.ariaBusy = "false";
  };
  start();
  return element;
}

export function failure(error, retry) {
  if (error.status === undefined) console.error(error);
  const again = h("button", { type: "button", onclick: retry }, "Try again");
  const [title, next] = {
    no_model: ["There is no model yet", again],
    unknown_model: ["This version is not in the store", h("a", { href: "./" }, "Open the live version")],
    unknown_domain: ["No such domain", h("a", { href: address("domain") }, "Choose one from the tree")],
    ambiguous_domain: ["Which domain?", h("a", { href: address("domain") }, "Choose one from the tree")],
    limit_exceeded: ["That is too much at once", "Shorten the text, or choose fewer domains."],
  }[error.code] ?? ["That did not work", error.status >= 400 && error.status < 429 ? null : again];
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
