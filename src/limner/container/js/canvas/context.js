// CanvasRenderingContext2D: it turns calls into steps of its surface.

const { include } = require("core/built_ins");
const { call } = require("core/host");
const { own } = require("core/pictures");
const { OffscreenCanvas } = require("dom/canvas");
const { Color } = require("./color");
const { CanvasImageData } = require("./image_data");
const { CanvasPath, Path, Path2D } = require("./path");
const { IDENTITY, invert, largestScale, multiply } = require("./raster/affine");
const { draw, hasShadow } = require("./raster/effects");
const { norm } = require("./raster/flatten");
const { Clip, paintShape } = require("./raster/painter");
const { MAX_SIDE, intersect, isEmpty } = require("./raster/pixels");
const { ImageShader, halved } = require("./raster/shaders");
const { Rectangle, fillShape, rectangleShape } = require("./raster/shapes");
const { strokeShape } = require("./raster/stroke");
const { contexts, sourceOf } = require("./sources");
const { CanvasState } = require("./state");
const { CanvasStyles } = require("./styles");
const { Surface } = require("./surface");
const { CanvasText } = require("./text");

const PATH_COST = 1 << 14; // What a path counts as among a surface's recorded pixels, since its size is not known yet.
const LAYER_COST = 16; // A pixel that is blurred or filtered, against one that is filled.
const LARGEST_DRAWING = 4096; // An SVG image is enlarged up to this many pixels a side before it is drawn.

const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);

function isEvenOdd(rule = "nonzero") {
  if (rule !== "nonzero" && rule !== "evenodd") throw new TypeError(`'${rule}' is not a fill rule.`);
  return rule === "evenodd";
}

class CanvasRenderingContext2D {
  constructor(canvas, attributes) {
    Object.defineProperty(this, "canvas", { value: canvas, configurable: true, enumerable: true });
    this._attributes = {
      alpha: attributes?.alpha === undefined || Boolean(attributes.alpha),
      colorSpace: "srgb",
      desynchronized: Boolean(attributes?.desynchronized),
      willReadFrequently: Boolean(attributes?.willReadFrequently),
    };
    this._surface = this._sent = null;
    this._resize(canvas.width, canvas.height);
    contexts.set(canvas, this);
  }

  _resize(width, height) {
    if (this._surface?.width === width && this._surface.height === height) this._surface.clear();
    else this._surface = new Surface(width, height, !this._attributes.alpha);
    this._resetState(new Clip([0, 0, Math.min(width, MAX_SIDE), Math.min(height, MAX_SIDE)]));
    this._path = new Path();
  }

  _picture() {
    const surface = this._surface,
      { width, height, version } = surface,
      last = this._sent;
    if (!width || !height || !surface.fits) return null;
    if (last?.surface !== surface || last.version !== version) {
      const id = call("media.store", last?.picture.id ?? null, width, height, surface.bitmap().data);
      if (!last) own(this, id);
      this._sent = { surface, version, picture: { id, width, height } };
    }
    return this._sent.picture;
  }

  _transferred() {
    this._surface.clear();
  }

  getContextAttributes() {
    return { ...this._attributes };
  }

  isContextLost() {
    return false;
  }

  reset() {
    this._resize(this._surface.width, this._surface.height);
  }

  _isCoveredBy(box) {
    return box[0] <= 0 && box[1] <= 0 && box[2] >= this._surface.width && box[3] >= this._surface.height;
  }

  _reachesAll(shape) {
    const { clip } = this._state;
    return shape instanceof Rectangle && this._isCoveredBy(shape.box) && !clip.mask && this._isCoveredBy(clip.box);
  }

  /** `shape` and `paint` may be functions that make them, which a step that is dropped never calls. */
  _draw(shape, paint, opaque, source = null) {
    const state = this._state,
      isKnown = typeof shape !== "function",
      filtered = state.filter.filters.length > 0;
    const replaces = opaque && state.globalAlpha === 1 && state.globalCompositeOperation === "source-over" && !filtered;
    if (replaces && this._reachesAll(shape)) this._surface.take();
    const cost = (isKnown ? area(shape.box) : PATH_COST) * (filtered || hasShadow(state) ? LAYER_COST : 1);
    const step = (bitmap) =>
      draw(bitmap, isKnown ? shape : shape(), typeof paint === "function" ? paint() : paint, state);
    this._surface.record(step, cost, source);
  }

  _paint(shape, style) {
    const m = this._transform;
    if (!invert(m)) return;
    if (style instanceof Color) this._draw(shape, style.pixel, style.a === 1);
    else this._draw(shape, style._paint(m, this._state), style._opaque);
  }

  clearRect(x, y, width, height) {
    if (!Number.isFinite(+x + +y + +width + +height)) return;
    const shape = rectangleShape(this._transform, +x, +y, +width, +height),
      { clip } = this._state;
    if (this._reachesAll(shape)) return this._surface.clear();
    // As in browsers it has hard edges, so that it leaves no trace of what was drawn in the same rectangle.
    const hard = shape instanceof Rectangle ? new Rectangle(...shape.box.map(Math.round)) : shape;
    this._surface.record((bitmap) => paintShape(bitmap, hard, 0, 255, "clear", clip), area(shape.box));
  }

