// getParameter.
const { boundTo } = require("./buffers");
const { enabledFormats } = require("./compressed_formats");
const { GL, LIMITS } = require("./constants");
const { ownReadFormat } = require("./copies");
const { needEnum, needState } = require("./errors");
const { PIXEL_STORE, capability } = require("./fixed");
const { handleOf } = require("./objects");

const UNMASKED_VENDOR = 0x9245;
const UNMASKED_RENDERER = 0x9246;

const buffer = (target) => (gl) => handleOf(boundTo(gl, target));
const texture = (slot) => (gl) => handleOf(gl.units[gl.activeUnit].textures[slot]);
const isComplete = (framebuffer) => framebuffer.check() === GL.FRAMEBUFFER_COMPLETE;

const bits =
  (channel) =>
  ({ screen, drawFramebuffer: framebuffer }) => {
    const color = channel !== "depth" && channel !== "stencil";
    if (framebuffer === null) return (color ? screen.colorFormat : screen.depthFormat)?.[channel] ?? 0;
    const image = color ? framebuffer.imageAt(GL.COLOR_ATTACHMENT0) : framebuffer.depthImage;
    const { hasDepth, hasStencil } = (isComplete(framebuffer) && framebuffer.target) || {};
    return (color ? isComplete(framebuffer) : channel === "depth" ? hasDepth : hasStencil)
      ? (image?.format[channel] ?? 0)
      : 0;
  };

function samples({ screen, drawFramebuffer: framebuffer }) {
  return (framebuffer === null ? screen.samples : isComplete(framebuffer) && framebuffer.target.samples) & ~1;
}

const readFormat = (which) => (gl) => {
  const framebuffer = gl.readFramebuffer;
  const format = framebuffer
    ? isComplete(framebuffer) && framebuffer.imageAt(framebuffer.readBuffer)?.format
    : gl.screen.readBuffer !== GL.NONE && gl.screen.colorFormat;
  needState(format, "there is no colour to read");
  return ownReadFormat(gl, format)[which];
};

const stencil = (prefix, side) => ({
  [`${prefix}REF`]: (gl) => Math.min(Math.max(gl.stencil[side].reference, 0), 2 ** bits("stencil")(gl) - 1),
  ...Object.fromEntries(
    Object.entries({
      FUNC: "compare",
      FAIL: "fail",
      PASS_DEPTH_FAIL: "depthFail",
      PASS_DEPTH_PASS: "passed",
      VALUE_MASK: "readMask",
      WRITEMASK: "writeMask",
    }).map(([name, field]) => [prefix + name, (gl) => gl.stencil[side][field]]),
  ),
});

