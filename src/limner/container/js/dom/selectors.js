// CSS selectors, compiled to tests of an element.
const { DOMException } = require("core/exception");
const { isQuirky, tree } = require("dom/node");

const NAME = String.raw`(?:[-\w\u0080-\uffff]|\\.)+`;
const VALUE = String.raw`"([^"]*)"|'([^']*)'|([^\]\s]+)`;
const SIMPLE = new RegExp(
  String.raw`([#.]?)(${NAME})|\*|\[\s*(${NAME})\s*(?:([~|^$*]?)=\s*(?:${VALUE})\s*(i)?\s*)?\]|::?(${NAME})(\()?`,
  "y",
);
const COMPARISONS = {
  "": (text, value) => text === value,
  "~": (text, value) => text.split(/\s+/).includes(value),
  "|": (text, value) => text === value || text.startsWith(`${value}-`),
  "^": (text, value) => text.startsWith(value),
  $: (text, value) => text.endsWith(value),
  "*": (text, value) => text.includes(value),
};
const [ID, CLASS, TYPE] = [1e6, 1e3, 1];

const siblings = (element, sameType) =>
  [...(element._parent?.children ?? [element])].filter((each) => !sameType || each._tag === element._tag);
const STATES = {
  root: (element) => element._parent?.nodeType === 9,
  scope: (element, scope) => element === scope,
  empty: (element) => !element._children.length,
  checked: (element) => Boolean(element.checked),
  disabled: (element) => Boolean(element.disabled),
  focus: (element) => element === tree.document.activeElement,
  "only-child": (element) => siblings(element).length === 1,
};

function nth(name, formula) {
  const [, place, last, what] = /^(first|last|nth(-last)?)-(child|of-type)$/.exec(name) ?? [];
  if (!place) return null;
  const text = (formula ?? "1").replace(/\s/g, "").replace("odd", "2n+1").replace("even", "2n");
  const [, sign, factor, offset] = /^(?:([+-]?)(\d*)n)?([+-]?\d+)?$/.exec(text) ?? [];
  const [a, b] = [sign === undefined ? 0 : Number(sign + (factor || "1")), Number(offset ?? 0)];
  return (element) => {
    const all = siblings(element, what === "of-type");
    const index = last || place === "last" ? all.length - all.indexOf(element) : all.indexOf(element) + 1;
    return a ? (index - b) % a === 0 && (index - b) / a >= 0 : index === b;
  };
}

// A state that no element here is ever in, such as :hover, matches nothing.
function pseudo(name, argument) {
  if (!["not", "is", "where", "has"].includes(name))
    return [nth(name, argument) ?? STATES[name] ?? (() => false), CLASS];
  const inner = compile(name === "has" ? `:scope ${argument}` : argument);
  const any = (element, scope) => inner.some(({ test }) => test(element, scope));
  const weight = name === "where" ? 0 : Math.max(...inner.map((each) => each.specificity));
  if (name === "has") return [(element) => element._search((each) => any(each, element)).some(() => true), weight];
  return [(element, scope) => any(element, scope) !== (name === "not"), weight];
}

function simple([, sign, word, attribute, operator, double, single, bare, anyCase]) {
  const name = (word ?? attribute)?.replace(/\\(.)/g, "$1");
  if (sign) {
    // With no doctype, letter case does not count in ids and classes.
    const lower = name.toLowerCase();
    const isName = (text) => text === name || (isQuirky() && text?.toLowerCase() === lower);
    if (sign === "#") return [(element) => isName(element._attributes.get("id")), ID];
    return [(element) => element._attributes.has("class") && element.classList.values().some(isName), CLASS];
  }
  if (word) return [(element) => element._isTag(name), TYPE];
  if (!attribute) return [() => true, 0];
  const fold = (text) => (anyCase ? text.toLowerCase() : text);
  const passes = (text) => operator === undefined || COMPARISONS[operator](fold(text), fold(double ?? single ?? bare));
  return [(element) => element.hasAttribute(name) && passes(element.getAttribute(name)), CLASS];
}

function combine(left, combinator) {
  const step = combinator === "+" || combinator === "~" ? "previousElementSibling" : "parentElement";
  return (element, scope) => {
    for (let each = element[step]; each; each = each[step]) {
      if (left(each, scope)) return true;
      if (combinator === "+" || combinator === ">") break;
    }
    return false;
  };
}

function closing(text, at) {
  for (let depth = 1; at < text.length; at++) {
    depth += (text[at] === "(") - (text[at] === ")");
    if (!depth) break;
  }
  return at;
}

// Each selector of a list, as {test, specificity}.
function compile(source) {
  const text = `${String(source).trim()},`;
  const list = [];
  let [at, tests, specificity, filled] = [0, [], 0, false];
  while (at < text.length) {
    const gap = /^\s*([>+~,])\s*|^\s+/.exec(text.slice(at));
    SIMPLE.lastIndex = at;
    const match = gap ? null : SIMPLE.exec(text);
    if (gap ? !filled : !match) throw new DOMException(`'${source}' is not a valid selector.`, "SyntaxError");
    at += (gap ?? match)[0].length;
    filled = !gap;
    if (gap) {
      const all = tests;
      const test = (element, scope) => all.every((each) => each(element, scope));
      tests = gap[1] === "," ? [] : [combine(test, gap[1])];
      if (gap[1] === ",") list.push({ test, specificity });
      if (gap[1] === ",") specificity = 0;
      continue;
    }
    const argument = match[10] ? text.slice(at, closing(text, at)) : undefined;
    if (match[10]) at += argument.length + 1;
    const [test, weight] = match[9] ? pseudo(match[9].toLowerCase(), argument) : simple(match);
    tests.unshift(test); // An element's own tests come before a walk up the tree.
    specificity += weight;
  }
  return list;
}

function matcher(selector, scope) {
  const list = compile(selector);
  return (element) => list.some(({ test }) => test(element, scope));
}

module.exports = { compile, matcher };
