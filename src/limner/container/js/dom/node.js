// The node tree.
const { DOMException } = require("core/exception");
const { EventTarget } = require("dom/events");

const [ELEMENT, TEXT, COMMENT, DOCUMENT, FRAGMENT] = [1, 3, 8, 9, 11];

// `version` counts the changes that could move something, and styles and layout are kept until it does.
const tree = { version: 0, document: null, observer: null };

const isQuirky = () => tree.document?.compatMode === "BackCompat"; // The page has no doctype.

class NodeList extends Array {
  static [Symbol.species] = Array;

  item(index) {
    return this[index] ?? null;
  }

  // Makes each element a property too, by its id and by its name. `pick` chooses among those that share one.
  _named(pick = (group) => group[0]) {
    const names = (each) => [each.id, each.getAttribute("name")];
    for (const name of this.flatMap(names)) {
      if (name && !(name in this)) this[name] = pick(this.filter((each) => names(each).includes(name)));
    }
    return this;
  }
}

function* descendants(node) {
  const pending = node._children.toReversed();
  while (pending.length) {
    const each = pending.pop();
    yield each;
    for (let i = each._children.length; i--;) pending.push(each._children[i]);
  }
}

function changed(node, record) {
  if (node._inPage) tree.version++;
  tree.observer?.(node, record);
}

function detach(node) {
  const parent = node._parent;
  if (!parent) return;
  parent._children.splice(parent._children.indexOf(node), 1);
  node._parent = parent._elements = null;
  changed(parent, { type: "childList", removedNodes: [node] });
  if (!node._inPage) return;
  for (const each of [node, ...descendants(node)]) {
    each._inPage = false;
    each._disconnected?.();
  }
}

function insert(parent, node, before) {
  if (!(node instanceof Node)) throw new TypeError("The node to insert is not of type 'Node'.");
  if (node.contains(parent)) throw new DOMException("The new child contains the parent.", "HierarchyRequestError");
  if (before && before._parent !== parent) throw new DOMException("The node is not a child.", "NotFoundError");
  if (before === node) before = node.nextSibling;
  const nodes = node.nodeType === FRAGMENT ? [...node._children] : [node];
  for (const each of nodes) {
    detach(each);
    parent._children.splice(before ? parent._children.indexOf(before) : parent._children.length, 0, each);
    each._parent = parent;
    parent._elements = null;
  }
  changed(parent, { type: "childList", addedNodes: nodes });
  if (parent._inPage) {
    const entered = nodes.flatMap((each) => [each, ...descendants(each)]);
    for (const each of entered) each._inPage = true;
    for (const each of entered) each._entered?.();
  }
  parent._childrenChanged?.();
  return node;
}

function gather(things) {
  const fragment = new DocumentFragment();
  for (const each of things) insert(fragment, each instanceof Node ? each : new Text(each), null);
  return fragment;
}

const hidden = (value) => ({ value, writable: true, configurable: true });

class Node extends EventTarget {
  constructor() {
    super();
    // Not listed, so that code which copies or prints a node does not walk the page.
    Object.defineProperties(this, {
      _parent: hidden(null),
      _children: hidden(new NodeList()),
      _elements: hidden(null),
      _inPage: hidden(false),
    });
  }

  get ownerDocument() {
    return tree.document;
  }

  get isConnected() {
    return this._inPage;
  }

  get parentNode() {
    return this._parent;
  }

  get parentElement() {
    return this._parent?.nodeType === ELEMENT ? this._parent : null;
  }

  get childNodes() {
    return this._children;
  }

  get firstChild() {
    return this._children[0] ?? null;
  }

  get lastChild() {
    return this._children.at(-1) ?? null;
  }

  get nextSibling() {
    return this._parent?._children[this._parent._children.indexOf(this) + 1] ?? null;
  }

  get previousSibling() {
    return this._parent?._children[this._parent._children.indexOf(this) - 1] ?? null;
  }

  get nextElementSibling() {
    let each = this.nextSibling;
    while (each && each.nodeType !== ELEMENT) each = each.nextSibling;
    return each;
  }

  get previousElementSibling() {
    let each = this.previousSibling;
    while (each && each.nodeType !== ELEMENT) each = each.previousSibling;
    return each;
  }

  get nodeValue() {
    return null;
  }

  get textContent() {
    let text = "";
    for (const each of descendants(this)) if (each.nodeType === TEXT) text += each._data;
    return text;
  }

  set textContent(text) {
    this.replaceChildren(...((text ?? "") === "" ? [] : [String(text)]));
  }

  hasChildNodes() {
    return this._children.length > 0;
  }

  getRootNode() {
    let root = this;
    while (root._parent) root = root._parent;
    return root;
  }

  contains(node) {
    while (node && node !== this) node = node._parent;
    return node === this;
  }