// Each is a constant, a function of the state, or in a list the name of the state's field. Typed arrays are copied.
const WEBGL1 = {
  ACTIVE_TEXTURE: (gl) => GL.TEXTURE0 + gl.activeUnit,
  ALIASED_LINE_WIDTH_RANGE: Float32Array.of(1, 1),
  ALIASED_POINT_SIZE_RANGE: Float32Array.of(1, 255),
  RED_BITS: bits("red"),
  GREEN_BITS: bits("green"),
  BLUE_BITS: bits("blue"),
  ALPHA_BITS: bits("alpha"),
  DEPTH_BITS: bits("depth"),
  STENCIL_BITS: bits("stencil"),
  SUBPIXEL_BITS: 8,
  ARRAY_BUFFER_BINDING: buffer(GL.ARRAY_BUFFER),
  ELEMENT_ARRAY_BUFFER_BINDING: buffer(GL.ELEMENT_ARRAY_BUFFER),
  CURRENT_PROGRAM: (gl) => handleOf(gl.program),
  FRAMEBUFFER_BINDING: (gl) => handleOf(gl.drawFramebuffer),
  RENDERBUFFER_BINDING: (gl) => handleOf(gl.renderbuffer),
  TEXTURE_BINDING_2D: texture(0),
  TEXTURE_BINDING_CUBE_MAP: texture(1),
  BLEND_SRC_RGB: (gl) => gl.blendFactors[0],
  BLEND_DST_RGB: (gl) => gl.blendFactors[1],
  BLEND_SRC_ALPHA: (gl) => gl.blendFactors[2],
  BLEND_DST_ALPHA: (gl) => gl.blendFactors[3],
  BLEND_EQUATION_RGB: (gl) => gl.blendOps[0],
  BLEND_EQUATION_ALPHA: (gl) => gl.blendOps[1],
  BLEND_COLOR: ["blendColor"],
  COLOR_CLEAR_VALUE: ["clearColor"],
  DEPTH_CLEAR_VALUE: ["clearDepth"],
  STENCIL_CLEAR_VALUE: ["clearStencil"],
  CULL_FACE_MODE: ["cullFace"],
  FRONT_FACE: ["frontFace"],
  DEPTH_FUNC: ["depthFunc"],
  DEPTH_RANGE: ["depthRange"],
  DEPTH_WRITEMASK: ["depthMask"],
  LINE_WIDTH: ["lineWidth"],
  SAMPLE_COVERAGE_INVERT: ["coverageInvert"],
  SAMPLE_COVERAGE_VALUE: ["coverageValue"],
  SCISSOR_BOX: ["scissor"],
  VIEWPORT: ["viewport"],
  COLOR_WRITEMASK: (gl) => [1, 2, 4, 8].map((bit) => (gl.colorMask & bit) !== 0),
  POLYGON_OFFSET_FACTOR: (gl) => gl.polygonOffset[0],
  POLYGON_OFFSET_UNITS: (gl) => gl.polygonOffset[1],
  ...stencil("STENCIL_", 0),
  ...stencil("STENCIL_BACK_", 1),
  COMPRESSED_TEXTURE_FORMATS: (gl) => Uint32Array.from(enabledFormats(gl), (format) => format.id),
  GENERATE_MIPMAP_HINT: (gl) => gl.hints[GL.GENERATE_MIPMAP_HINT],
  IMPLEMENTATION_COLOR_READ_FORMAT: readFormat(0),
  IMPLEMENTATION_COLOR_READ_TYPE: readFormat(1),
  SAMPLES: samples,
  SAMPLE_BUFFERS: (gl) => Math.sign(samples(gl)),
  MAX_COMBINED_TEXTURE_IMAGE_UNITS: LIMITS.units,
  MAX_TEXTURE_IMAGE_UNITS: LIMITS.stageUnits,
  MAX_VERTEX_TEXTURE_IMAGE_UNITS: LIMITS.stageUnits,
  MAX_TEXTURE_SIZE: LIMITS.textureSize,
  MAX_CUBE_MAP_TEXTURE_SIZE: LIMITS.textureSize,
  MAX_RENDERBUFFER_SIZE: LIMITS.textureSize,
  MAX_VIEWPORT_DIMS: Int32Array.of(LIMITS.viewport, LIMITS.viewport),
  MAX_VERTEX_UNIFORM_VECTORS: LIMITS.uniformVectors,
  MAX_FRAGMENT_UNIFORM_VECTORS: LIMITS.uniformVectors,
  MAX_VARYING_VECTORS: LIMITS.varyingVectors,
  MAX_VERTEX_ATTRIBS: LIMITS.attributes,
  VENDOR: "WebKit",
  RENDERER: "WebKit WebGL",
  VERSION: (gl) => `WebGL ${gl.version}.0 (Limner)`,
  SHADING_LANGUAGE_VERSION: (gl) => `WebGL GLSL ES ${gl.version === 1 ? "1.0" : "3.00"} (Limner)`,
};

const COMBINED = 4 * LIMITS.uniformVectors + (LIMITS.stageBlocks * LIMITS.blockSize) / 4;

