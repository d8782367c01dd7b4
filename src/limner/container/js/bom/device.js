// What engines read to learn where they are running.
const { settings } = require("core/host");
const clock = require("core/clock");
const { DOMException } = require("core/exception");
const { EventTarget, defineHandlers, fire } = require("dom/events");

// Engines choose their code paths by the browser's name, and the engine here is Chrome's.
const SYSTEM = settings.touch ? "Linux; Android 10; K" : "X11; Linux x86_64";
const VERSION = `5.0 (${SYSTEM}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/144.0.0.0 ${settings.touch ? "Mobile " : ""}Safari/537.36 Limner`;

let copied = ""; // The game's own clipboard, never the machine's.

const navigator = {
  userAgent: `Mozilla/${VERSION}`,
  appVersion: VERSION,
  appName: "Netscape",
  product: "Gecko",
  vendor: "Google Inc.",
  platform: settings.touch ? "Linux armv81" : "Linux x86_64",
  language: "en-US",
  languages: ["en-US", "en"],
  onLine: true,
  cookieEnabled: true,
  hardwareConcurrency: 4,
  maxTouchPoints: settings.touch ? 5 : 0,
  plugins: [],
  mimeTypes: [],
  clipboard: { readText: async () => copied, writeText: async (text) => void (copied = String(text)) },
  mediaDevices: Object.assign(new EventTarget(), {
    enumerateDevices: async () => [],
    getUserMedia: () => Promise.reject(new DOMException("There is no camera or microphone.", "NotFoundError")),
  }),
  getGamepads: () => [null, null, null, null],
  sendBeacon: () => false,
  vibrate: () => false,
};

const live = (object, getters) => {
  for (const [name, get] of Object.entries(getters))
    Object.defineProperty(object, name, { get, enumerable: true, configurable: true });
  return object;
};
const [width, height] = [() => settings.width, () => settings.height];

const orientation = live(Object.assign(new EventTarget(), { angle: 0, lock: async () => {}, unlock() {} }), {
  type: () => (settings.width > settings.height ? "landscape-primary" : "portrait-primary"),
});
const screen = live(
  { colorDepth: 24, pixelDepth: 24, orientation },
  { width, height, availWidth: width, availHeight: height },
);

const still = { scale: 1, offsetLeft: 0, offsetTop: 0, pageLeft: 0, pageTop: 0 };
const visualViewport = live(Object.assign(new EventTarget(), still), { width, height });
defineHandlers(visualViewport, ["resize", "scroll"]);
require("dom/screen").onResize(() => fire(visualViewport, "resize"));

let entries = [];
const timeOf = (mark) =>
  typeof mark === "string"
    ? entries.findLast((each) => each.name === mark)?.startTime
    : Number.isFinite(mark)
      ? mark
      : undefined;

function addEntry(entryType, name, startTime, end = startTime) {
  entries.push({ name, entryType, startTime, duration: end - startTime });
  return entries.at(-1);
}

const clear = (type) => (name) => {
  entries = entries.filter((each) => each.entryType !== type || (name !== undefined && each.name !== name));
};
const performance = {
  now: clock.now,
  timeOrigin: clock.origin(),
  timing: { navigationStart: clock.origin() },
  mark: (name) => addEntry("mark", name, clock.now()),
  measure: (name, start, end) =>
    addEntry("measure", name, timeOf(start?.start ?? start) ?? 0, timeOf(start?.end ?? end) ?? clock.now()),
  getEntries: () => [...entries],
  getEntriesByName: (name) => entries.filter((each) => each.name === name),
  getEntriesByType: (type) => entries.filter((each) => each.entryType === type),
  clearMarks: clear("mark"),
  clearMeasures: clear("measure"),
};

// It follows `Math.random`, so that runs repeat. It is no source of secrets.
const { random } = Math;
const crypto = {
  getRandomValues(array) {
    const bytes = require("core/bytes").bytesOf(array);
    for (let i = 0; i < bytes.length; i++) bytes[i] = random() * 256;
    return array;
  },
  randomUUID: () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => Math.floor(random() * 16).toString(16)),
};

class MediaQueryList extends EventTarget {
  constructor(media) {
    super();
    this.media = String(media);
  }

  get matches() {
    return require("css/lengths").matchesMedia(this.media);
  }

  addListener(callback) {
    this.addEventListener("change", callback);
  }

  removeListener(callback) {
    this.removeEventListener("change", callback);
  }
}
defineHandlers(MediaQueryList, ["change"]);

module.exports = {
  navigator,
  screen,
  visualViewport,
  performance,
  crypto,
  matchMedia: (media) => new MediaQueryList(media),
};
