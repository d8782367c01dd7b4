// Elements: attributes, markup, geometry and focus.
const { evaluate } = require("boot");
const { define } = require("core/built_ins");
const { guard } = require("core/loop");
const { call, settings } = require("core/host");
const { styleOf, parseDeclarations } = require("css/style");
const { reflect, DOMTokenList, dataset } = require("dom/attributes");
const { defineHandlers, fire } = require("dom/events");
const { ParentNode, NodeList, tree, changed, hidden, insert } = require("dom/node");

const HTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";
const EVENTS = `abort animationend auxclick blur cancel change click close contextmenu dblclick drag dragend dragenter
  dragleave dragover dragstart drop error focus input keydown keypress keyup load mousedown mouseenter mouseleave
  mousemove mouseout mouseover mouseup mousewheel pointercancel pointerdown pointerenter pointerleave pointermove
  pointerout pointerover pointerup reset resize scroll selectstart submit transitionend wheel`.split(/\s+/);
// The window's own. Few of them ever come, but strict code cannot assign to a handler that is not there.
const WINDOW_EVENTS = `beforeunload devicemotion deviceorientation gamepadconnected gamepaddisconnected hashchange
  message offline online pagehide pageshow popstate storage unload`.split(/\s+/);
// Engines tell a phone by whether these exist.
if (settings.touch) EVENTS.push("touchstart", "touchmove", "touchend", "touchcancel");

const geometry = () => require("css/geometry");
const markup = () => require("dom/markup");

class Element extends ParentNode {
  constructor(tag, namespace = null) {
    super();
    Object.defineProperties(this, { _tag: hidden(tag), _namespace: hidden(namespace), _attributes: hidden(new Map()) });
    Object.defineProperty(this, "_views", hidden({}));
  }

  get tagName() {
    return this._namespace === HTML ? this._tag.toUpperCase() : this._tag;
  }

  get nodeName() {
    return this.tagName;
  }

  get localName() {
    return this._tag;
  }

  get namespaceURI() {
    return this._namespace;
  }

  get attributes() {
    const list = NodeList.from(this._attributes, ([name, value]) => ({
      name,
      value,
      nodeName: name,
      nodeValue: value,
    }));
    for (const each of [...list]) if (!(each.name in list)) list[each.name] = each;
    return Object.assign(list, { getNamedItem: (name) => list.find((each) => each.name === name) ?? null });
  }

  get classList() {
    return (this._views.classList ??= new DOMTokenList(this));
  }

  set classList(names) {
    this.className = names;
  }

  get dataset() {
    return (this._views.dataset ??= dataset(this));
  }

  get style() {
    return (this._views.style ??= styleOf(this._declarations(), (text) => this._restyled(text)));
  }

  set style(text) {
    this.style.cssText = text;
  }

  get innerHTML() {
    return (this._contents ?? this)._children.map(markup().serialize).join("");
  }

  set innerHTML(text) {
    (this._contents ?? this).replaceChildren(markup().fragment(String(text ?? ""), this));
  }

  get outerHTML() {
    return markup().serialize(this);
  }

  set outerHTML(text) {
    this.replaceWith(markup().fragment(String(text ?? ""), this._parent));
  }

  getAttribute(name) {
    return this._attributes.get(this._attributeName(name)) ?? null;
  }

  getAttributeNames() {
    return [...this._attributes.keys()];
  }

  hasAttribute(name) {
    return this._attributes.has(this._attributeName(name));
  }

  setAttribute(name, value) {
    this._setAttribute(this._attributeName(name), String(value));
  }

  removeAttribute(name) {
    if (this.hasAttribute(name)) this._setAttribute(this._attributeName(name), null);
  }

  toggleAttribute(name, wanted = !this.hasAttribute(name)) {
    if (wanted !== this.hasAttribute(name)) this._setAttribute(this._attributeName(name), wanted ? "" : null);
    return wanted;
  }

  matches(selector) {
    return require("dom/selectors").matcher(selector, this)(this);
  }

  closest(selector) {
    let each = this;
    while (each && !each.matches(selector)) each = each.parentElement;
    return each;
  }

  insertAdjacentElement(where, node) {
    const method = { beforebegin: "before", afterbegin: "prepend", beforeend: "append", afterend: "after" };
    this[method[where.toLowerCase()]](node);
    return node;
  }

  insertAdjacentText(where, text) {
    this.insertAdjacentElement(where, String(text));
  }

  insertAdjacentHTML(where, text) {
    this.insertAdjacentElement(where, markup().fragment(String(text), this));
  }

  getBoundingClientRect() {
    return geometry().clientRect(this);
  }

  getClientRects() {
    return this._inPage ? [this.getBoundingClientRect()] : [];
  }

  setPointerCapture(id) {
    require("bom/pointers").captures.set(id, this);
  }

