// Renderbuffers: textures of one image that cannot be sampled.
const { GL, LIMITS, enums } = require("./constants");
const { needEnum, needValue, needState } = require("./errors");
const { NAMED, SIZED, isRenderable, sizeParameters } = require("./formats");
const { Image } = require("./images");
const { GLObject, bindable, isLive } = require("./objects");

const OF_WEBGL1 = enums("RGBA4 RGB565 RGB5_A1 DEPTH_COMPONENT16 STENCIL_INDEX8 DEPTH_STENCIL RGBA32F RGBA16F RGB16F");
const OF_CANVASES = enums("RGBA8 SRGB8_ALPHA8 RGBA16F");

class Renderbuffer extends GLObject {
  constructor(gl) {
    super(gl, "Renderbuffer");
    this.content = new Image(NAMED.RGBA4, 0, 0);
  }

  image() {
    return this.content;
  }
}

function bound(gl, target) {
  needEnum(target === GL.RENDERBUFFER, "target");
  needState(gl.renderbuffer !== null, "no renderbuffer is bound");
  return gl.renderbuffer;
}

function formatOf(gl, internal) {
  const format = internal === GL.DEPTH_STENCIL ? NAMED.DEPTH24_STENCIL8 : SIZED.get(internal);
  const offered = gl.version === 2 || OF_WEBGL1.has(internal) || (internal === GL.SRGB8_ALPHA8 && gl.has("EXT_sRGB"));
  needEnum(format !== undefined && offered && isRenderable(gl, format), "internal format");
  return format;
}

const mostSamples = (format) => (format.color && format.integer ? 0 : LIMITS.samples);

function storage(gl, target, samples, internal, width, height) {
  const renderbuffer = bound(gl, target);
  const format = formatOf(gl, internal);
  needValue(Math.min(samples, width, height) >= 0, "the size or the number of samples is negative");
  needValue(Math.max(width, height) <= LIMITS.textureSize, "the size is too large");
  needState(samples <= (internal === GL.DEPTH_STENCIL ? 0 : mostSamples(format)), "there are too many samples");
  const image = new Image(format, width, height, 1, samples > 0 ? LIMITS.samples : 1).allocate(renderbuffer.resources);
  if (gl.version === 1) image.internal = internal;
  image.blank(true);
  renderbuffer.content.leave();
  renderbuffer.content = image;
  gl.epoch++;
}

const BITS = sizeParameters("RENDERBUFFER");
const FIELDS = {
  [GL.RENDERBUFFER_WIDTH]: "width",
  [GL.RENDERBUFFER_HEIGHT]: "height",
  [GL.RENDERBUFFER_INTERNAL_FORMAT]: "internal",
};

const methods = {
  "createRenderbuffer() -> always": (gl) => new Renderbuffer(gl).handle,
  "isRenderbuffer(~Renderbuffer?) -> false": isLive,
  "deleteRenderbuffer(Renderbuffer?)": (gl, renderbuffer) =>
    GLObject.delete(renderbuffer, () => {
      if (gl.renderbuffer === renderbuffer) gl.renderbuffer = null;
      gl.drawFramebuffer?.detach(renderbuffer);
      gl.readFramebuffer?.detach(renderbuffer);
    }),
  "bindRenderbuffer(uint, Renderbuffer?)"(gl, target, renderbuffer) {
    needEnum(target === GL.RENDERBUFFER, "target");
    bindable(renderbuffer);
    gl.renderbuffer = renderbuffer;
    if (renderbuffer !== null) renderbuffer.bound = true;
  },
  "renderbufferStorage(uint, uint, int, int)": (gl, target, ...rest) => storage(gl, target, 0, ...rest),
  "2 renderbufferStorageMultisample(uint, int, uint, int, int)": storage,
  "drawingBufferStorage(uint, uint, uint)"(gl, internal, width, height) {
    needState(gl.attributes.alpha, "the context has no alpha");
    needEnum(OF_CANVASES.has(internal), "format");
    const format = internal === GL.RGBA8 ? NAMED.RGBA8 : formatOf(gl, internal);
    needValue(Math.max(width, height) <= LIMITS.textureSize, "the size is too large");
    gl.screen.colorFormat = format;
    gl.screen.renew(width, height);
  },
  "getRenderbufferParameter(uint, uint) -> null"(gl, target, name) {
    const image = bound(gl, target).content;
    if (name in BITS) return image.empty ? 0 : image.format[BITS[name]];
    if (name === GL.RENDERBUFFER_SAMPLES && gl.version === 2) return image.samples & ~1;
    needEnum(name in FIELDS, "parameter name");
    return image[FIELDS[name]];
  },
  "2 getInternalformatParameter(uint, uint, uint) -> null"(gl, target, internal, name) {
    needEnum(target === GL.RENDERBUFFER && name === GL.SAMPLES, "target or parameter name");
    needEnum(internal !== GL.DEPTH_STENCIL, "internal format");
    if (internal === GL.RGB || internal === GL.RGBA) return new Int32Array(0);
    return Int32Array.from([mostSamples(formatOf(gl, internal))].filter(Boolean));
  },
};

module.exports = { methods };
