// The globals of a page and of a worker. Most load when they are first read.
const { onError } = require("core/errors");
const { expose, exposeLazily } = require("core/globals");
const { settings } = require("core/host");
const loop = require("core/loop");
const events = require("dom/events");

const COMMON = {
  "bom/clone": "structuredClone",
  "bom/channel": "MessageChannel MessagePort",
  "bom/device": "navigator performance crypto",
  "bom/location": "location",
  "bom/worker": "Worker",
  "core/exception": "DOMException",
  "dom/canvas": "OffscreenCanvas",
  "dom/events": "Event EventTarget",
  "dom/ui_events": "CustomEvent ErrorEvent MessageEvent ProgressEvent PromiseRejectionEvent CloseEvent",
  "net/abort": "AbortController AbortSignal",
  "net/blob": "Blob File FileReader",
  "net/body": "Headers FormData",
  "net/fetch": "fetch Request Response",
  "net/socket": "WebSocket EventSource",
  "net/stream": "ReadableStream",
  "net/url": "URL webkitURL URLSearchParams",
  "net/xhr": "XMLHttpRequest",
  "text/codec": "TextEncoder TextDecoder atob btoa",
};
for (const [module, names] of Object.entries(COMMON)) exposeLazily(module, names.split(" "));

const settled = Promise.resolve();
expose({
  self: globalThis,
  origin: require("net/resources").ORIGIN,
  isSecureContext: true,
  crossOriginIsolated: false,
  reportError: (error) => loop.reportError(error),
  queueMicrotask: (callback) => void settled.then(() => loop.guard(callback)),
});
events.defineHandlers(globalThis, ["error", "message", "unhandledrejection"]);

onError((error, message, stack, promise) => {
  const kinds = require("dom/ui_events");
  if (promise) {
    return !events.fire(
      globalThis,
      "unhandledrejection",
      { cancelable: true, reason: error, promise },
      kinds.PromiseRejectionEvent,
    );
  }
  const [, filename = "", line = 0, column = 0] =
    /\n +at (?:.* \()?(?!limner:)([^\s()]+):(\d+):(\d+)/.exec(stack) ?? [];
  const facts = { cancelable: true, message: `Uncaught ${message}`, error, filename, lineno: +line, colno: +column };
  return !events.fire(globalThis, "error", facts, kinds.ErrorEvent);
});

require(settings.worker ? "bom/worker_scope" : "bom/window");
