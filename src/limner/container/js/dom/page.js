// Loading the page: its elements are added in order, and each script runs when the parser reaches its end.
const { call, settings, warn } = require("core/host");
const { queueTask, queueNext } = require("core/loop");
const { document, delayLoad } = require("dom/document");
const { fire, forgetListeners } = require("dom/events");
const { Builder } = require("dom/markup");
const { createElement } = require("dom/registry");

const IN_HEAD = new Set(["base", "link", "meta", "noscript", "script", "style", "template", "title"]);
const UNFINISHED = /<[^>]*$|<!--(?!.*-->)|<(script|style|textarea|title)\b(?!.*<\/\1)/is;

let tokens = []; // The next is last.
let builder = new Builder(document.head);
let parsed = null; // Lets the window's load event come.
// What the running script has written and the parser has not taken: the tokens from a script on, then unfinished text.
let [held, written] = [[], ""];
const deferred = [];
let deferring = false; // While those run.

function startBody() {
  if (document.body) return;
  builder = new Builder(document.documentElement.appendChild(createElement("body")));
}

// Gives a script element that is now whole.
function take(token) {
  const [kind, value, attributes] = token;
  if (kind !== "text" && /^(html|head|body)$/.test(value)) {
    if (value === "body" || (value === "html" && kind === "close")) startBody();
    const element = value === "html" ? document.documentElement : document[value];
    for (const [name, text] of attributes ?? []) element.setAttribute(name, text);
    return null;
  }
  const content = kind === "text" ? value.trim() : kind === "open" && !IN_HEAD.has(value);
  if (content && builder.open.length === 1) startBody();
  const element = builder.take(token);
  const inert = builder.open.some((each) => each._tag === "noscript" || each._tag === "template");
  return element?._runParsed && !inert && builder.open.at(-1) !== element ? element : null;
}

function holdWritten() {
  const placeless = (token) => (token[0] === "open" ? token.with(3, 0) : token);
  if (written) held = held.concat(call("core.html", written).map(placeless));
  written = "";
}

function parse() {
  holdWritten();
  while (held.length) tokens.push(held.pop());
  while (tokens.length) {
    const script = take(tokens.pop());
    if (!script) continue;
    if (script._isDeferred()) deferred.push(script);
    else return script._runParsed(() => queueNext(parse));
  }
  startBody();
  document.readyState = "interactive";
  fire(document, "readystatechange");
  runDeferred();
}

function runDeferred() {
  deferring = deferred.length > 0;
  if (deferring) return deferred.shift()._runParsed(() => queueNext(runDeferred));
  const done = parsed; // A listener may start the parser again.
  fire(document, "DOMContentLoaded", { bubbles: true });
  done();
}

// A lone script gets an empty page that fills the window, and `require`.
function pageFor(url) {
  const path = decodeURIComponent(new (require("net/url").URL)(url).pathname.slice(1));
  const module = { exports: {} };
  const commonjs = { require: require("scripts/commonjs").requirer(path) };
  require("core/globals").expose(
    /\b(module\.exports|exports\.\w+) *=/.test(call("core.read", url))
      ? { ...commonjs, module, exports: module.exports }
      : commonjs,
  );
  const type = /\.mjs$/i.test(path) || call("core.is_module", url) ? "module" : "";
  return [
    ["open", "body", [["style", "margin: 0"]]],
    [
      "open",
      "script",
      [
        ["src", url],
        ["type", type],
      ],
    ],
    ["close", "script"],
  ].reverse();
}

exports.open = (kind) => {
  const text = kind === "page" ? (call("core.page", settings.base) ?? "") : null;
  if (text !== null && !/^[^<]*(<[!?][^>]*>[^<]*)*?<!doctype/i.test(text.slice(0, 4096)))
    document.compatMode = "BackCompat";
  tokens = text === null ? pageFor(settings.base) : call("core.html", text).reverse();
  parsed = delayLoad();
  queueTask(parse);
};

// Once the page is parsed, writing replaces it.
exports.reopen = () => {
  if (document.readyState === "loading") return;
  document.readyState = "loading";
  [globalThis, document].forEach(forgetListeners);
  document.documentElement.replaceChildren(createElement("head"));
  [builder, parsed] = [new Builder(document.head), delayLoad()];
  queueNext(parse);
};

// The writer finds its elements in the page at once, up to the first script. That runs when the writer has ended.
exports.write = (text) => {
  const isLate = document.readyState !== "loading" && (document.currentScript || deferring);
  if (isLate) return warn("document.write was ignored, as it is in a script that does not hold up the parser");
  exports.reopen();
  written += text;
  if (!UNFINISHED.test(written)) holdWritten();
  const script = held.findIndex(([kind, tag]) => kind === "open" && tag === "script");
  held.splice(0, script < 0 ? held.length : script).forEach(take);
};
