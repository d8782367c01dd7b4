// An element's style, from the browser's defaults, the sheets and its own.
const { FONT_SIZE, fontLength } = require("css/lengths");
const { expand, isValid, propertyName } = require("css/style");
const { tree } = require("dom/node");

const displays = (display, tags) => tags.split(" ").map((tag) => [tag, display]);
const DISPLAYS = new Map([
  ...displays("none", "head script style link meta title template noscript base audio source"),
  ...displays(
    "block",
    "html body div p ul ol li h1 h2 h3 h4 h5 h6 pre form hr table thead tbody tfoot tr center shadow-root",
  ),
  ...displays("block", "main section article header footer nav aside figure dialog"),
  ...displays("inline-block", "button input select textarea td"),
]);
const MARGINS = { body: "8px", p: "16px 0", ul: "16px 0", ol: "16px 0", h1: "21.44px 0", h2: "19.92px 0" };
const INHERITED = /^(--|visibility$|pointer-events$|text-align$)/;

let cache = { version: -1 };

// Runs `make` once for each key, until the page changes.
function remembered(key, make) {
  if (cache.version !== tree.version) cache = { version: tree.version, values: new Map() };
  if (!cache.values.has(key)) cache.values.set(key, make());
  return cache.values.get(key);
}

function declarationsOf(element) {
  const isDialog = element._tag === "dialog" || element.hasAttribute("popover");
  const isClosed = isDialog && !element.open && !element._isPoppedUp;
  const all = [["display", element.hidden || isClosed ? "none" : (DISPLAYS.get(element._tag) ?? "inline")]];
  if (isDialog) all.push(["position", "absolute"]);
  if (element._tag in MARGINS) all.push(["margin", MARGINS[element._tag]]);
  if (element._tag === "center") all.push(["text-align", "center"]);
  if (element.hasAttribute("bgcolor")) all.push(["background-color", element.getAttribute("bgcolor")]);
  for (const rule of remembered("rules", require("css/sheets").rules)) {
    if (rule.test(element)) all.push(...rule.declarations);
  }
  for (const [name, value] of element._declarations()) {
    all.push([name, value.replace(/\s*!\s*important$/, ""), value.endsWith("important")]);
  }
  return all.sort((a, b) => Boolean(a[2]) - Boolean(b[2]));
}

function cascade(element) {
  const parent = element.parentElement ? computed(element.parentElement) : {};
  const style = Object.fromEntries(Object.entries(parent).filter(([name]) => INHERITED.test(name)));
  const declarations = declarationsOf(element);
  const variable = (_, name, fallback) => style[name] ?? fallback ?? "";
  const filled = (value) => value.replace(/var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)/g, variable).trim();
  for (const [name, value] of declarations) if (name.startsWith("--")) style[name] = filled(value);
  for (const [name, value] of declarations) {
    if (name.startsWith("--") || !isValid(name, value)) continue;
    for (const [longhand, each] of expand(propertyName(name), filled(value))) {
      style[longhand] = each === "inherit" ? parent[longhand] : each;
    }
  }
  const em = Number.parseFloat(parent["font-size"] ?? FONT_SIZE);
  style["font-size"] = `${fontLength(style["font-size"] ?? "", em) || em}px`;
  return style;
}

// Values by their longhands' names. All but the font's size are as they were written.
const computed = (element) => remembered(element, () => cascade(element));

module.exports = { computed, remembered };
