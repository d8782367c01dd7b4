// The kinds of event. Each adds fields, with their defaults, to its parent.
const { Event } = require("dom/events");

function kind(name, Parent, fields) {
  const Class = class extends Parent {
    constructor(type, init) {
      super(type, init);
      for (const [field, value] of Object.entries(fields)) this[field] = init?.[field] ?? value;
    }
  };
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: name, configurable: true });
  return (exports[name] = Object.defineProperty(Class, "name", { value: name }));
}

const MODIFIERS = { ctrlKey: false, shiftKey: false, altKey: false, metaKey: false };
const PLACE = { clientX: 0, clientY: 0, screenX: 0, screenY: 0 };

const UIEvent = kind("UIEvent", Event, { view: null, detail: 0, which: 0 });
const MouseEvent = kind("MouseEvent", UIEvent, {
  ...MODIFIERS,
  ...PLACE,
  button: 0,
  buttons: 0,
  movementX: 0,
  movementY: 0,
  relatedTarget: null,
});
const PointerEvent = kind("PointerEvent", MouseEvent, {
  pointerId: 0,
  pointerType: "",
  isPrimary: false,
  width: 1,
  height: 1,
  pressure: 0,
  tangentialPressure: 0,
  tiltX: 0,
  tiltY: 0,
  twist: 0,
});
const WheelEvent = kind("WheelEvent", MouseEvent, { deltaX: 0, deltaY: 0, deltaZ: 0, deltaMode: 0 });
const KeyboardEvent = kind("KeyboardEvent", UIEvent, {
  ...MODIFIERS,
  key: "",
  code: "",
  keyCode: 0,
  charCode: 0,
  location: 0,
  repeat: false,
  isComposing: false,
});
kind("TouchEvent", UIEvent, { ...MODIFIERS, touches: [], targetTouches: [], changedTouches: [] });
kind("FocusEvent", UIEvent, { relatedTarget: null });
kind("InputEvent", UIEvent, { data: null, inputType: "" });
kind("ProgressEvent", Event, { lengthComputable: false, loaded: 0, total: 0 });
kind("MessageEvent", Event, { data: null, origin: "", source: null, ports: [] });
kind("ErrorEvent", Event, { message: "", filename: "", lineno: 0, colno: 0, error: undefined });
kind("PromiseRejectionEvent", Event, { promise: undefined, reason: undefined });
kind("DeviceMotionEvent", Event, { acceleration: null, accelerationIncludingGravity: null, rotationRate: null });
kind("DeviceOrientationEvent", Event, { alpha: null, beta: null, gamma: null, absolute: false });
kind("CloseEvent", Event, { code: 0, reason: "", wasClean: false });
kind("CustomEvent", Event, { detail: null }).prototype.initCustomEvent = function (type, bubbles, cancelable, detail) {
  Object.assign(this, { type, bubbles, cancelable, detail });
};

Object.assign(WheelEvent, { DOM_DELTA_PIXEL: 0, DOM_DELTA_LINE: 1, DOM_DELTA_PAGE: 2 });
PointerEvent.prototype.getCoalescedEvents = function () {
  return [this];
};
MouseEvent.prototype.getModifierState = KeyboardEvent.prototype.getModifierState = function (key) {
  return Boolean(this[`${key === "Control" ? "ctrl" : key.toLowerCase()}Key`]);
};

// Nothing scrolls, so a place on the page is the same in the window.
for (const [axis, side] of Object.entries({ X: "left", Y: "top" })) {
  const from = (names, origin) => {
    for (const name of names) {
      Object.defineProperty(MouseEvent.prototype, name, {
        configurable: true,
        get() {
          return this[`client${axis}`] - origin(this);
        },
        set(value) {
          Object.defineProperty(this, name, { value, writable: true });
        },
      });
    }
  };
  from([`page${axis}`, axis.toLowerCase()], () => 0);
  from([`offset${axis}`, `layer${axis}`], (event) => event.target?.getBoundingClientRect?.()[side] ?? 0);
}

exports.Touch = class Touch {
  constructor(init) {
    Object.assign(this, PLACE, { pageX: 0, pageY: 0, radiusX: 1, radiusY: 1, rotationAngle: 0, force: 1 }, init);
  }
};
