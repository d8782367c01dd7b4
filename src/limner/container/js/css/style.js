// `element.style`, and the shorthands that layout needs spelt out.
const { isQuirky } = require("dom/node");

const SIDES = ["top", "right", "bottom", "left"];
// A page with a doctype ignores a bare number here, and games do assign them.
const LENGTHS = /^((min-|max-)?(width|height)|top|right|bottom|left|(margin|padding)-\w+)$/;

const dashed = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const propertyName = (key) => (key.startsWith("--") ? key : dashed(key).replace(/^-?webkit-(?=transform)/, ""));

// Splits at a separator that is outside brackets and quotes.
function split(text, separator) {
  const parts = [""];
  let [depth, quote] = [0, ""];
  for (const character of text) {
    if (quote) quote = character === quote ? "" : quote;
    else if (character === '"' || character === "'") quote = character;
    else depth += (character === "(") - (character === ")");
    if (!depth && !quote && separator.test(character)) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function isValid(name, value) {
  return !(LENGTHS.test(name) && ((Number(value) && !isQuirky()) || /^(NaN|undefined|null|-?Infinity)/.test(value)));
}

// `declarations` maps a property to its value, which may end in "!important". Later ones win.
function assign(declarations, name, value) {
  if (value && !isValid(name, value)) return;
  declarations.delete(name);
  if (value) declarations.set(name, value);
}

function parseDeclarations(text, declarations) {
  declarations.clear();
  for (const each of split(text.replace(/\/\*.*?\*\//gs, ""), /;/)) {
    const [, name, value] = /^([^:\s]+)\s*:\s*(.*)$/s.exec(each) ?? [];
    if (name) assign(declarations, propertyName(name.startsWith("--") ? name : name.toLowerCase()), value);
  }
}

// The longhands that a declaration stands for, as pairs.
function expand(name, value) {
  const words = split(value, /\s/);
  const around = (pattern) => {
    const [top, right = top, bottom = top, left = right] = words;
    return [top, right, bottom, left].map((each, i) => [pattern.replace("*", SIDES[i]), each]);
  };
  if (name === "margin" || name === "padding") return around(`${name}-*`);
  if (name === "inset") return around("*");
  if (name === "border-width") return around("border-*-width");
  if (name === "place-items" || name === "place-content") {
    return [
      ["align-items", words[0]],
      [name.replace("place", "justify"), words.at(-1)],
    ];
  }
  if (name === "background") return [["background-color", value]];
  if (name === "font") return [["font-size", words.find((word) => /^[\d.]+[a-z%]/.test(word))?.split("/")[0]]];
  if (name === "flex")
    return [
      ["flex-grow", value === "auto" ? "1" : words[0]],
      ["flex-basis", words.length === 1 && Number(value) ? "0px" : "auto"],
    ];
  const border = /^border(?:-(top|right|bottom|left))?$/.exec(name);
  if (!border) return [[name, value]];
  const drawn = words.some((word) => /^(solid|dashed|dotted|double|groove|ridge|inset|outset)$/.test(word));
  const width = drawn ? (words.find((word) => /^[\d.]/.test(word)) ?? "3px") : "0px";
  return (border[1] ? [border[1]] : SIDES).map((side) => [`border-${side}-width`, width]);
}

class CSSStyleDeclaration {}

// `read(name)` gives a value. `write(name, value)` sets one, or with no name all.
function view(read, write, text, names) {
  const methods = Object.assign(new CSSStyleDeclaration(), {
    getPropertyValue: (name) => read(name).replace(/\s*!important$/, ""),
    setProperty: (name, value, priority) => write(name, `${value ?? ""}${priority ? " !important" : ""}`),
    removeProperty: (name) => [read(name), write(name, "")][0],
  });
  return new Proxy(methods, {
    get(_, key) {
      if (typeof key !== "string" || key in methods) return methods[key];
      if (key === "cssText" || key === "length") return key === "length" ? names().length : text();
      return /^\d/.test(key) ? names()[key] : methods.getPropertyValue(propertyName(key));
    },
    set(_, key, value) {
      if (typeof key === "string") write(key === "cssText" ? null : propertyName(key), String(value ?? ""));
      return true;
    },
    // Engines look for a property with `in`, and try the prefixed names only if it is missing.
    has: (_, key) => typeof key === "string" && !/^(ms|[Mm]oz|[Oo])[A-Z]/.test(key),
  });
}

function styleOf(declarations, changed) {
  const text = () => [...declarations].map(([name, value]) => `${name}: ${value};`).join(" ");
  function write(name, value) {
    if (name !== null && (declarations.get(name) ?? "") === value) return;
    if (name === null) parseDeclarations(value, declarations);
    else assign(declarations, name, value.trim());
    changed(text());
  }
  return view(
    (name) => declarations.get(name) ?? "",
    write,
    text,
    () => [...declarations.keys()],
  );
}

module.exports = {
  SIDES,
  CSSStyleDeclaration,
  dashed,
  split,
  expand,
  isValid,
  parseDeclarations,
  propertyName,
  styleOf,
  view,
};
