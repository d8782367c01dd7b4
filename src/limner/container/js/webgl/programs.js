// Program objects.
const { GL, LIMITS } = require("./constants");
const { needEnum, needValue, needState } = require("./errors");
const { listOf } = require("./install");
const { Linked, locateAll, UNITS_CLASH } = require("./linked");
const { GLObject, WebGLActiveInfo, existing, swapped, wrap } = require("./objects");
const { ask } = require("./queue");
const { Resource } = require("./resources");
const { isPresent } = require("./shaders");

const BYTES_A_CHARACTER = 20; // About what the IR and the kernels take, for each character of text.

class Program extends GLObject {
  constructor(gl) {
    super(gl, "Program");
    this.shaders = new Map(); // By type.
    this.locations = new Map();
    this.log = "";
    this.linked = null;
    this.validated = false;
    this.captures = [];
    this.captureMode = GL.INTERLEAVED_ATTRIBS;
  }

  /** Gives the log. */
  link() {
    super.free();
    this.linked = null;
    this.validated = false;
    const texts = [GL.VERTEX_SHADER, GL.FRAGMENT_SHADER].map((type) => this.shaders.get(type)?.compiled);
    if (!texts.every(Boolean)) return "a program needs a compiled vertex shader and a compiled fragment shader";
    if (this.captures.length > 0) return "transform feedback is not supported";
    const resource = new Resource(this.resources, BYTES_A_CHARACTER * (texts[0][0].length + texts[1][0].length));
    const facts = ask("link", resource.id, ...texts);
    const log = typeof facts === "string" ? facts : locateAll(facts, this.locations);
    if (log === "") this.linked = new Linked(resource, facts);
    else resource.destroy();
    return log;
  }

  free() {
    super.free();
    for (const shader of this.shaders.values()) shader.release();
    this.shaders.clear();
  }
}

/** Refuses a name that no shader could hold, and says whether it is one of those kept for the implementation. */
function isReserved(gl, name) {
  needValue(name.length <= (gl.version === 1 ? 256 : 1024), "the name is too long");
  needValue(!/[^\t-\r -~]|["$'@\\`]/.test(name), "the name has a character that GLSL does not");
  return /^(gl|_?webgl)_/.test(name);
}

/** A name without its last index, and that index if it has one. */
const splitIndex = (name) => /^(.*?)(?:\[(\d+)\])?$/s.exec(name).slice(1);

function linkedOf(program) {
  needState(existing(program).linked !== null, "the program is not linked");
  return program.linked;
}

function activeInfo(each) {
  needValue(each !== undefined, "the index is out of range");
  return wrap(WebGLActiveInfo, {
    name: each.length ? `${each.name}[0]` : each.name,
    size: each.length ?? 1,
    type: each.type,
  });
}

function parameter(gl, program, name) {
  const { linked } = existing(program);
  const values = {
    [GL.DELETE_STATUS]: program.deleted,
    [GL.LINK_STATUS]: linked !== null,
    [GL.VALIDATE_STATUS]: program.validated,
    [GL.ATTACHED_SHADERS]: program.shaders.size,
    [GL.ACTIVE_ATTRIBUTES]: linked?.attributes.length ?? 0,
    [GL.ACTIVE_UNIFORMS]: linked?.uniforms.length ?? 0,
    ...(gl.extensions.KHR_parallel_shader_compile && { [GL.COMPLETION_STATUS]: true }),
    ...(gl.version === 2 && {
      [GL.ACTIVE_UNIFORM_BLOCKS]: linked?.blocks.length ?? 0,
      [GL.TRANSFORM_FEEDBACK_BUFFER_MODE]: program.captureMode,
      [GL.TRANSFORM_FEEDBACK_VARYINGS]: 0,
    }),
  };
  needEnum(name in values, "parameter name");
  return values[name];
}

const methods = {
  "createProgram() -> always": (gl) => new Program(gl).handle,
  "isProgram(~Program?) -> false": isPresent,
  "deleteProgram(Program?)": (gl, program) => GLObject.delete(program),
  "attachShader(Program, Shader)"(gl, program, shader) {
    needState(!existing(program).shaders.has(existing(shader).type), "a shader of that type is attached");
    program.shaders.set(shader.type, shader.retain());
  },
  "detachShader(Program, Shader)"(gl, program, shader) {
    needState(existing(program).shaders.get(existing(shader).type) === shader, "the shader is not attached");
    program.shaders.delete(shader.type);
    shader.release();
  },
  "getAttachedShaders(Program) -> null": (gl, program) => listOf(existing(program).shaders.values(), (s) => s.handle),
  "linkProgram(Program)"(gl, program) {
    program.log = existing(program).link();
    if (program.log !== "") gl.warn(`linkProgram: ${program.log.trim()}`);
  },
  "validateProgram(Program)"(gl, program) {
    program.validated = existing(program).linked?.checkUnits() ?? false;
    if (program.linked !== null) program.log = program.validated ? "" : UNITS_CLASH;
  },
  "useProgram(Program?)"(gl, program) {
    if (program !== null) linkedOf(program);
    gl.program = swapped(gl.program, program);
  },
  "getProgramInfoLog(Program) -> null": (gl, program) => existing(program).log,
  "getProgramParameter(Program, uint) -> gl.lost && a1 === GL.COMPLETION_STATUS || null": parameter,

  "bindAttribLocation(Program, uint, string)"(gl, program, index, name) {
    existing(program);
    needState(!isReserved(gl, name), "the name is reserved");
    needValue(index < LIMITS.attributes, "the index is out of range");
    program.locations.set(name, index);
  },
  "getAttribLocation(Program, string) -> -1"(gl, program, name) {
    const { attributes } = linkedOf(program);
    return isReserved(gl, name) ? -1 : (attributes.find((each) => each.name === name)?.location ?? -1);
  },
  "2 getFragDataLocation(Program, string) -> -1"(gl, program, name) {
    const [base, index] = splitIndex(name);
    const output = linkedOf(program).outputList.find((each) => each.name === base);
    const named = output !== undefined && (index === undefined || (output.isArray && index < output.slots));
    return isReserved(gl, name) || !named ? -1 : output.location + Number(index ?? 0);
  },
  "getActiveAttrib(Program, uint) -> null": (gl, program, n) => activeInfo(existing(program).linked?.attributes[n]),
  "getActiveUniform(Program, uint) -> null": (gl, program, n) => activeInfo(existing(program).linked?.uniforms[n]),

  "2 transformFeedbackVaryings(Program, ints, uint)"(gl, program, names, mode) {
    needEnum(mode === GL.INTERLEAVED_ATTRIBS || mode === GL.SEPARATE_ATTRIBS, "mode");
    existing(program).captures = listOf(names, String);
    program.captureMode = mode;
  },
  "2 getTransformFeedbackVarying(Program, uint) -> null": (gl, program) => linkedOf(program) && activeInfo(undefined),
};

module.exports = { methods, isReserved, linkedOf, splitIndex };
