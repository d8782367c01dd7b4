// All that one context knows. Queries are answered from here, and a draw reads it.
const { warn } = require("core/host");
const { emptyBindings } = require("./buffers");
const { GL, LIMITS } = require("./constants");
const { DrawingBuffer } = require("./drawing_buffer");
const { listOf } = require("./install");
const { VertexArray } = require("./vertex_arrays");

const MOST_WARNINGS = 32;
const ERRORS = ["INVALID_ENUM", "INVALID_VALUE", "INVALID_OPERATION", "INVALID_FRAMEBUFFER_OPERATION", "OUT_OF_MEMORY"];

const times = (length, make) => listOf({ length }, make);

function stencilFace() {
  const { ALWAYS, KEEP } = GL;
  const all = 0xffffffff;
  return { compare: ALWAYS, fail: KEEP, depthFail: KEEP, passed: KEEP, reference: 0, readMask: all, writeMask: all };
}

class State {
  constructor(canvas, attributes, version) {
    this.canvas = canvas;
    this.attributes = attributes;
    this.version = version;
    this.warnings = 0;
    this.restorable = false;
    this.drawingBufferColorSpace = this.unpackColorSpace = "srgb";
    this.extensions = {};
    this.reset();
  }

  reset() {
    this.lost = false;
    this.life = new Set();
    this.errors = [];
    this.epoch = 0; // Goes up when a framebuffer's images may have changed.
    this.extensions = { WEBGL_lose_context: this.extensions.WEBGL_lose_context };
    this.screen = new DrawingBuffer(this);
    this.drawFramebuffer = this.readFramebuffer = this.renderbuffer = this.program = null;

    this.buffers = new Map(); // By target, but for indices, which a vertex array has.
    this.blockBindings = emptyBindings(LIMITS.blockBindings);
    this.defaultFeedback = this.feedback = { handle: null, bindings: emptyBindings(LIMITS.feedbackBindings) };
    this.defaultArray = this.vertexArray = new VertexArray(this);
    this.constantFloats = Float32Array.from({ length: 4 * LIMITS.attributes }, (_, n) => n % 4 === 3);
    this.constantWords = new Int32Array(this.constantFloats.buffer);
    this.constantTypes = times(LIMITS.attributes, () => GL.FLOAT);
    this.units = times(LIMITS.units, () => ({ textures: [null, null, null, null], sampler: null }));
    this.activeUnit = 0;
    this.queries = new Map();

    this.enabled = {
      BLEND: false,
      CULL_FACE: false,
      DEPTH_TEST: false,
      DITHER: true,
      POLYGON_OFFSET_FILL: false,
      SAMPLE_ALPHA_TO_COVERAGE: false,
      SAMPLE_COVERAGE: false,
      SCISSOR_TEST: false,
      STENCIL_TEST: false,
      RASTERIZER_DISCARD: false,
    };
    this.viewport = Int32Array.of(0, 0, this.screen.width, this.screen.height);
    this.scissor = this.viewport.slice();
    this.blendOps = [GL.FUNC_ADD, GL.FUNC_ADD];
    this.blendFactors = [GL.ONE, GL.ZERO, GL.ONE, GL.ZERO];
    this.blendColor = new Float32Array(4);
    this.colorMask = 15;
    this.cullFace = GL.BACK;
    this.frontFace = GL.CCW;
    this.depthFunc = GL.LESS;
    this.depthMask = true;
    this.depthRange = Float32Array.of(0, 1);
    this.polygonOffset = new Float32Array(2);
    this.stencil = [stencilFace(), stencilFace()];
    this.clearColor = new Float32Array(4);
    this.clearDepth = this.lineWidth = this.coverageValue = 1;
    this.clearStencil = 0;
    this.coverageInvert = false;
    this.hints = { [GL.GENERATE_MIPMAP_HINT]: GL.DONT_CARE, [GL.FRAGMENT_SHADER_DERIVATIVE_HINT]: GL.DONT_CARE };
    this.pack = { alignment: 4, rowLength: 0, imageHeight: 0, skipPixels: 0, skipRows: 0, skipImages: 0 };
    this.unpack = { ...this.pack, flip: false, premultiply: false, conversion: GL.BROWSER_DEFAULT_WEBGL };
  }

  /** Whether it has what WebGL 2 has built in, and WebGL 1 has through that extension. */
  has(extension) {
    return this.version === 2 || this.extensions[extension] !== undefined;
  }

  report({ code, message }, method) {
    if (!this.errors.includes(code)) this.errors.push(code);
    this.warn(`${ERRORS.find((name) => GL[name] === code)}: ${method}: ${message}`);
  }

  warn(text) {
    if (this.warnings++ < MOST_WARNINGS) warn(`WebGL: ${text}`);
  }
}

module.exports = { State };
