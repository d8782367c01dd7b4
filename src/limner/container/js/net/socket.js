// There are no lasting connections. One fails as it would with no server, which games are written to survive.
const { warn } = require("core/host");
const { queueTask } = require("core/loop");
const { EventTarget, defineHandlers, fire } = require("dom/events");
const { CloseEvent } = require("dom/ui_events");

class Refused extends EventTarget {
  readyState = 0;

  constructor(url, kind, afterwards) {
    super();
    this.url = String(url);
    warn(`refused ${kind} to ${this.url}: the container has none`);
    queueTask(() => {
      this.readyState = new.target.CLOSED;
      fire(this, "error");
      afterwards?.(this);
    });
  }

  close() {}
}
defineHandlers(Refused, ["open", "message", "error", "close"]);

class WebSocket extends Refused {
  constructor(url) {
    super(url, "a WebSocket", (socket) => fire(socket, "close", { code: 1006 }, CloseEvent));
  }

  send() {}
}
Object.assign(WebSocket, { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 });

class EventSource extends Refused {
  constructor(url) {
    super(url, "an EventSource");
  }
}
Object.assign(EventSource, { CONNECTING: 0, OPEN: 1, CLOSED: 2 });

module.exports = { WebSocket, EventSource };
