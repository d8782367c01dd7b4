// A context's drawing state and transform. Recorded drawing holds on to both, so they are replaced, never changed.

const { Color, parseColor } = require("./color");
const { NO_FILTER, parseFilter } = require("./filter");
const { fontLength } = require("css/lengths");
const { parseFont } = require("./font");
const { DOMMatrix, affineOf } = require("./matrix");
const { IDENTITY, multiply } = require("./raster/affine");
const { MODES } = require("./raster/blend");
const { CanvasGradient, CanvasPattern } = require("./styles");

const MAX_SAVES = 1 << 16; // Further ones are counted, not kept.

const number = (isGood) => (value) => (Number.isFinite(+value) && isGood(+value) ? +value : null);
const oneOf =
  (...words) =>
  (value) =>
    words.includes(String(value)) ? String(value) : null;
const color = (value) => parseColor(String(value));
const style = (value) => (value instanceof CanvasGradient || value instanceof CanvasPattern ? value : color(value));
const length = (value) =>
  /\d[a-z]+$/i.test(value) && Number.isFinite(fontLength(String(value), 1)) ? String(value).toLowerCase() : null;

// Each attribute's default, and what a value becomes. Null means that the assignment is ignored.
const ATTRIBUTES = Object.entries({
  fillStyle: [new Color(0, 0, 0, 1), style],
  strokeStyle: [new Color(0, 0, 0, 1), style],
  globalAlpha: [1, number((n) => n >= 0 && n <= 1)],
  globalCompositeOperation: ["source-over", oneOf(...MODES.keys())],
  imageSmoothingEnabled: [true, Boolean],
  imageSmoothingQuality: ["low", oneOf("low", "medium", "high")],
  lineWidth: [1, number((n) => n > 0)],
  lineCap: ["butt", oneOf("butt", "round", "square")],
  lineJoin: ["miter", oneOf("miter", "round", "bevel")],
  miterLimit: [10, number((n) => n > 0)],
  lineDashOffset: [0, number(() => true)],
  shadowColor: [new Color(0, 0, 0, 0), color],
  shadowBlur: [0, number((n) => n >= 0)],
  shadowOffsetX: [0, number(() => true)],
  shadowOffsetY: [0, number(() => true)],
  filter: [NO_FILTER, (value) => parseFilter(String(value))],
  font: [parseFont("10px sans-serif"), (value, context) => parseFont(String(value), context.canvas)],
  textAlign: ["start", oneOf("start", "end", "left", "right", "center")],
  textBaseline: ["alphabetic", oneOf("top", "hanging", "middle", "alphabetic", "ideographic", "bottom")],
  direction: ["ltr", (value) => oneOf("ltr", "rtl")(value === "inherit" ? "ltr" : value)],
  letterSpacing: ["0px", length],
  wordSpacing: ["0px", length],
  fontKerning: ["auto", oneOf("auto", "normal", "none")],
  fontVariantCaps: ["normal", oneOf("normal", "small-caps")],
});

const DEFAULTS = { ...Object.fromEntries(ATTRIBUTES.map(([name, [first]]) => [name, first])), dashes: [], clip: null };

class CanvasState {
  _resetState(clip) {
    this._state = DEFAULTS;
    this._set("clip", clip);
    this._transform = IDENTITY;
    this._saved = [];
    this._unsaved = 0;
  }

  _set(name, value) {
    const state = { ...this._state };
    state[name] = value;
    this._state = state;
  }

  save() {
    if (this._saved.length < 2 * MAX_SAVES) this._saved.push(this._state, this._transform);
    else this._unsaved++;
  }

  restore() {
    if (this._unsaved) this._unsaved--;
    else if (this._saved.length) {
      this._transform = this._saved.pop();
      this._state = this._saved.pop();
    }
  }

  setLineDash(segments) {
    const dashes = [...segments].map(Number);
    if (!dashes.every((dash) => dash >= 0 && dash < Infinity)) return;
    this._set("dashes", dashes.length % 2 ? [...dashes, ...dashes] : dashes);
  }

  getLineDash() {
    return [...this._state.dashes];
  }

  _apply(m, a, b, c, d, e, f) {
    if (Number.isFinite(a + b + c + d + e + f)) this._transform = multiply(m, a, b, c, d, e, f);
  }

  transform(a, b, c, d, e, f) {
    this._apply(this._transform, +a, +b, +c, +d, +e, +f);
  }

  translate(x, y) {
    this._apply(this._transform, 1, 0, 0, 1, +x, +y);
  }

  scale(x, y) {
    this._apply(this._transform, +x, 0, 0, +y, 0, 0);
  }

  rotate(angle) {
    const cos = Math.cos(angle),
      sin = Math.sin(angle);
    this._apply(this._transform, cos, sin, -sin, cos, 0, 0);
  }

  setTransform(a, b, c, d, e, f) {
    if (arguments.length < 2) this._apply(IDENTITY, ...affineOf(a));
    else this._apply(IDENTITY, +a, +b, +c, +d, +e, +f);
  }

  resetTransform() {
    this._transform = IDENTITY;
  }

  getTransform() {
    return new DOMMatrix(this._transform);
  }
}

for (const [name, [, accept]] of ATTRIBUTES) {
  Object.defineProperty(CanvasState.prototype, name, {
    configurable: true,
    get() {
      const value = this._state[name];
      return value instanceof Color ? String(value) : (value.text ?? value);
    },
    set(given) {
      const value = accept(given, this);
      if (value !== null && value !== this._state[name]) this._set(name, value);
    },
  });
}

module.exports = { CanvasState };
