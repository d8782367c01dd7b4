// Clears. One of a whole target before any draw is the pass's load action. Most others are a draw, so that a mask's
// stencil clear does not end the pass.
const { GL, LIMITS } = require("./constants");
const { scissored } = require("./draws");
const { needEnum, needValue, needState } = require("./errors");
const { fraction } = require("./fixed");
const { drawTarget } = require("./framebuffers");
const { listOf } = require("./install");
const { addPaint } = require("./painter");
const { pass, begin, isOpenOn, makeRoom, settle } = require("./pass");
const { finite, ALL_OUTPUTS } = require("./pipelines");
const { send } = require("./queue");

function paint(gl, target, rect, color, depth, stencil) {
  const { ALWAYS, REPLACE } = GL;
  const { writeMask } = gl.stencil[0];
  const face = { compare: ALWAYS, fail: REPLACE, depthFail: REPLACE, passed: REPLACE, reference: stencil, writeMask };
  const state = {
    enabled: { DEPTH_TEST: depth !== null, STENCIL_TEST: stencil !== null },
    depthFunc: ALWAYS,
    depthMask: true,
    depthRange: [depth ?? 0, depth ?? 0],
    stencil: [face, face],
    colorMask: color === null ? 0 : gl.colorMask,
  };
  makeRoom(target, 4);
  begin(target);
  addPaint(gl, state, ALL_OUTPUTS, target, rect, color ?? [0, 0, 0, 0]);
}

/** The colour within the range of the image's format. */
function held(color, { format: { most } }) {
  return most === null ? color : color.map((value) => Math.min(Math.max(value, 0), most));
}

/** A draw gives all of the target's images the same colour. */
function paintable(target, images, color) {
  const keeps = (image) => held(color, image).every((value, n) => value === color[n]);
  return images.length === target.colors.length && images.every(keeps);
}

/** Each value may be null. `images` are the colour images to fill. */
function fill(gl, target, images, color, depth, stencil) {
  const { writeMask } = gl.stencil[0];
  if (gl.colorMask === 0 || images.length === 0) color = null;
  if (!gl.depthMask || !target.hasDepth) depth = null;
  stencil = stencil !== null && target.hasStencil && (writeMask & 255) !== 0 ? stencil & 255 : null;
  const rect = scissored(gl, target);
  if (rect === null || gl.enabled.RASTERIZER_DISCARD) return;
  target.screen?.touch();
  if (color === null && depth === null && stencil === null) return;

  const channels = images.reduce((all, image) => all | image.format.channelMask, 0);
  const masked = (color !== null && (channels & ~gl.colorMask) !== 0) || (stencil !== null && (~writeMask & 255) !== 0);
  const whole = rect[2] === target.width && rect[3] === target.height && !masked;
  if (whole && !(isOpenOn(target) && pass.rows > 0)) {
    begin(target);
    if (color !== null) for (const image of images) pass.colorClears[target.colors.indexOf(image)] = held(color, image);
    pass.depthClear = depth ?? pass.depthClear;
    pass.stencilClear = stencil ?? pass.stencilClear;
  } else if ((target.signed | target.unsigned) === 0 && (color === null || paintable(target, images, color))) {
    paint(gl, target, rect, color, depth, stencil);
  } else {
    for (const image of target.images) settle(image.store);
    if (color !== null)
      for (const image of images) send("clear", image.place, [...rect], held(color, image), null, null, gl.colorMask);
    if ((depth ?? stencil) !== null) send("clear", target.depth.place, [...rect], null, depth, stencil, writeMask);
  }
}

const clearBuffer = (gives, other) => (gl, buffer, index, values, offset) => {
  needEnum(buffer === GL.COLOR || buffer === other, "buffer");
  const color = buffer === GL.COLOR;
  needValue(index >= 0 && index < (color ? LIMITS.drawBuffers : 1), "the draw buffer is out of range");
  needValue(offset + (color ? 4 : 1) <= values.length, "the array is too short");
  const target = drawTarget(gl);
  const number = { [GL.FLOAT]: finite, [GL.INT]: (x) => x | 0, [GL.UNSIGNED_INT]: (x) => x >>> 0 }[gives];
  const value = listOf({ length: 4 }, (_, n) => number(values[offset + n]));
  const image = color ? target.byLocation[index] : undefined;
  needState(image === undefined || image.format.gives === gives, "the draw buffer holds another type");
  const depth = buffer === GL.DEPTH ? fraction(value[0]) : null;
  fill(gl, target, image ? [image] : [], value, depth, buffer === GL.STENCIL ? value[0] : null);
};

const methods = {
  "clear(uint)"(gl, mask) {
    const { COLOR_BUFFER_BIT: color, DEPTH_BUFFER_BIT: depth, STENCIL_BUFFER_BIT: stencil } = GL;
    needValue((mask & ~(color | depth | stencil)) === 0, "the mask has unknown bits");
    const target = drawTarget(gl);
    needState(!(mask & color && target.signed | target.unsigned), "a draw buffer holds integers; use clearBuffer");
    const values = [mask & depth ? gl.clearDepth : null, mask & stencil ? gl.clearStencil : null];
    fill(gl, target, mask & color ? target.colors : [], listOf(gl.clearColor, finite), ...values);
  },
  "2 clearBufferfv(uint, int, floats, uint=)": clearBuffer(GL.FLOAT, GL.DEPTH),
  "2 clearBufferiv(uint, int, ints, uint=)": clearBuffer(GL.INT, GL.STENCIL),
  "2 clearBufferuiv(uint, int, uints, uint=)": clearBuffer(GL.UNSIGNED_INT, GL.COLOR),
  "2 clearBufferfi(uint, int, float, int)"(gl, buffer, index, depth, stencil) {
    needEnum(buffer === GL.DEPTH_STENCIL, "buffer");
    needValue(index === 0, "the draw buffer must be 0");
    fill(gl, drawTarget(gl), [], null, fraction(depth), stencil);
  },
};

module.exports = { methods };