const WEBGL2 = {
  ...Object.fromEntries(
    ["COPY_READ", "COPY_WRITE", "PIXEL_PACK", "PIXEL_UNPACK", "TRANSFORM_FEEDBACK", "UNIFORM"].map((name) => [
      `${name}_BUFFER_BINDING`,
      buffer(GL[`${name}_BUFFER`]),
    ]),
  ),
  READ_FRAMEBUFFER_BINDING: (gl) => handleOf(gl.readFramebuffer),
  READ_BUFFER: (gl) => (gl.readFramebuffer ?? gl.screen).readBuffer,
  SAMPLER_BINDING: (gl) => handleOf(gl.units[gl.activeUnit].sampler),
  TEXTURE_BINDING_3D: texture(2),
  TEXTURE_BINDING_2D_ARRAY: texture(3),
  TRANSFORM_FEEDBACK_BINDING: (gl) => gl.feedback.handle,
  TRANSFORM_FEEDBACK_ACTIVE: false,
  TRANSFORM_FEEDBACK_PAUSED: false,
  MAX_3D_TEXTURE_SIZE: LIMITS.volumeSize,
  MAX_ARRAY_TEXTURE_LAYERS: LIMITS.volumeSize,
  MAX_CLIENT_WAIT_TIMEOUT_WEBGL: 0,
  MAX_SERVER_WAIT_TIMEOUT: 0,
  MAX_ELEMENT_INDEX: 2 ** 30 - 1,
  MAX_ELEMENTS_INDICES: 2 ** 30,
  MAX_ELEMENTS_VERTICES: 2 ** 30,
  MAX_VERTEX_UNIFORM_COMPONENTS: 4 * LIMITS.uniformVectors,
  MAX_FRAGMENT_UNIFORM_COMPONENTS: 4 * LIMITS.uniformVectors,
  MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS: COMBINED,
  MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS: COMBINED,
  MAX_VERTEX_UNIFORM_BLOCKS: LIMITS.stageBlocks,
  MAX_FRAGMENT_UNIFORM_BLOCKS: LIMITS.stageBlocks,
  MAX_COMBINED_UNIFORM_BLOCKS: LIMITS.blockBindings,
  MAX_UNIFORM_BUFFER_BINDINGS: LIMITS.blockBindings,
  MAX_UNIFORM_BLOCK_SIZE: LIMITS.blockSize,
  UNIFORM_BUFFER_OFFSET_ALIGNMENT: LIMITS.blockAlignment,
  MAX_VARYING_COMPONENTS: 4 * LIMITS.varyingVectors,
  MAX_VERTEX_OUTPUT_COMPONENTS: 4 * LIMITS.varyingVectors,
  MAX_FRAGMENT_INPUT_COMPONENTS: 4 * LIMITS.varyingVectors,
  MIN_PROGRAM_TEXEL_OFFSET: -8,
  MAX_PROGRAM_TEXEL_OFFSET: 7,
  MAX_SAMPLES: LIMITS.samples,
  MAX_TEXTURE_LOD_BIAS: 16,
  MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS: 64,
  MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS: 4,
  MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS: LIMITS.feedbackBindings,
};

// What WebGL 2 has built in, by the extension that gives it to WebGL 1.
const EXTENDED = {
  OES_standard_derivatives: { FRAGMENT_SHADER_DERIVATIVE_HINT: (gl) => gl.hints[GL.FRAGMENT_SHADER_DERIVATIVE_HINT] },
  OES_vertex_array_object: {
    VERTEX_ARRAY_BINDING: (gl) => (gl.vertexArray === gl.defaultArray ? null : gl.vertexArray.handle),
  },
  WEBGL_draw_buffers: { MAX_DRAW_BUFFERS: LIMITS.drawBuffers, MAX_COLOR_ATTACHMENTS: LIMITS.drawBuffers },
};
for (let n = 0; n < LIMITS.drawBuffers; n++) {
  EXTENDED.WEBGL_draw_buffers[`DRAW_BUFFER${n}`] = (gl) => (gl.drawFramebuffer ?? gl.screen).drawBuffers[n] ?? GL.NONE;
}

const TABLE = new Map();
function offer(values, offered) {
  for (const [name, value] of Object.entries(values)) TABLE.set(GL[name] ?? Number(name), { value, offered });
}
offer(WEBGL1, () => true);
offer(WEBGL2, (gl) => gl.version === 2);
for (const [extension, values] of Object.entries(EXTENDED)) offer(values, (gl) => gl.has(extension));
offer({ [UNMASKED_VENDOR]: "Limner", [UNMASKED_RENDERER]: "Limner" }, (gl) => gl.extensions.WEBGL_debug_renderer_info);
for (const [name, [group, field, version]] of PIXEL_STORE)
  offer({ [name]: (gl) => gl[group][field] }, (gl) => gl.version >= version);

const methods = {
  "getParameter(uint) -> null"(gl, name) {
    if (capability(gl, name) !== undefined) return gl.enabled[capability(gl, name)];
    const { value, offered } = TABLE.get(name) ?? {};
    needEnum(offered?.(gl), "parameter name");
    const result = typeof value === "function" ? value(gl) : Array.isArray(value) ? gl[value[0]] : value;
    return ArrayBuffer.isView(result) ? result.slice() : result;
  },
};

module.exports = { methods, UNMASKED_VENDOR, UNMASKED_RENDERER };
