// The calls on framebuffers, and what the bound ones draw to and read from.
const { GL, LIMITS } = require("./constants");
const { refuse, needEnum, needValue, needState } = require("./errors");
const { sizeParameters } = require("./formats");
const { Framebuffer, sameAttachment } = require("./framebuffer");
const { listOf } = require("./install");
const { GLObject, bindable, isLive } = require("./objects");
const { checkLevel, faceOf } = require("./textures");

const { DEPTH_ATTACHMENT: DEPTH, STENCIL_ATTACHMENT: STENCIL, DEPTH_STENCIL_ATTACHMENT: BOTH } = GL;
const COLOR = GL.COLOR_ATTACHMENT0;
const COLOR_NAMES = 32; // So many numbers stand for colour attachments, whether there are that many or not.

function complete(framebuffer) {
  if (framebuffer.check() !== GL.FRAMEBUFFER_COMPLETE)
    refuse(GL.INVALID_FRAMEBUFFER_OPERATION, "the framebuffer is incomplete");
  return framebuffer;
}

function drawTarget(gl) {
  return gl.drawFramebuffer === null ? gl.screen.target() : complete(gl.drawFramebuffer).target;
}

/** The colour image to read, or null. That of the canvas has one sample. */
function readImage(gl) {
  const framebuffer = gl.readFramebuffer;
  if (framebuffer !== null) return complete(framebuffer).imageAt(framebuffer.readBuffer);
  return gl.screen.readBuffer === GL.NONE ? null : gl.screen.readImage();
}

function checkTarget(gl, target) {
  const split = target === GL.READ_FRAMEBUFFER || target === GL.DRAW_FRAMEBUFFER;
  needEnum(target === GL.FRAMEBUFFER || (split && gl.version === 2), "target");
}

function boundTo(gl, target) {
  checkTarget(gl, target);
  return target === GL.READ_FRAMEBUFFER ? gl.readFramebuffer : gl.drawFramebuffer;
}

const isColor = (point, count = LIMITS.drawBuffers) => point >= COLOR && point < COLOR + count;

function checkPoint(gl, point) {
  const colors = gl.has("WEBGL_draw_buffers") ? LIMITS.drawBuffers : 1;
  needEnum(isColor(point, colors) || point === DEPTH || point === STENCIL || point === BOTH, "attachment");
}

/** `check` has the rules for an owner that is not null. */
function attach(gl, target, point, owner, place, check) {
  const framebuffer = boundTo(gl, target);
  checkPoint(gl, point);
  bindable(owner);
  needState(framebuffer !== null, "no framebuffer is bound");
  needState(owner === null || owner.bound, "the object has never been bound");
  if (owner !== null) check?.();
  const attachment = owner && { owner, level: 0, face: 0, layer: 0, ...place };
  for (const each of point === BOTH && gl.version === 2 ? [DEPTH, STENCIL] : [point])
    framebuffer.attach(each, attachment);
}

const SIZES = sizeParameters("FRAMEBUFFER_ATTACHMENT");

function formatParameter(gl, format, point, name) {
  const { WEBGL_color_buffer_float: full, EXT_color_buffer_half_float: half } = gl.extensions;
  if (name in SIZES && gl.version === 2) return format?.[SIZES[name]] ?? 0;
  if (name === GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING && gl.has("EXT_sRGB"))
    return format?.kind === "srgb" ? GL.SRGB : GL.LINEAR;
  needEnum(name === GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE && (gl.version === 2 || full || half), "parameter name");
  needState(point !== BOTH, "depth and stencil have no common type");
  return format?.componentType ?? GL.NONE;
}

function attachmentParameter(gl, target, point, name) {
  const framebuffer = boundTo(gl, target);
  let attachment, format;
  if (framebuffer === null) {
    needState(gl.version === 2, "no framebuffer is bound");
    needEnum(point === GL.BACK || point === GL.DEPTH || point === GL.STENCIL, "attachment");
    const present = point === GL.BACK || gl.attributes[point === GL.DEPTH ? "depth" : "stencil"];
    format = point === GL.BACK ? gl.screen.colorFormat : gl.screen.depthFormat;
    attachment = present ? {} : undefined;
  } else {
    checkPoint(gl, point);
    const split = point === BOTH && gl.version === 2;
    attachment = framebuffer.attachments.get(split ? DEPTH : point);
    needState(!split || sameAttachment(attachment, framebuffer.attachments.get(STENCIL)), "depth and stencil differ");
    format = framebuffer.imageAt(split ? DEPTH : point)?.format;
  }
  const owner = attachment?.owner;
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
    return attachment === undefined ? GL.NONE : owner ? GL[owner.kind.toUpperCase()] : GL.FRAMEBUFFER_DEFAULT;
  }
  if (attachment === undefined) {
    needEnum(gl.version === 2, "parameter name");
    needState(name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && framebuffer !== null, "nothing is attached");
    return null;
  }
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && owner) return owner.handle;
  if (owner?.kind === "Texture") {
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) return attachment.level;
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER && gl.version === 2) return attachment.layer;
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) {
      return owner.faces === 1 ? 0 : GL.TEXTURE_CUBE_MAP_POSITIVE_X + attachment.face;
    }
  }
  return formatParameter(gl, format, point, name);
}