  releasePointerCapture(id) {
    if (this.hasPointerCapture(id)) require("bom/pointers").captures.delete(id);
  }

  hasPointerCapture(id) {
    return require("bom/pointers").captures.get(id) === this;
  }

  // Neither changes the layout or the pointer, but a game is told that it has what it asked for.
  async requestFullscreen() {
    tree.document._grant("fullscreen", this);
  }

  async requestPointerLock() {
    tree.document._grant("pointerLock", this);
  }

  // Nothing scrolls.
  scrollIntoView() {}

  scrollTo() {}

  animate(keyframes, timing) {
    const animation = new (require("dom/animation").Animation)(timing);
    animation.play();
    return animation;
  }

  // Letter case counts in XML.
  _isTag(name) {
    return this._tag === name || (this._namespace !== null && this._tag === name.toLowerCase());
  }

  _attributeName(name) {
    return this._namespace === HTML ? String(name).toLowerCase() : String(name);
  }

  // Null removes it.
  _setAttribute(name, value) {
    const oldValue = this._attributes.get(name) ?? null;
    if (value === null) this._attributes.delete(name);
    else this._attributes.set(name, value);
    if (name === "style") parseDeclarations(value ?? "", this._declarations());
    else if (name === "id" && this._inPage) tree.document._name(value);
    else if (name.startsWith("on") && this._namespace !== null) this._setHandler(name, value);
    if (value !== oldValue) changed(this, { type: "attributes", attributeName: name, oldValue });
    this._attributeChanged?.(name, value);
  }

  _setHandler(name, source) {
    const compile = () => evaluate(call("core.handler", settings.base, source));
    this[name] = source === null ? null : guard(compile);
  }

  _declarations() {
    return (this._views.declarations ??= new Map());
  }

  _restyled(text) {
    this._attributes.set("style", text);
    changed(this, { type: "attributes", attributeName: "style", oldValue: null });
  }

  _entered() {
    tree.document._name(this._attributes.get("id"));
    this._connected?.();
  }

  _copy() {
    const copy = require("dom/registry").createElement(this._tag, this._namespace);
    for (const [name, value] of this._attributes) copy._setAttribute(name, value);
    return copy;
  }
}
Object.assign(Element.prototype, { nodeType: 1, scrollLeft: 0, scrollTop: 0 });
const { scrollTo, requestFullscreen } = Element.prototype;
define(Element.prototype, { scroll: scrollTo, scrollBy: scrollTo });
define(Element.prototype, { webkitRequestFullscreen: requestFullscreen, webkitRequestFullScreen: requestFullscreen });
for (const verb of ["get", "has", "set", "remove"]) {
  Element.prototype[`${verb}AttributeNS`] = function (namespace, ...rest) {
    return this[`${verb}Attribute`](...rest);
  };
}
reflect(Element, { id: "string", className: "string" });
for (const kind of ["client", "offset", "scroll"]) {
  for (const side of kind === "scroll" ? ["Width", "Height"] : ["Left", "Top", "Width", "Height"]) {
    const name = kind + side;
    Object.defineProperty(Element.prototype, name, {
      configurable: true,
      get() {
        return Math.round(geometry().measure(this, kind)[side.toLowerCase()]);
      },
      // A WeChat build's adapter assigns these to its canvas.
      set(value) {
        if (settings.wechat) Object.defineProperty(this, name, hidden(value));
      },
    });
  }
}

class HTMLElement extends Element {
  constructor(tag) {
    super(tag ?? require("dom/registry").tagOf(new.target), HTML);
  }

  get offsetParent() {
    return geometry().offsetParent(this);
  }

  get innerText() {
    return this.textContent;
  }

  set innerText(text) {
    this.textContent = text;
  }

  click() {
    const { MouseEvent } = require("dom/ui_events");
    if (!this.disabled && fire(this, "click", { bubbles: true, cancelable: true }, MouseEvent)) this._activate?.();
  }

  focus() {
    if (this._inPage) tree.document._focus(this);
  }

  blur() {
    if (tree.document?.activeElement === this) tree.document._focus(null);
  }

  showPopover() {
    this.togglePopover(true);
  }

  hidePopover() {
    this.togglePopover(false);
  }

  togglePopover(wanted = !this._isPoppedUp) {
    tree.version++;
    return (this._isPoppedUp = Boolean(wanted));
  }

  // Its content is never drawn, so it need only be somewhere to put nodes.
  attachShadow() {
    return (this.shadowRoot = insert(this, new HTMLElement("shadow-root"), null));
  }
}
reflect(HTMLElement, { title: "string", lang: "string", dir: "string", hidden: "boolean", tabIndex: "number" });
defineHandlers(HTMLElement, EVENTS);

module.exports = { Element, HTMLElement, reflect, HTML, SVG, EVENTS, WINDOW_EVENTS };