  fillRect(x, y, width, height) {
    if (!Number.isFinite(+x + +y + +width + +height)) return;
    this._paint(rectangleShape(this._transform, +x, +y, +width, +height), this._state.fillStyle);
  }

  strokeRect(x, y, width, height) {
    const path = new Path2D();
    if (+width || +height) path.rect(x, y, width, height);
    this._paint(this._stroked(path), this._state.strokeStyle);
  }

  beginPath() {
    this._path = new Path();
  }

  _filled(path, rule) {
    const isGiven = path instanceof Path2D,
      evenOdd = isEvenOdd(isGiven ? rule : path);
    const {
        data,
        data: { length },
      } = isGiven ? path._path : this._path,
      m = isGiven ? this._transform : IDENTITY;
    return () => fillShape(data, length, m, evenOdd);
  }

  _stroked(path) {
    if (path !== undefined && !(path instanceof Path2D)) throw new TypeError("A Path2D is needed here.");
    const {
        data,
        data: { length },
      } = (path ?? this)._path,
      m = this._transform,
      state = this._state;
    return () => strokeShape(data, length, path ? IDENTITY : (invert(m) ?? IDENTITY), m, state);
  }

  fill(path = undefined, rule = undefined) {
    const filled = this._filled(path, rule);
    this._paint(() => filled().simplest(), this._state.fillStyle);
  }

  stroke(path = undefined) {
    this._paint(this._stroked(path), this._state.strokeStyle);
  }

  clip(path = undefined, rule = undefined) {
    this._set("clip", this._state.clip.within(this._filled(path, rule)().simplest()));
  }

  isPointInPath(...given) {
    const [x, y] = given.splice(given[0] instanceof Path2D ? 1 : 0, 2);
    return this._filled(...given)().contains(+x, +y);
  }

  isPointInStroke(...given) {
    const [x, y] = given.splice(-2);
    return this._stroked(given[0])().contains(+x, +y);
  }

  drawImage(image, a, b, c, d, e, f, g, h) {
    const count = arguments.length;
    if (count !== 3 && count !== 5 && count < 9)
      throw new TypeError(`drawImage takes 3, 5 or 9 arguments, not ${count}.`);
    const source = sourceOf(image);
    if (!source) return;
    const { width, height } = source.bitmap;
    if (count === 3) [c, d] = [width, height];
    if (count < 9) [a, b, c, d, e, f, g, h] = [0, 0, width, height, a, b, c, d];
    let k = 1;
    if ((image._element ?? image)._loaded?.scalable) {
      const wanted = largestScale(this._transform) * Math.max(Math.abs(g / c), Math.abs(h / d));
      k = Math.max(Math.min(Math.ceil(wanted), Math.floor(LARGEST_DRAWING / Math.max(width, height))), 1) || 1;
    }
    this._drawImage(k > 1 ? sourceOf(image, k) : source, a * k, b * k, c * k, d * k, +e, +f, +g, +h);
  }

  _drawImage({ bitmap, surface, isImage }, sx, sy, sw, sh, dx, dy, dw, dh) {
    if (!Number.isFinite(sx + sy + sw + sh + dx + dy + dw + dh)) return;
    const from = new Rectangle(sx, sy, sx + sw, sy + sh).box,
      used = intersect(from, bitmap.box);
    const kx = Math.abs(dw / sw),
      ky = Math.abs(dh / sh),
      state = this._state;
    const left = Math.min(dx, dx + dw) - from[0] * kx;
    const top = Math.min(dy, dy + dh) - from[1] * ky;
    const m = multiply(this._transform, kx, 0, 0, ky, left, top);
    let back = invert(m);
    if (!back || isEmpty(used)) return;
    let shape = rectangleShape(m, used[0], used[1], used[2] - used[0], used[3] - used[1]);
    // As in browsers an upright image has hard edges, so that tiles meet with no seam.
    if (shape instanceof Rectangle && shape.box[2] - shape.box[0] >= 1 && shape.box[3] - shape.box[1] >= 1) {
      shape = new Rectangle(...shape.box.map(Math.round));
    }
    if (surface === this._surface) bitmap = bitmap.copy();
    // Chromium shrinks an <img> through mipmaps at any quality.
    const mipmaps = state.imageSmoothingEnabled && (isImage || state.imageSmoothingQuality !== "low");
    while (
      mipmaps &&
      Math.min(norm(back[0], back[2]), norm(back[1], back[3])) >= 2 &&
      bitmap.width > 1 &&
      bitmap.height > 1
    ) {
      const half = halved(bitmap),
        x = half.width / bitmap.width,
        y = half.height / bitmap.height;
      back = multiply([x, 0, 0, y, 0, 0], ...back);
      bitmap = half;
    }
    this._draw(shape, new ImageShader(bitmap, back, state.imageSmoothingEnabled), bitmap.opaque, surface);
  }

  drawFocusIfNeeded() {}
}
include(CanvasRenderingContext2D, CanvasState, CanvasPath, CanvasStyles, CanvasText, CanvasImageData);

class OffscreenCanvasRenderingContext2D extends CanvasRenderingContext2D {}

function createContext(canvas, attributes) {
  return new (canvas instanceof OffscreenCanvas ? OffscreenCanvasRenderingContext2D : CanvasRenderingContext2D)(
    canvas,
    attributes,
  );
}

module.exports = { CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D, createContext };
