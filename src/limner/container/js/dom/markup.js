// Building nodes from the tokens of HTML or XML, and writing them out again.
const { call } = require("core/host");
const { HTML, SVG } = require("dom/element");
const { DocumentFragment, Text, gather, insert } = require("dom/node");
const { createElement } = require("dom/registry");

const MAX_DEPTH = 512; // Past it, as in Chromium, elements become siblings.
const set = (names) => new Set(names.split(" "));
const VOID = set("area base br col embed hr img input link meta param source track wbr");
const RAW = set("script style");
const BLOCKS = set("div p ul ol table h1 h2 h3 h4 h5 h6 pre form section header footer main hr");
// The open elements that a tag ends with no end tag, unless one of the SCOPES lies between.
const ENDED = new Map([
  ...["li", "option", "tr"].map((tag) => [tag, set(tag)]),
  ...["td th", "dt dd", "thead tbody tfoot"].flatMap((tags) => [...set(tags)].map((tag) => [tag, set(tags)])),
]);
const SECTIONS = set("thead tbody tfoot");
const SCOPES = set("ul ol dl menu select datalist table template");

// Takes tokens one at a time, and adds their nodes under `root`.
class Builder {
  constructor(root, namespace = HTML) {
    this.open = [root];
    this.namespace = namespace;
  }

  // Gives the element that the token opens or closes.
  take([kind, value, attributes, line, column, selfClosing]) {
    if (kind === "open") return this.#start(value, attributes, [line, column], selfClosing);
    if (kind === "close") {
      const depth = this.open.findLastIndex((each) => each._tag === value);
      return depth > 0 ? this.open.splice(depth)[0] : null;
    }
    const parent = this.open.at(-1);
    if (parent.lastChild instanceof Text) parent.lastChild.data += value;
    else insert(parent, new Text(value), null);
    return null;
  }

  #endImplied(tag) {
    const { open } = this;
    if (open.length > 1 && open.at(-1)._tag === "p" && BLOCKS.has(tag)) open.pop();
    const ended = ENDED.get(tag);
    const depth = ended ? open.findLastIndex((each) => ended.has(each._tag) || SCOPES.has(each._tag)) : 0;
    if (depth > 0 && ended.has(open[depth]._tag)) open.length = depth;
  }

  #startImplied(tag) {
    const isCell = tag === "td" || tag === "th";
    if ((isCell || tag === "tr") && this.open.at(-1)._tag === "table") this.#start("tbody", []);
    if (isCell && SECTIONS.has(this.open.at(-1)._tag)) this.#start("tr", []);
  }

  #start(tag, attributes, place, selfClosing) {
    const html = this.namespace === HTML;
    if (html) this.#endImplied(tag);
    if (html) this.#startImplied(tag);
    const parent = this.open.at(-1);
    const element = createElement(tag, html && (tag === "svg" || parent._namespace === SVG) ? SVG : this.namespace);
    element._parsedAt?.(...place);
    for (const [name, text] of attributes) if (!element._attributes.has(name)) element._setAttribute(name, text);
    insert(parent, element, null);
    const empty = element._namespace === HTML ? VOID.has(tag) || (selfClosing && RAW.has(tag)) : selfClosing;
    if (!empty && this.open.length < MAX_DEPTH) this.open.push(element);
    return element;
  }
}

function build(root, tokens, namespace) {
  const builder = new Builder(root, namespace);
  for (const token of tokens) builder.take(token);
  return root;
}

// The nodes of some markup, to go inside `context`.
function fragment(text, context) {
  const plain = RAW.has(context?._tag) || !/[<&]/.test(text);
  const tokens = !plain ? call("core.html", text) : text ? [["text", text]] : [];
  // Some parents decide what their children are.
  const standIn = context?._namespace === SVG || /^t(able|head|body|foot)$/.test(context?._tag);
  const root = build(standIn ? createElement(context._tag, context._namespace) : new DocumentFragment(), tokens);
  return standIn ? gather([...root._children]) : root;
}

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function serialize(node) {
  if (node.nodeType === 8) return `<!--${node.data}-->`;
  if (node.nodeType === 3) return RAW.has(node._parent?._tag) ? node.data : escaped(node.data);
  const inner = (node._contents ?? node)._children.map(serialize).join("");
  if (node.nodeType !== 1) return inner;
  const quoted = ([name, value]) => ` ${name}="${escaped(value).replaceAll('"', "&quot;")}"`;
  const start = `<${node._tag}${[...node._attributes].map(quoted).join("")}>`;
  return node._namespace === HTML && VOID.has(node._tag) ? start : `${start}${inner}</${node._tag}>`;
}

class DOMParser {
  parseFromString(text, type) {
    const result = new (require("dom/document")[type === "text/html" ? "Document" : "XMLDocument"])();
    if (type === "text/html") {
      const tokens = call("core.html", String(text)).filter(
        ([kind, tag]) => kind === "text" || !/^(html|head|body)$/.test(tag),
      );
      const page = result.appendChild(createElement("html"));
      page.append(createElement("head"), build(createElement("body"), tokens));
      return result;
    }
    const tokens = call("core.xml", String(text));
    const failure = [
      ["open", "parsererror", []],
      ["text", tokens],
    ];
    return build(result, typeof tokens === "string" ? failure : tokens, null);
  }
}

class XMLSerializer {
  serializeToString(node) {
    return serialize(node);
  }
}

module.exports = { Builder, fragment, serialize, DOMParser, XMLSerializer };
