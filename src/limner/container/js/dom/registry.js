// Which class stands for each tag, and what makes each kind of canvas context. Both load when first needed.
const { Element, HTMLElement, HTML, SVG } = require("dom/element");

const classes = new Map();
const contexts = new Map();

function defineElement(tags, find) {
  for (const tag of [tags].flat()) classes.set(tag, find);
}

function createElement(tag, namespace = HTML) {
  if (namespace === SVG) return new (require("dom/svg").classFor(tag))(tag, SVG);
  if (namespace !== HTML) return new Element(tag, namespace);
  const name = tag.toLowerCase();
  return new (classes.get(name)?.() ?? HTMLElement)(name);
}

// For a game's own class of element, whose constructor passes none.
function tagOf(Class) {
  const found = classes.entries().find(([tag, find]) => tag.includes("-") && find() === Class);
  if (!found) throw new TypeError("Illegal constructor");
  return found[0];
}

defineElement("canvas", () => require("dom/canvas").HTMLCanvasElement);
defineElement("script", () => require("dom/script").HTMLScriptElement);
defineElement(["style", "link"], () => require("css/sheets").HTMLStyleElement);
defineElement("table", () => require("dom/tables").HTMLTableElement);
defineElement(["thead", "tbody", "tfoot"], () => require("dom/tables").HTMLTableSectionElement);
defineElement("tr", () => require("dom/tables").HTMLTableRowElement);
defineElement(["td", "th"], () => require("dom/tables").HTMLTableCellElement);
const PLAIN = {
  a: "Anchor",
  body: "Body",
  button: "Button",
  dialog: "Dialog",
  div: "Div",
  form: "Form",
  head: "Head",
  html: "Html",
  iframe: "IFrame",
  input: "Input",
  label: "Label",
  meta: "Meta",
  p: "Paragraph",
  source: "Source",
  option: "Option",
  select: "Select",
  span: "Span",
  template: "Template",
  textarea: "TextArea",
};
for (const [tag, name] of Object.entries(PLAIN))
  defineElement(tag, () => require("dom/elements")[`HTML${name}Element`]);

module.exports = {
  defineElement,
  createElement,
  tagOf,
  classOf: (tag) => classes.get(tag)?.(),
  defineContext: (kinds, make) => kinds.forEach((kind) => contexts.set(kind, make)),
  contextMaker: (kind) => contexts.get(kind),
  PLAIN_CLASSES: Object.values(PLAIN).map((name) => `HTML${name}Element`),
};