/** Invalidating is a hint, so checking its arguments is all there is to do. */
function invalidate(gl, target, points, x, y, width = 0, height = 0) {
  const framebuffer = boundTo(gl, target);
  needValue(width >= 0 && height >= 0, "the size is negative");
  for (const point of points) {
    if (framebuffer === null) needEnum(point >= GL.COLOR && point <= GL.STENCIL, "attachment");
    else if (isColor(point, COLOR_NAMES)) needState(isColor(point), "there are not so many colour attachments");
    else checkPoint(gl, point);
  }
}

const methods = {
  "createFramebuffer() -> always": (gl) => new Framebuffer(gl).handle,
  "isFramebuffer(~Framebuffer?) -> false": isLive,
  "deleteFramebuffer(Framebuffer?)": (gl, framebuffer) =>
    GLObject.delete(framebuffer, () => {
      if (gl.drawFramebuffer === framebuffer) gl.drawFramebuffer = null;
      if (gl.readFramebuffer === framebuffer) gl.readFramebuffer = null;
    }),
  "bindFramebuffer(uint, Framebuffer?)"(gl, target, framebuffer) {
    checkTarget(gl, target);
    bindable(framebuffer);
    if (framebuffer !== null) framebuffer.bound = true;
    if (target !== GL.READ_FRAMEBUFFER) gl.drawFramebuffer = framebuffer;
    if (target !== GL.DRAW_FRAMEBUFFER) gl.readFramebuffer = framebuffer;
  },
  "checkFramebufferStatus(uint) -> gl.lost ? GL.FRAMEBUFFER_UNSUPPORTED : 0": (gl, target) =>
    boundTo(gl, target)?.check() ?? GL.FRAMEBUFFER_COMPLETE,

  "framebufferRenderbuffer(uint, uint, uint, Renderbuffer?)"(gl, target, point, kind, renderbuffer) {
    needEnum(kind === GL.RENDERBUFFER, "renderbuffer target");
    attach(gl, target, point, renderbuffer);
  },
  "framebufferTexture2D(uint, uint, uint, Texture?, int)"(gl, target, point, kind, texture, level) {
    const face = faceOf(kind);
    attach(gl, target, point, texture, { level, face: Math.max(face, 0) }, () => {
      needEnum(kind === GL.TEXTURE_2D || face >= 0, "texture target");
      needState(texture.slot === (face < 0 ? 0 : 1), "the texture is of another kind");
      needValue(level === 0 || gl.has("OES_fbo_render_mipmap"), "the level must be 0");
      checkLevel(texture, level);
    });
  },
  "2 framebufferTextureLayer(uint, uint, Texture?, int, int)": (gl, target, point, texture, level, layer) =>
    attach(gl, target, point, texture, { level, layer }, () => {
      needState(texture.slot >= 2, "the texture has no layers");
      needValue(layer >= 0 && layer < LIMITS.volumeSize, "the layer is out of range");
      checkLevel(texture, level);
    }),
  "getFramebufferAttachmentParameter(uint, uint, uint) -> null": attachmentParameter,

  "2 drawBuffers(uints)"(gl, values) {
    const points = listOf(values, (value) => value >>> 0);
    const framebuffer = gl.drawFramebuffer;
    needValue(points.length <= LIMITS.drawBuffers, "there are too many buffers");
    needEnum(
      points.every((point) => point === GL.NONE || point === GL.BACK || isColor(point, COLOR_NAMES)),
      "buffer",
    );
    const inPlace = points.every((point, n) => point === GL.NONE || point === (framebuffer ? COLOR + n : GL.BACK));
    needState(inPlace && (framebuffer !== null || points.length === 1), "each buffer must be NONE or that place's own");
    const owner = framebuffer ?? gl.screen;
    if (`${owner.drawBuffers}` !== `${points}`) Object.assign(owner, { drawBuffers: points, epoch: -1 });
  },
  "2 readBuffer(uint)"(gl, point) {
    needEnum(point === GL.NONE || point === GL.BACK || isColor(point, COLOR_NAMES), "buffer");
    needState(
      point === GL.NONE || (gl.readFramebuffer ? isColor(point) : point === GL.BACK),
      "the framebuffer has no such buffer",
    );
    (gl.readFramebuffer ?? gl.screen).readBuffer = point;
  },
  "2 invalidateFramebuffer(uint, uints)": invalidate,
  "2 invalidateSubFramebuffer(uint, uints, int, int, int, int)": invalidate,
};

module.exports = { methods, complete, drawTarget, readImage };
