// CSS lengths in pixels, and media queries.
const { settings } = require("core/host");
const { split } = require("css/style");

const FONT_SIZE = 16;
const FUNCTIONS = { calc: (value) => value, "": (value) => value, min: Math.min, max: Math.max };
FUNCTIONS.clamp = (least, value, most) => Math.max(least, Math.min(value, most));
FUNCTIONS.env = (name, fallback) => fallback || 0;

const PIXELS = { px: 1, pt: 4 / 3, pc: 16, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, q: 96 / 101.6, rem: FONT_SIZE };
const EMS = { em: 1, ex: 0.5, ch: 0.5 };
const NUMBER = /^([-+]?[\d.]+(?:e[-+]?\d+)?)([a-z%]*)$/;

function unit(name, whole, em) {
  const [vw, vh] = [settings.width / 100, settings.height / 100];
  const relative = { "%": (whole ?? NaN) / 100, vw, vh, vmin: Math.min(vw, vh), vmax: Math.max(vw, vh) };
  return PIXELS[name] ?? relative[name.replace(/^[dsl]v/, "v")] ?? EMS[name] * em;
}

// In pixels, or NaN. It is one number with its unit, and a percentage is of the font's size.
function fontLength(text, em) {
  const [, number, name = ""] = NUMBER.exec(text.trim().toLowerCase()) ?? [];
  return +number === 0 ? 0 : number * unit(name, em, em);
}

function sum(text, whole) {
  const terms = [];
  let operator = "+";
  for (const word of split(text.replace(/[*/]/g, " $& "), /\s/)) {
    if (/^[-+*/]$/.test(word)) operator = word;
    else if (operator === "*") terms.push(terms.pop() * term(word, whole));
    else if (operator === "/") terms.push(terms.pop() / term(word, whole));
    else terms.push((operator === "-" ? -1 : 1) * term(word, whole));
  }
  return terms.reduce((total, each) => total + each, 0);
}

function term(text, whole) {
  const [, number, name] = NUMBER.exec(text) ?? [];
  if (number) return number * (name ? unit(name, whole, FONT_SIZE) : 1);
  const [, call, inner] = /^([a-z]*)\((.*)\)$/s.exec(text) ?? [];
  return FUNCTIONS[call]?.(...split(inner, /,/).map((each) => sum(each, whole))) ?? NaN;
}

// Null for "auto", and for a share of a `whole` that is null.
function length(text, whole) {
  const value = text === undefined ? NaN : term(text.toLowerCase(), whole);
  return Number.isFinite(value) ? value : null;
}

function feature(text) {
  const { width, height, pixelRatio, touch } = settings;
  const compared = text.replace(/^([\w-]+)\s*([<>])=?/, (_, name, sign) => `${sign === "<" ? "max" : "min"}-${name}:`);
  const [, bound, name, value] =
    /^(?:-webkit-)?(min-|max-)?(?:device-|any-)?([\w-]+)\s*:?\s*(.*)$/.exec(compared) ?? [];
  const number = { width, height, "aspect-ratio": width / height, resolution: pixelRatio, "pixel-ratio": pixelRatio }[
    name
  ];
  if (number !== undefined) {
    const wanted = sum(value.replace(/dppx|(?<=\d)x/, "").replace("dpi", "/96"), null);
    return bound === "min-" ? number >= wanted : bound ? number <= wanted : number === wanted;
  }
  const words = {
    orientation: width > height ? "landscape" : "portrait",
    pointer: touch ? "coarse" : "fine",
    hover: touch ? "none" : "hover",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "display-mode": "browser",
  };
  return value ? words[name] === value : !/^(none|no-|undefined)/.test(words[name]);
}

function matchesMedia(query) {
  const holds = (word) =>
    word[0] === "(" ? feature(word.slice(1, -1).trim()) : /^(all|screen|only|and|not)$/.test(word);
  const one = (text) => split(text, /\s/).every(holds) !== text.startsWith("not ");
  return !query.trim() || split(query.toLowerCase(), /,/).some(one);
}

module.exports = { length, fontLength, matchesMedia, FONT_SIZE };
