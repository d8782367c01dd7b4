// Draws of one colour over a rectangle, which the context makes for its own ends.
const { GL, LIMITS } = require("./constants");
const { geometry } = require("./geometry");
const { pass, begin, end, addWords, addRow } = require("./pass");
const { pipeline, ALL_OUTPUTS, LARGEST } = require("./pipelines");
const { send } = require("./queue");
const { Resource } = require("./resources");

let painter = null;
let due = null; // Null unless the open pass will end by limiting its colours. Then, what must not change till it has.

/** The pass must be open, and have room. `state` and `outputs` are as for `pipeline`. */
function addPaint(gl, state, outputs, target, rect, color) {
  if (painter === null) {
    painter = { resource: new Resource(new Set()), inputs: [] };
    send("painter", painter.resource.id);
  }
  const words = addWords(new Int32Array(Float32Array.from(color).buffer));
  const id = pipeline(state, painter.resource, outputs, GL.TRIANGLES, target);
  addRow(id, geometry(gl, painter, null, 0, null), 0, words, 0, 3, 1, rect, rect, 0);
}

/** Blends the images that `limited` picks with their limit, and the others with a value that changes nothing. */
function addLimit(gl, target, op, limited) {
  const slots = target.colors.reduce((all, image, n) => all | (limited(image.format) << n), 0);
  if (slots === 0) return;
  const state = {
    enabled: { BLEND: true },
    blendOps: [op, op],
    blendFactors: Array(4).fill(GL.ONE),
    depthRange: [0, 1],
    colorMask: 15,
  };
  const [shift, value] = op === GL.MAX ? [LIMITS.drawBuffers, -LARGEST] : [2 * LIMITS.drawBuffers, LARGEST];
  addPaint(
    gl,
    state,
    ALL_OUTPUTS | (slots << shift),
    target,
    [0, 0, target.width, target.height],
    Array(4).fill(value),
  );
}

/** Has the open pass end by bringing the formats that are stored in wider ones back within their ranges. */
function limitAtEnd(gl, target, until = "") {
  if (target.signed | target.unsigned) return;
  if (due === null) {
    pass.before.push(() => {
      addLimit(gl, target, GL.MAX, (format) => format.most !== null);
      addLimit(gl, target, GL.MIN, (format) => format.most === 1);
      due = null;
    });
  }
  due ||= until;
}

/**
 * Call before a draw to such formats, with the pass open. Limiting costs a draw over the whole target, so a run of
 * draws that blend alike shares one, and so do all that add to floats, which seldom leave the range.
 */
function limitBlending(gl, target) {
  const blends = gl.enabled.BLEND;
  const run = blends && (target.capped || gl.blendOps[0] !== GL.FUNC_ADD) ? `${gl.blendOps} ${gl.blendFactors}` : "";
  if (due && due !== run) {
    end();
    begin(target);
  }
  if (blends) limitAtEnd(gl, target, run);
}

module.exports = { addPaint, limitAtEnd, limitBlending };
