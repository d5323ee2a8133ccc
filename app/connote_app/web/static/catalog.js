// One version: its tree of domains, and the queries that every view asks of it.

import { Problem, ask, askForFile, url } from "./api.js";
import { folded } from "./format.js";
import { refresh } from "./states.js";

const KEPT_REPLIES = 100;
const FINGERPRINT_DIGITS = 8;

export const pinOf = ({ model, fingerprint }) => ({
  model,
  fingerprint: fingerprint.slice(0, FINGERPRINT_DIGITS),
});
export const samePin = (a, b) => a.model === b.model && a.fingerprint === b.fingerprint;

/** An address with a fingerprint was written by the page. If its version has gone, the live one stands in. */
export async function loadCatalog({ model, fingerprint }) {
  const standIns = fingerprint && model ? [model.split("@")[0], null] : [];
  const domains = await firstKnown(model, ...standIns);
  const [{ models }, { paths }] = await Promise.all([ask(url("models")), ask("openapi.json")]);
  return new Catalog(domains, models, paths);
}

const firstKnown = (model, ...others) =>
  ask(url("domains", { model })).catch((error) => {
    if (error.code !== "unknown_model" || !others.length) throw error;
    return firstKnown(...others);
  });

class Catalog {
  #replies = new Map();
  #paths;

  constructor({ model, fingerprint, domains, scale, has = {} }, versions, paths) {
    Object.assign(this, { model, fingerprint, scale, has, versions });
    this.#paths = paths;
    this.pin = pinOf(this);
    this.version = versions.find((version) => version.model === model);
    this.byId = new Map();
    this.nodes = domains.map((domain) => {
      const { id, path } = domain;
      const parent = this.byId.get(domain.parent);
      const name = !parent ? "All reviews" : parent.parent ? path.slice(parent.path.length + 3) : path;
      const ancestors = parent ? [...parent.ancestors, parent] : [];
      const label = parent ? path : name;
      const node = { ...domain, name, label, key: folded(label), parent, ancestors, children: [] };
      parent?.children.push(node);
      this.byId.set(id, node);
      return node;
    });
    this.root = this.nodes[0];
    const namesakes = Map.groupBy(this.nodes, (node) => node.name);
    /** The name, or the path where the name alone would not tell which domain it is. */
    for (const node of this.nodes) node.short = namesakes.get(node.name).length > 1 ? node.label : node.name;
  }

  /** A version never changes, so its answers are kept for going back and forth. */
  async get(route, query) {
    const replies = this.#replies;
    const address = url(route, { ...query, model: this.model });
    const reply = replies.get(address) ?? this.#own(await ask(address));
    if (replies.set(address, reply).size > KEPT_REPLIES) replies.delete(replies.keys().next().value);
    return reply;
  }

  async post(route, body) {
    return this.#own(await ask(url(route), { ...body, model: this.model }));
  }

  file(route, query) {
    return askForFile(url(route, { ...query, model: this.model }));
  }

  /** Another store may be served at the same address, and have a version of the same name. */
  #own(reply) {
    if (reply.fingerprint === this.fingerprint) return reply;
    refresh();
    throw new Problem({ message: `The server now has another model called ${this.model}.` }, 0);
  }

  /** The most that a query's option may be, as the server declares it. */
  most(route, option) {
    return this.#paths[`/v1/${route}`].get.parameters.find(({ name }) => name === option).schema.maximum;
  }

  /** The domains whose path has every word of the text. Those with that very name come first. */
  search(text) {
    const key = folded(text);
    const parts = key.split(/\s+/);
    const fit = ({ name }) => (folded(name) === key) + folded(name).startsWith(key);
    return this.nodes
      .filter((node) => parts.every((part) => node.key.includes(part)))
      .sort((a, b) => fit(b) - fit(a));
  }

  /** By id, by full path, or by a name that only one domain has. */
  find(text) {
    const key = folded(text);
    const named = this.nodes.filter((node) => folded(node.name) === key);
    return (
      this.byId.get(text) ??
      this.nodes.find((node) => node.path === text) ??
      this.nodes.find((node) => node.key === key) ??
      (named.length === 1 ? named[0] : undefined)
    );
  }

  /**
   * What a typed or linked name stands for: its `node`, which is `merged` if the name is of a category
   * with no domain of its own, or else the `candidates` that may have been meant.
   */
  async resolve(name) {
    const node = this.find(name);
    if (node) return { name, node };
    try {
      const { domain } = await this.get("vectors", { domain: name, word: "a" });
      return { name, node: this.find(domain), merged: true };
    } catch (error) {
      if (!["unknown_domain", "ambiguous_domain"].includes(error.code)) throw error;
      return { name, candidates: error.candidates, ambiguous: error.code === "ambiguous_domain" };
    }
  }
}

export const largest = (nodes, count) => nodes.toSorted((a, b) => b.reviews - a.reviews).slice(0, count);

/** One side of a comparison, named as it is counted: a domain inside it is taken out of it. */
export function sideName(node, other) {
  if (!other.ancestors.includes(node)) return node.short;
  return node.parent ? `the rest of ${node.short}` : "all other reviews";
}

export const sideReviews = (node, other) =>
  node.reviews - (other.ancestors.includes(node) ? other.reviews : 0);
