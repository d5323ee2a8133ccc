// One version and its tree of domains, which every view starts from.

import { Problem, get } from "./api.js";
import { folded } from "./format.js";

export async function loadCatalog(wanted) {
  const { model, domains } = await get("domains", { model: wanted });
  const { models } = await get("models");
  return new Catalog(model, domains, models);
}

class Catalog {
  constructor(model, domains, versions) {
    /** The exact version. Every query names it, so that a promotion cannot mix two in one view. */
    this.model = model;
    this.versions = versions;
    this.version = versions.find((version) => version.model === model);
    this.byId = new Map();
    this.nodes = domains.map(({ id, path, parent: parentId, reviews }) => {
      const parent = this.byId.get(parentId);
      const name = !parent ? "All reviews" : parent.parent ? path.slice(parent.path.length + 3) : path;
      const ancestors = parent ? [...parent.ancestors, parent] : [];
      const label = parent ? path : name;
      const node = { id, path, name, label, key: folded(label), reviews, parent, ancestors, children: [] };
      parent?.children.push(node);
      this.byId.set(id, node);
      return node;
    });
    this.root = this.nodes[0];
    const namesakes = Map.groupBy(this.nodes, (node) => node.name);
    /** The name, or the path where the name alone would not tell which domain it is. */
    for (const node of this.nodes) node.short = namesakes.get(node.name).length > 1 ? node.label : node.name;
  }

  /** The domains whose path has every word of the text. */
  search(text) {
    const parts = folded(text).split(/\s+/);
    return this.nodes.filter((node) => parts.every((part) => node.key.includes(part)));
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

  /** A link from another version may name a category that is merged in this one. The server knows where. */
  async resolve(text) {
    const known = this.find(text);
    if (known) return known;
    try {
      return this.find((await get("vectors", { model: this.model, domain: text, word: "a" })).domain);
    } catch (error) {
      if (error.code !== "unknown_domain") throw error;
      throw new Problem(
        { message: `${this.model} has no domain “${text}”.`, code: error.code },
        error.status,
      );
    }
  }
}

export const largest = (nodes, count) => nodes.toSorted((a, b) => b.reviews - a.reviews).slice(0, count);
