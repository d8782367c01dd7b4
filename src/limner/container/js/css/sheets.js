// Style sheets: <style> and <link>, and the rules that are in force.
const { call } = require("core/host");
const { queueTask } = require("core/loop");
const { matchesMedia } = require("css/lengths");
const { HTMLElement, reflect } = require("dom/element");
const { fire } = require("dom/events");
const { tree } = require("dom/node");
const { compile } = require("dom/selectors");
const { base, resolve } = require("net/resources");

const MAX_IMPORT_DEPTH = 8;
const owners = new Set();
const fontRules = new Set(); // A sheet is parsed again whenever its text changes.

function addFontFace(rule, url) {
  const key = url + JSON.stringify(rule);
  if (!rule["font-family"] || !rule.src || fontRules.has(key)) return;
  fontRules.add(key);
  const { FontFace, fonts, unquoted } = require("media/font_face");
  const descriptors = { style: rule["font-style"], weight: rule["font-weight"], unicodeRange: rule["unicode-range"] };
  fonts.add(new FontFace(unquoted(rule["font-family"]), rule.src, descriptors, url));
}

function parse(text, url, depth = 0) {
  return call("core.css", text).flatMap((rule) => {
    if (rule.selector === "@import") {
      const imported = resolve(/["'(]+([^"')]*)/.exec(rule.declarations[0][1])?.[1] ?? "", url);
      return depth < MAX_IMPORT_DEPTH ? parse(call("core.read", imported) ?? "", imported, depth + 1) : [];
    }
    if (rule.selector === "@font-face") {
      addFontFace(Object.fromEntries(rule.declarations), url);
      return [];
    }
    try {
      return compile(rule.selector).map((selector) => ({ ...rule, ...selector }));
    } catch {
      return []; // A browser drops a rule whose selector it cannot read.
    }
  });
}

// A <link> is one too.
class HTMLStyleElement extends HTMLElement {
  #parsed = { text: "", rules: [] };
  #linked = null;
  #inserted = [];

  sheet = {
    cssRules: this.#inserted,
    insertRule: (cssText, index = 0) => (this.#inserted.splice(index, 0, { cssText }), tree.version++, index),
    deleteRule: (index) => void (this.#inserted.splice(index, 1), tree.version++),
  };

  _rules() {
    const text = this.#text();
    if (text !== this.#parsed.text)
      this.#parsed = { text, rules: parse(text, this.#linked === null ? base() : this.href) };
    return this.disabled || !matchesMedia(this.media) ? [] : this.#parsed.rules;
  }

  _connected() {
    owners.add(this);
    if (this._tag === "link" && this.hasAttribute("href") && /stylesheet|preload/i.test(this.rel)) {
      const sheet = /stylesheet/i.test(this.rel);
      this.#linked = sheet ? call("core.read", this.href) : "";
      tree.version++;
      queueTask(() => fire(this, this.#linked === null ? "error" : "load"));
    } else if (this._tag === "style") {
      queueTask(() => fire(this, "load"));
    }
    this._childrenChanged();
  }

  _attributeChanged(name) {
    if (this._inPage && (name === "href" || name === "rel")) this._connected();
  }

  _disconnected() {
    owners.delete(this);
  }

  // Other rules wait until something is laid out, but fonts must be known before a canvas draws with them.
  _childrenChanged() {
    if (this._inPage && /@(font-face|import)/i.test(this.#text())) this._rules();
  }

  #text() {
    return (this.#linked ?? this.textContent) + this.#inserted.map((rule) => rule.cssText).join("\n");
  }
}
reflect(HTMLStyleElement, { href: "url", rel: "string", media: "string", type: "string", disabled: "boolean" });

const inOrder = () => [...owners].sort((a, b) => (a.compareDocumentPosition(b) & 4 ? -1 : 1));

module.exports = {
  HTMLStyleElement,
  HTMLLinkElement: HTMLStyleElement,
  styleSheets: () => inOrder().map((owner) => owner.sheet),
  // The weakest first.
  rules: () =>
    inOrder()
      .flatMap((owner) => owner._rules())
      .filter((rule) => rule.media.every(matchesMedia))
      .sort((a, b) => a.specificity - b.specificity),
};
