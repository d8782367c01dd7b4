// A canvas's own framebuffer, and how it is presented at the end of a frame.
const { onFlush, onFrameStart } = require("core/loop");
const { isComposited } = require("dom/screen");
const { GL, LIMITS } = require("./constants");
const { NAMED } = require("./formats");
const { Image, storeBytes } = require("./images");
const { holderFor } = require("./objects");
const { pass, begin, end } = require("./pass");
const { ask, flush } = require("./queue");
const { destroyAll, fits } = require("./resources");
const { Target } = require("./target");

const side = (size) => Math.min(Math.max(size, 1), LIMITS.textureSize);

const drawn = new Set(); // Since the last frame ended.
let inFrame = true;

onFrameStart(() => {
  inFrame = true;
});

onFlush(() => {
  if (inFrame) {
    // The one whose pass is open goes first, so that the same pass resolves it.
    for (const screen of [pass.target?.screen, ...drawn]) {
      if (drawn.delete(screen) && isComposited(screen.gl.canvas)) screen.present();
    }
    end();
  }
  inFrame = false;
  flush();
});

class DrawingBuffer {
  constructor(gl) {
    const { alpha, antialias, depth, stencil } = gl.attributes;
    this.gl = gl;
    this.resources = holderFor(this, gl.life);
    this.samples = antialias ? LIMITS.samples : 1;
    this.colorFormat = alpha ? NAMED.RGBA8 : NAMED.RGB8;
    const withDepth = stencil ? NAMED.DEPTH24_STENCIL8 : NAMED.DEPTH_COMPONENT24;
    this.depthFormat = depth ? withDepth : stencil ? NAMED.STENCIL_INDEX8 : null;
    this.drawBuffers = [GL.BACK];
    this.readBuffer = GL.BACK;
    this.width = this.height = 0;
    this.lastPass = pass.serial;
    this.resize();
  }

  resize() {
    const size = [side(this.gl.canvas.width), side(this.gl.canvas.height)];
    if (`${size}` !== this.asked) this.renew(...size);
    this.asked = `${size}`;
  }

  /** Drops its content. One that is too large is made smaller, as the specification allows. */
  renew(width, height) {
    [width, height] = [side(width), side(height)];
    this.stale = true; // It is to be cleared before it is next used.
    this.unresolved = this.shown = false;
    destroyAll(this.resources);
    this.images = this.zeros = null;
    while (width * height > 1 && !fits(storeBytes(this.colorFormat, width, height, 1, 1, 3 * this.samples + 2))) {
      [width, height] = [side(width >> 1), side(height >> 1)];
    }
    Object.assign(this, { width, height });
  }

  newImage(format, samples) {
    return new Image(format, this.width, this.height, 1, samples).allocate(this.resources);
  }

  /** Memory is taken at first use, since pages resize a canvas several times as they start. */
  allocate() {
    if (this.images !== null) return this.images;
    const color = this.newImage(this.colorFormat, this.samples);
    const depth = this.depthFormat && this.newImage(this.depthFormat, this.samples);
    const resolved = this.samples > 1 ? this.newImage(this.colorFormat, 1) : color;
    const [whole, colorless] = [[color], []].map((colors) => new Target(colors, depth, color, [], this));
    return (this.images = { color, depth, resolved, whole, colorless });
  }

  target() {
    const images = this.allocate();
    return this.drawBuffers[0] === GL.BACK ? images.whole : images.colorless;
  }

  /** Call before anything is written to it. */
  touch() {
    if (this.lastPass !== pass.serial || !this.unresolved) drawn.add(this);
    this.lastPass = pass.serial;
    this.unresolved = this.shown = true;
    if (!this.stale) return;
    this.stale = false;
    end();
    begin(this.allocate().whole);
    pass.colorClears[0] = [0, 0, 0, 0];
    pass.depthClear = 1;
    pass.stencilClear = 0;
  }

  resolve(discard) {
    const { color, resolved, whole } = this.images;
    if (this.unresolved && color !== resolved) begin(whole);
    if (pass.target?.screen === this) end(color === resolved ? null : resolved, discard);
    this.unresolved = false;
  }

  /** Its colour with one sample. While a clear is due, the picture that is on show must not be touched. */
  readImage() {
    if (this.stale) return (this.zeros ??= this.newImage(this.colorFormat, 1));
    this.resolve(false);
    return this.images.resolved;
  }

  /** Its depth and stencil, after the clear that is due. */
  readDepth() {
    const { depth } = this.allocate();
    if (this.stale) depth?.blank(false);
    return depth;
  }

  present(discard = !this.gl.attributes.preserveDrawingBuffer) {
    if (this.stale || this.gl.lost) return;
    this.resolve(discard);
    this.stale = discard;
  }

  /** `composited` asks for what is on show, which outlasts the clear that follows presenting. */
  picture(composited) {
    const { store } = composited && this.stale && this.shown ? this.images.resolved : this.readImage();
    const { attributes, drawingBufferColorSpace } = this.gl;
    store.picture ??= ask("picture", store.id, attributes.premultipliedAlpha, drawingBufferColorSpace !== "srgb");
    flush();
    return { id: store.picture, width: this.width, height: this.height };
  }
}

module.exports = { DrawingBuffer };
