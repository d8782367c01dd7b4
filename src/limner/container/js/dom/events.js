// Events and their dispatch.
const { guard, now } = require("core/loop");

const [CAPTURING, AT_TARGET, BUBBLING] = [1, 2, 3];
const listenersOf = new WeakMap(); // A target's, by type. Any object can be a target.
const handlersOf = new WeakMap();

class Event {
  constructor(type, init) {
    const { bubbles = false, cancelable = false, composed = false } = init ?? {};
    Object.assign(this, { type: String(type), bubbles, cancelable, composed, timeStamp: now(), isTrusted: false });
    Object.assign(this, {
      target: null,
      currentTarget: null,
      eventPhase: 0,
      defaultPrevented: false,
      cancelBubble: false,
    });
    Object.defineProperty(this, "_state", { value: { halted: false, passive: false, path: [] } });
  }

  get srcElement() {
    return this.target;
  }

  get returnValue() {
    return !this.defaultPrevented;
  }

  set returnValue(value) {
    if (!value) this.preventDefault();
  }

  preventDefault() {
    if (this.cancelable && !this._state.passive) this.defaultPrevented = true;
  }

  stopPropagation() {
    this.cancelBubble = true;
  }

  stopImmediatePropagation() {
    this.cancelBubble = this._state.halted = true;
  }

  composedPath() {
    return [...this._state.path];
  }

  initEvent(type, bubbles = false, cancelable = false) {
    Object.assign(this, { type, bubbles, cancelable });
  }
}
Object.assign(Event, { NONE: 0, CAPTURING_PHASE: CAPTURING, AT_TARGET, BUBBLING_PHASE: BUBBLING });

const capturing = (options) => Boolean(typeof options === "object" ? options?.capture : options);
const listeners = (target, type) => listenersOf.get(target)?.get(type) ?? [];

function listen(target, type, callback, options) {
  const capture = capturing(options);
  const before = listeners(target, type);
  if (!callback || options?.signal?.aborted) return;
  if (before.some((each) => each.callback === callback && each.capture === capture)) return;
  if (!listenersOf.has(target)) listenersOf.set(target, new Map());
  // The list is replaced, never changed, so a dispatch under way does not see what is added.
  listenersOf.get(target).set(type, [...before, { callback, capture, once: options?.once, passive: options?.passive }]);
  if (options?.signal) listen(options.signal, "abort", () => unlisten(target, type, callback, capture));
}

function unlisten(target, type, callback, options) {
  const capture = capturing(options);
  const found = listeners(target, type).find((each) => each.callback === callback && each.capture === capture);
  if (!found) return;
  found.removed = true;
  const others = listeners(target, type).filter((each) => each !== found);
  listenersOf.get(target).set(type, others);
}

function forgetListeners(target) {
  listenersOf.delete(target);
  handlersOf.delete(target);
}

function invoke(target, event, capture) {
  if (event.cancelBubble) return;
  if (event.type === "wheel" && event.isTrusted && !listeners(target, "wheel").length) {
    // Older engines listen for it under its first name.
    invoke(target, Object.assign(event, { type: "mousewheel" }), capture);
    event.type = "wheel";
    return;
  }
  event.currentTarget = target;
  event.eventPhase = target === event.target ? AT_TARGET : capture ? CAPTURING : BUBBLING;
  for (const listener of listeners(target, event.type)) {
    const { callback } = listener;
    if (listener.capture !== capture || listener.removed || event._state.halted) continue;
    if (listener.once) unlisten(target, event.type, callback, capture);
    event._state.passive = Boolean(listener.passive);
    if (typeof callback === "function") guard(callback, target, event);
    else guard(() => callback.handleEvent(event));
  }
}

function dispatch(target, event) {
  if (!(event instanceof Event)) throw new TypeError("dispatchEvent needs an Event");
  const path = (event._state.path = []);
  for (let each = target; each; each = each._eventParent?.(event)) path.push(each);
  event.target = target;
  const outer = module.exports.current;
  module.exports.current = event;
  for (let i = path.length; i--;) invoke(path[i], event, true);
  for (const each of event.bubbles ? path : [target]) invoke(each, event, false);
  module.exports.current = outer;
  Object.assign(event, { currentTarget: null, eventPhase: 0, cancelBubble: false });
  Object.assign(event._state, { halted: false, passive: false, path: [] });
  return !event.defaultPrevented;
}

// Called bare, the methods are the window's.
class EventTarget {
  get [Symbol.toStringTag]() {
    return this.constructor.name;
  }

  addEventListener(type, callback, options) {
    listen(this ?? globalThis, String(type), callback, options);
  }

  removeEventListener(type, callback, options) {
    unlisten(this ?? globalThis, String(type), callback, options);
  }

  dispatchEvent(event) {
    return dispatch(this ?? globalThis, event);
  }
}

// Sends an event from the host. Says whether its default action should go ahead.
function fire(target, type, properties = {}, Class = Event) {
  return dispatch(target, Object.assign(new Class(type, properties), properties, { isTrusted: true }));
}

function runHandler(event) {
  const handler = handlersOf.get(this)?.get(event.type);
  if (this === globalThis && event.type === "error" && "lineno" in event) {
    const { message, filename, lineno, colno, error } = event;
    if (handler?.call(this, message, filename, lineno, colno, error) === true) event.preventDefault();
  } else if (handler?.call(this, event) === false) {
    event.preventDefault();
  }
}

// Gives a class, or one object, the properties `onload` and so on.
function defineHandlers(owner, types) {
  for (const type of types) {
    Object.defineProperty(typeof owner === "function" ? owner.prototype : owner, `on${type}`, {
      configurable: true,
      get() {
        return handlersOf.get(this)?.get(type) ?? null;
      },
      set(handler) {
        if (!handlersOf.has(this)) handlersOf.set(this, new Map());
        handlersOf.get(this).set(type, typeof handler === "function" ? handler : null);
        listen(this, type, runHandler);
      },
    });
  }
}

module.exports = { Event, EventTarget, fire, listen, forgetListeners, defineHandlers, current: undefined };
