// The globals that only a page has.
const { expose, exposeLazily } = require("core/globals");
const { settings } = require("core/host");
const loop = require("core/loop");
const { document, namedElements } = require("dom/document");
const { EVENTS, WINDOW_EVENTS } = require("dom/element");
const events = require("dom/events");
const { hidden } = require("dom/node");
const registry = require("dom/registry");

const IDLE_TIME = 10;
// Libraries test values against these with `instanceof`.
const NEVER_MADE = ["Attr", "ShadowRoot", "SVGImageElement", "SVGSVGElement"];
const WITHOUT_EFFECT = "focus blur open close print stop moveTo moveBy resizeTo scroll scrollTo scrollBy".split(" ");
const LAZY = {
  "bom/device": "screen visualViewport matchMedia",
  "bom/location": "history",
  "bom/speech": "speechSynthesis SpeechSynthesisUtterance",
  "bom/storage": "Storage localStorage sessionStorage",
  "css/geometry": "DOMRect DOMRectReadOnly getComputedStyle",
  "css/sheets": "HTMLStyleElement HTMLLinkElement",
  "css/style": "CSSStyleDeclaration",
  "dom/animation": "Animation",
  "dom/attributes": "DOMTokenList",
  "dom/canvas": "HTMLCanvasElement",
  "dom/document": "Document HTMLDocument XMLDocument",
  "dom/element": "Element HTMLElement",
  "dom/elements": [...registry.PLAIN_CLASSES, "Option"].join(" "),
  "dom/markup": "DOMParser XMLSerializer",
  "dom/node": "Node Text Comment CharacterData DocumentFragment NodeList HTMLCollection",
  "dom/observers": "MutationObserver ResizeObserver IntersectionObserver",
  "dom/script": "HTMLScriptElement",
  "dom/svg": "SVGElement SVGGeometryElement",
  "dom/tables": "HTMLTableElement HTMLTableSectionElement HTMLTableRowElement HTMLTableCellElement",
  "dom/ui_events": `UIEvent MouseEvent PointerEvent WheelEvent KeyboardEvent TouchEvent Touch FocusEvent InputEvent
    DeviceMotionEvent DeviceOrientationEvent`,
};
for (const [module, names] of Object.entries(LAZY)) exposeLazily(module, names.split(/\s+/));

class Window extends events.EventTarget {}
Object.setPrototypeOf(Window.prototype, Object.setPrototypeOf(namedElements, events.EventTarget.prototype));
Object.setPrototypeOf(globalThis, Window.prototype);

const say = (kind, answer) => (text) => (require("bom/console").console.warn(`${kind}: ${text}`), answer);
const nothing = () => null;

expose({
  Window,
  ...Object.fromEntries(NEVER_MADE.map((name) => [name, class {}])),
  window: globalThis,
  top: globalThis,
  parent: globalThis,
  frames: globalThis,
  document,
  opener: null,
  frameElement: null,
  name: "",
  status: "",
  length: 0,
  closed: false,
  devicePixelRatio: settings.pixelRatio,
  ...Object.fromEntries(
    ["scrollX", "scrollY", "pageXOffset", "pageYOffset", "screenX", "screenY"].map((name) => [name, 0]),
  ),
  ...Object.fromEntries(WITHOUT_EFFECT.map((name) => [name, nothing])),
  alert: say("alert"),
  confirm: say("confirm", false),
  prompt: say("prompt", null),
  getSelection: () => ({ rangeCount: 0, removeAllRanges() {}, toString: () => "" }),
  CSS: { supports: () => true, escape: (text) => String(text).replace(/[^\w\u0080-\uffff-]/g, "\\$&") },
  customElements: { define: (tag, Class) => registry.defineElement(tag, () => Class), get: registry.classOf },
  requestIdleCallback(callback) {
    return loop.setTimeout(() => {
      const end = loop.now() + IDLE_TIME;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - loop.now()) });
    }, 1);
  },
  webkitRequestAnimationFrame: loop.requestAnimationFrame,
  webkitCancelAnimationFrame: loop.cancelAnimationFrame,
  cancelIdleCallback: loop.clearTimeout,
  postMessage(data, options, transfer = options) {
    const facts = { source: globalThis, origin: require("net/resources").ORIGIN };
    loop.queueTask(require("bom/channel").delivery(globalThis, data, transfer, facts));
  },
});

const LIVE = { innerWidth: "width", outerWidth: "width", innerHeight: "height", outerHeight: "height" };
for (const name of [...Object.keys(LIVE), "event"]) {
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get: () => (name === "event" ? events.current : settings[LIVE[name]]),
    set(value) {
      Object.defineProperty(globalThis, name, hidden(value));
    },
  });
}
events.defineHandlers(globalThis, [...EVENTS, ...WINDOW_EVENTS]);
require("dom/screen").onResize(() => events.fire(globalThis, "resize"));
require("bom/input").onInput((event) =>
  require(event.type.startsWith("key") ? "bom/keys" : "bom/pointers").receive(event),
);
