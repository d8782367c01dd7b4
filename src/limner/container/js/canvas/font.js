// The CSS `font` shorthand.

const { fontLength } = require("css/lengths");

const SIZES = { "xx-small": 9, "x-small": 10, small: 13, medium: 16, large: 18, "x-large": 24, "xx-large": 32 };
const WEIGHTS = { normal: 400, bold: 700, bolder: 700, lighter: 100 };
const SHORTHAND = new RegExp(
  String.raw`^((?:(?:normal|italic|oblique|small-caps|bold|bolder|lighter|[1-9]\d{0,2}|1000|[a-z-]*(?:condensed|expanded))\s+){0,4})` +
    String.raw`(\+?[\d.]+(?:e[+-]?\d+)?(?:[a-z]+|%)|0|[a-z-]+)(?:\s*/\s*[\w.%]+)?(?:\s+|(?=["']))(\S.*)$`,
  "is",
);
const FAMILY = /\s*(?:"([^"]*)"|'([^']*)'|([a-z_\u0080-\uffff-][\w\u0080-\uffff\s-]*))\s*(?:,|$)/giy;
const DEFAULT_SIZE = 10;
const MAX_SIZE = 10000;
const REMEMBERED = 1024;

const parseWeight = (word) => WEIGHTS[word] ?? +word;

function parse(text, em) {
  const [, before, length, list] = SHORTHAND.exec(text.trim()) ?? [];
  if (!list) return null;
  const size = Math.min(SIZES[length.toLowerCase()] ?? fontLength(length, em), MAX_SIZE);
  const matches = [...list.matchAll(FAMILY)];
  if (!(size >= 0) || matches.map((match) => match[0]).join("") !== list || list.endsWith(",")) return null;
  const families = matches.map((match) => match[1] ?? match[2] ?? match[3].trim().replace(/\s+/g, " "));
  const words = before
    .toLowerCase()
    .split(/\s+/)
    .filter((word) => word !== "normal");
  const italic = words.includes("italic") || words.includes("oblique"),
    smallCaps = words.includes("small-caps");
  const weight = words.map(parseWeight).find(Boolean) ?? 400;
  const names = families.map((name) => (/^[a-z_\u0080-\uffff-][\w\u0080-\uffff-]*$/i.test(name) ? name : `"${name}"`));
  const parts = [
    italic && "italic",
    weight === 700 ? "bold" : weight !== 400 && weight,
    smallCaps && "small-caps",
    `${+size.toFixed(4)}px`,
    names.join(", "),
  ];
  const key = `${italic} ${weight} ${names}`;
  const isRelative = /\d(e[mx]|ch|%|[dsl]?v)/i.test(length);
  return { size, isRelative, weight, italic, smallCaps, families, key, text: parts.filter(Boolean).join(" ") };
}

const known = new Map();

/** Null if it is no font. `key` names all but the size. A relative size follows the canvas's, if it is in a page. */
function parseFont(text, canvas = null) {
  if (!known.has(text)) {
    if (known.size >= REMEMBERED) known.clear();
    known.set(text, parse(text, DEFAULT_SIZE));
  }
  const font = known.get(text);
  if (!font?.isRelative) return font;
  const given = canvas?._inPage && require("css/cascade").computed(canvas)["font-size"];
  return parse(text, given ? Number.parseFloat(given) : DEFAULT_SIZE);
}

module.exports = { parseFont, parseWeight };
