// A draw's fixed state as a row of words, which `webgl/words.py` reads. State that has no effect is left out.
const { GL, LIMITS } = require("./constants");
const { needState } = require("./errors");
const { Table } = require("./intern");

const BLEND_AT = 13;
const STENCIL_AT = 23;
const LARGEST = 3e38;
const ALL_OUTPUTS = 2 ** LIMITS.drawBuffers - 1;

const table = new Table("pipeline", STENCIL_AT + 14);
const { row, floats } = table;

const finite = (value) => Math.min(Math.max(value, -LARGEST), LARGEST) || 0;
const byte = (value) => Math.min(Math.max(value, 0), 255);
const isConstant = (factor) => factor >= GL.CONSTANT_COLOR;

function checkStencil({ stencil: [front, back] }) {
  const masks = (front.readMask ^ back.readMask) | (front.writeMask ^ back.writeMask);
  const alike = (masks & 255) === 0 && byte(front.reference) === byte(back.reference);
  needState(alike, "front and back faces have different stencil masks or references");
}

function writeBlend({ blendOps, blendFactors, blendColor }) {
  const constant = blendFactors.some(isConstant);
  row[BLEND_AT] = blendOps[0];
  row[BLEND_AT + 1] = blendOps[1];
  for (let n = 0; n < 4; n++) {
    row[BLEND_AT + 2 + n] = blendFactors[n];
    floats[BLEND_AT + 6 + n] = constant ? finite(blendColor[n]) : 0;
  }
}

function writeStencil(face, at) {
  row[at] = face.compare;
  row[at + 1] = face.fail;
  row[at + 2] = face.depthFail;
  row[at + 3] = face.passed;
  row[at + 4] = byte(face.reference);
  row[at + 5] = face.readMask & 255;
  row[at + 6] = face.writeMask & 255;
}

/** `state` is a context's, or has the same fields. `outputs` is for `with_outputs` in `webgl/programs.py`. */
function pipeline(state, program, outputs, mode, target) {
  const { enabled } = state;
  const depth = enabled.DEPTH_TEST && target.hasDepth;
  const offset = enabled.POLYGON_OFFSET_FILL;
  table.sources[0] = program;
  row[0] = program.id;
  row[1] = outputs;
  row[2] = mode;
  row[3] = enabled.CULL_FACE ? state.cullFace : 0;
  row[4] = state.frontFace === GL.CCW ? 1 : 0;
  row[5] = depth ? state.depthFunc : 0;
  row[6] = depth && state.depthMask ? 1 : 0;
  row[7] = state.colorMask;
  row[8] = enabled.SAMPLE_ALPHA_TO_COVERAGE && target.samples > 1 ? 1 : 0;
  floats[9] = offset ? finite(state.polygonOffset[0]) : 0;
  floats[10] = offset ? finite(state.polygonOffset[1]) : 0;
  floats[11] = state.depthRange[0];
  floats[12] = state.depthRange[1];
  if (enabled.BLEND) writeBlend(state);
  else for (let n = BLEND_AT; n < STENCIL_AT; n++) row[n] = 0;
  if (!(enabled.STENCIL_TEST && target.hasStencil)) return table.find(STENCIL_AT, 1);
  writeStencil(state.stencil[0], STENCIL_AT);
  writeStencil(state.stencil[1], STENCIL_AT + 7);
  return table.find(row.length, 1);
}

module.exports = { pipeline, checkStencil, finite, ALL_OUTPUTS, LARGEST };
