// The document.
const { settings } = require("core/host");
const { now, queueTask } = require("core/loop");
const { EVENTS, HTML } = require("dom/element");
const { Event, defineHandlers, fire } = require("dom/events");
const { ParentNode, Text, Comment, DocumentFragment, NodeList, tree, hidden } = require("dom/node");
const { createElement } = require("dom/registry");

// Behind the window, so that an element with an id is a global unless a script has one of that name.
const namedElements = {};

class Document extends ParentNode {
  get ownerDocument() {
    return null;
  }

  get documentElement() {
    return this.firstElementChild;
  }

  get head() {
    return this.documentElement?._children.find((each) => each._tag === "head") ?? null;
  }

  get body() {
    return this.documentElement?._children.find((each) => each._tag === "body") ?? null;
  }

  get title() {
    return this.getElementsByTagName("title")[0]?.textContent.trim() ?? "";
  }

  set title(text) {
    (this.getElementsByTagName("title")[0] ?? this.head.appendChild(createElement("title"))).textContent = text;
  }

  createElement(tag) {
    return createElement(String(tag));
  }

  createElementNS(namespace, tag) {
    return createElement(String(tag), namespace);
  }

  createTextNode(text) {
    return new Text(text);
  }

  createComment(text) {
    return new Comment(text);
  }

  createDocumentFragment() {
    return new DocumentFragment();
  }

  createEvent(kind) {
    return new (require("dom/ui_events")[kind.replace(/s$/, "")] ?? Event)("");
  }

  importNode(node, deep) {
    return node.cloneNode(deep);
  }

  getElementsByName(name) {
    return NodeList.from(this._search((each) => each.getAttribute("name") === name));
  }
}
Object.assign(Document.prototype, { nodeType: 9, nodeName: "#document" });

class XMLDocument extends Document {}

class HTMLDocument extends Document {
  readyState = "loading";
  currentScript = null;
  hidden = false;
  visibilityState = "visible";
  compatMode = "CSS1Compat";
  characterSet = "UTF-8";
  referrer = "";
  fullscreenEnabled = false;
  fullscreenElement = null;
  pointerLockElement = null;
  implementation = {
    hasFeature: () => true,
    createHTMLDocument: () => new (require("dom/markup").DOMParser)().parseFromString("", "text/html"),
  };
  #focused = null;
  #cookies = new Map();

  get defaultView() {
    return globalThis;
  }

  get location() {
    return require("bom/location").location;
  }

  get URL() {
    return this.location.href;
  }

  get domain() {
    return this.location.hostname;
  }

  get baseURI() {
    return require("net/resources").base();
  }

  get scripts() {
    return this.getElementsByTagName("script");
  }

  get forms() {
    return this.getElementsByTagName("form")._named();
  }

  get images() {
    return this.getElementsByTagName("img")._named();
  }

  get timeline() {
    return { currentTime: now() };
  }

  get styleSheets() {
    return require("css/sheets").styleSheets();
  }

  get scrollingElement() {
    return this.documentElement;
  }

  get activeElement() {
    return this.#focused?._inPage ? this.#focused : this.body;
  }

  get cookie() {
    return [...this.#cookies].map((pair) => pair.join("=")).join("; ");
  }

  set cookie(text) {
    const [, name, value] = /^\s*([^=;]*)=?([^;]*)/.exec(text);
    const expires = Date.parse(/;\s*expires=([^;]*)/i.exec(text)?.[1]);
    if (/;\s*max-age=(0|-)/i.test(text) || expires < Date.now()) this.#cookies.delete(name);
    else this.#cookies.set(name, value);
  }

  hasFocus() {
    return true;
  }

  async exitFullscreen() {
    this._grant("fullscreen", null);
  }

  exitPointerLock() {
    this._grant("pointerLock", null);
  }

  elementFromPoint(x, y) {
    return require("css/painting").elementAt(x, y);
  }

  open() {
    require("dom/page").reopen();
    return this;
  }

  // What is written is parsed without waiting for this.
  close() {}

  write(...texts) {
    require("dom/page").write(texts.join(""));
  }

  writeln(...texts) {
    this.write(...texts, "\n");
  }

  _eventParent(event) {
    return event.type === "load" ? null : globalThis;
  }

  _grant(what, element) {
    this[`${what}Element`] = element;
    queueTask(() => fire(this, `${what.toLowerCase()}change`));
  }

  _focus(element) {
    const before = this.#focused;
    if (before === element) return;
    this.#focused = element;
    const { FocusEvent } = require("dom/ui_events");
    if (before) fire(before, "blur", { relatedTarget: element }, FocusEvent);
    if (element) fire(element, "focus", { relatedTarget: before }, FocusEvent);
  }

  _name(id) {
    if (!id || id in namedElements) return;
    Object.defineProperty(namedElements, id, {
      configurable: true,
      get: () => this.getElementById(id) ?? undefined,
      set(value) {
        Object.defineProperty(globalThis, id, { ...hidden(value), enumerable: true });
      },
    });
  }
}
const CHANGES = ["readystate", "visibility", "fullscreen", "pointerlock"].map((what) => `${what}change`);
defineHandlers(HTMLDocument, [...EVENTS, ...CHANGES]);

const document = (tree.document = new HTMLDocument());
document._inPage = !settings.worker;
document.appendChild(createElement("html", HTML)).appendChild(createElement("head"));

let delays = 0;

// Holds back the window's load event until the function that it returns is called.
function delayLoad() {
  let done = false;
  delays++;
  return () => {
    if (!done && --delays === 0) queueTask(() => delays === 0 && document.readyState === "interactive" && complete());
    done = true;
  };
}

function complete() {
  document.readyState = "complete";
  fire(document, "readystatechange");
  for (const type of ["load", "pageshow"]) fire(globalThis, type);
}

function setVisible(visible) {
  if (document.hidden !== visible) return;
  Object.assign(document, { hidden: !visible, visibilityState: visible ? "visible" : "hidden" });
  fire(globalThis, visible ? "focus" : "blur");
  fire(document, "visibilitychange", { bubbles: true });
}

module.exports = {
  setVisible,
  Document,
  XMLDocument,
  HTMLDocument,
  document,
  delayLoad,
  namedElements,
};