  compareDocumentPosition(other) {
    if (other === this) return 0;
    if (other.getRootNode() !== this.getRootNode()) return 1;
    if (this.contains(other) || other.contains(this)) return this.contains(other) ? 20 : 10;
    return descendants(this.getRootNode()).find((each) => each === this || each === other) === this ? 4 : 2;
  }

  appendChild(node) {
    return insert(this, node, null);
  }

  insertBefore(node, before) {
    return insert(this, node, before ?? null);
  }

  removeChild(node) {
    if (node?._parent !== this) throw new DOMException("The node to be removed is not a child.", "NotFoundError");
    detach(node);
    return node;
  }

  replaceChild(node, old) {
    insert(this, node, old);
    if (old !== node) detach(old);
    return old;
  }

  cloneNode(deep = false) {
    const copy = this._copy();
    if (deep) for (const child of (this._contents ?? this)._children) insert(copy, child.cloneNode(true), null);
    return copy;
  }

  remove() {
    detach(this);
  }

  before(...things) {
    this.#place(things, "previousSibling");
  }

  after(...things) {
    this.#place(things, "nextSibling");
  }

  replaceWith(...things) {
    this.after(...things);
    if (!things.includes(this)) detach(this);
  }

  // The place is found by a neighbour that stays, since this node or its siblings may be among the things.
  #place(things, side) {
    const parent = this._parent;
    if (!parent) return;
    let neighbour = this[side];
    while (neighbour && things.includes(neighbour)) neighbour = neighbour[side];
    const fragment = gather(things);
    insert(
      parent,
      fragment,
      side === "nextSibling" ? neighbour : neighbour ? neighbour.nextSibling : parent.firstChild,
    );
  }

  _eventParent() {
    return this._parent;
  }
}
for (const owner of [Node, Node.prototype]) {
  Object.assign(owner, { ELEMENT_NODE: ELEMENT, TEXT_NODE: TEXT, CDATA_SECTION_NODE: 4, COMMENT_NODE: COMMENT });
  Object.assign(owner, { DOCUMENT_NODE: DOCUMENT, DOCUMENT_FRAGMENT_NODE: FRAGMENT });
}

// What elements, documents and fragments share.
class ParentNode extends Node {
  get children() {
    return (this._elements ??= NodeList.from(this._children.filter((each) => each.nodeType === ELEMENT)));
  }

  get childElementCount() {
    return this.children.length;
  }

  get firstElementChild() {
    return this.children[0] ?? null;
  }

  get lastElementChild() {
    return this.children.at(-1) ?? null;
  }

  append(...things) {
    insert(this, gather(things), null);
  }

  prepend(...things) {
    insert(this, gather(things), this.firstChild);
  }

  replaceChildren(...things) {
    const fragment = gather(things);
    while (this._children.length) detach(this.lastChild);
    insert(this, fragment, null);
  }

  querySelector(selector) {
    return this._search(require("dom/selectors").matcher(selector, this)).next().value ?? null;
  }

  querySelectorAll(selector) {
    return NodeList.from(this._search(require("dom/selectors").matcher(selector, this)));
  }

  getElementById(id) {
    return this._search((each) => each._attributes.get("id") === String(id)).next().value ?? null;
  }

  getElementsByTagName(tag) {
    return NodeList.from(this._search((each) => tag === "*" || each._isTag(String(tag))));
  }

  getElementsByClassName(names) {
    const wanted = String(names).trim().split(/\s+/);
    return NodeList.from(this._search((each) => wanted.every((name) => each.classList.contains(name))));
  }

  _search(test) {
    return descendants(this).filter((each) => each.nodeType === ELEMENT && test(each));
  }
}

class CharacterData extends Node {
  constructor(data = "") {
    super();
    this._data = String(data);
  }

  get length() {
    return this._data.length;
  }

  _copy() {
    return new this.constructor(this._data);
  }
}
for (const name of ["data", "nodeValue", "textContent"]) {
  Object.defineProperty(CharacterData.prototype, name, {
    get() {
      return this._data;
    },
    set(text) {
      this._data = String(text ?? "");
      changed(this, { type: "characterData" });
      this._parent?._childrenChanged?.();
    },
  });
}

class Text extends CharacterData {}
class Comment extends CharacterData {}
class DocumentFragment extends ParentNode {
  _copy() {
    return new DocumentFragment();
  }
}
Object.assign(Text.prototype, { nodeType: TEXT, nodeName: "#text" });
Object.assign(Comment.prototype, { nodeType: COMMENT, nodeName: "#comment" });
Object.assign(DocumentFragment.prototype, { nodeType: FRAGMENT, nodeName: "#document-fragment" });

module.exports = {
  Node,
  ParentNode,
  CharacterData,
  Text,
  Comment,
  DocumentFragment,
  NodeList,
  HTMLCollection: NodeList,
  tree,
  isQuirky,
  changed,
  gather,
  hidden,
  insert,
  detach,
};
