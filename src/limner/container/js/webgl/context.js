// The two context classes.
const { call } = require("core/host");
const { own } = require("core/pictures");
const { WEBGL1, WEBGL2 } = require("./constants");
const { methods, defineConstants } = require("./idl");
const { listContext, makeRoomForContext } = require("./loss");
const { handleClass, wrap, innerOf } = require("./objects");
const { State } = require("./state");

const PARTS = [
  "blits",
  "blocks",
  "buffers",
  "clears",
  "compressed",
  "copies",
  "draws",
  "extensions",
  "fixed",
  "framebuffers",
  "loss",
  "parameters",
  "programs",
  "queries",
  "renderbuffers",
  "shaders",
  "textures",
  "uniforms",
  "uploads",
  "vertex_arrays",
];
const bodies = Object.assign({}, ...PARTS.map((part) => require(`./${part}`).methods));

function stateOf(context) {
  const state = innerOf(context);
  if (!(state instanceof State)) throw new TypeError("Illegal invocation");
  return state;
}

/** A lost context's. The state keeps the latest one alive for its caller. */
function blankPicture(gl) {
  const { width, height } = gl.screen;
  const picture = { id: call("core.blank", width, height), width, height };
  own(picture, picture.id);
  return (gl.blank = picture);
}

const GETTERS = {
  canvas: (gl) => gl.canvas,
  drawingBufferWidth: (gl) => (gl.lost ? 0 : gl.screen.width),
  drawingBufferHeight: (gl) => (gl.lost ? 0 : gl.screen.height),
  drawingBufferFormat: (gl) => gl.screen.colorFormat.id,
  drawingBufferColorSpace: (gl) => gl.drawingBufferColorSpace,
  unpackColorSpace: (gl) => gl.unpackColorSpace,
};

// As for any enumeration, a value that is unknown is ignored.
const COLOR_SPACES = ["srgb", "display-p3"];
const SETTERS = {
  drawingBufferColorSpace(gl, space) {
    if (!COLOR_SPACES.includes(space) || space === gl.drawingBufferColorSpace) return;
    gl.drawingBufferColorSpace = space;
    gl.screen.renew(gl.screen.width, gl.screen.height);
  },
  unpackColorSpace(gl, space) {
    if (COLOR_SPACES.includes(space)) gl.unpackColorSpace = space;
  },
};

// What a canvas calls.
const HOOKS = {
  _resize: (gl) => gl.screen.resize(),
  _picture: (gl, composited) => (!gl.lost ? gl.screen.picture(composited) : composited ? null : blankPicture(gl)),
  _transferred: (gl) => gl.screen.present(true),
};

function contextClass(name, version, constants) {
  const Class = handleClass(name);
  const { prototype } = Class;
  Object.setPrototypeOf(prototype, Object.prototype);
  defineConstants(Class, constants);
  defineConstants(prototype, constants);
  // In the order of their names, as in browsers: games that shorten the names depend on which of two comes last.
  const all = methods(bodies, version, stateOf);
  for (const key of Object.keys(all).sort()) prototype[key] = all[key];
  for (const [key, getter] of Object.entries(GETTERS)) {
    const get = function () {
      return getter(stateOf(this));
    };
    const set = function (value) {
      SETTERS[key](stateOf(this), `${value}`);
    };
    Object.defineProperty(prototype, key, { get, set: SETTERS[key] && set, enumerable: true, configurable: true });
  }
  for (const [key, hook] of Object.entries(HOOKS)) {
    const value = function (argument) {
      return hook(stateOf(this), argument);
    };
    Object.defineProperty(prototype, key, { value });
  }
  return Class;
}

const classes = [
  contextClass("WebGLRenderingContext", 1, WEBGL1),
  contextClass("WebGL2RenderingContext", 2, { ...WEBGL1, ...WEBGL2 }),
];

const DEFAULTS = {
  alpha: true,
  antialias: true,
  depth: true,
  desynchronized: false,
  failIfMajorPerformanceCaveat: false,
  powerPreference: "default",
  premultipliedAlpha: true,
  preserveDrawingBuffer: false,
  stencil: false,
};

function create(canvas, options, version) {
  const attributes = { ...DEFAULTS };
  for (const [name, usual] of Object.entries(DEFAULTS)) {
    const given = options?.[name];
    if (given !== undefined) attributes[name] = typeof usual === "string" ? `${given}` : Boolean(given);
  }
  makeRoomForContext();
  return wrap(classes[version - 1], listContext(new State(canvas, attributes, version)));
}

module.exports = { WebGLRenderingContext: classes[0], WebGL2RenderingContext: classes[1], create };
