// Draw calls: each is checked, and becomes one row of the open pass.
const { onFrameStart } = require("core/loop");
const { Copy, isContested } = require("./arena");
const { loadBlocks } = require("./blocks");
const { GL, LIMITS } = require("./constants");
const { refuse, needEnum, needValue, needState } = require("./errors");
const { drawTarget } = require("./framebuffers");
const { checkArrays, verticesHeld, uploadArrays, geometry } = require("./geometry");
const { unpackArrays } = require("./packed");
const { limitBlending } = require("./painter");
const { pass, begin, makeRoom, addWords, addRow } = require("./pass");
const { pipeline, checkStencil, ALL_OUTPUTS } = require("./pipelines");
const { chooseTextures, bindings } = require("./sampling");

const MOST_VERTICES = 2 ** 30;
const MOST_PADDED = 2 ** 20;
const COVERED = [0b0000, 0b0001, 0b1001, 0b1011, 0b1111]; // Of each 2×2 pixels, by quarters of sample coverage.

let calls = 0; // A draw's tag is its place among the frame's draw calls, from 1.
onFrameStart(() => {
  calls = 0;
});

const box = new Int32Array(4);

/** The part of the target that the scissor leaves, or null if there is none. It lasts until the next call. */
function scissored(gl, { width, height }) {
  const { scissor } = gl;
  const on = gl.enabled.SCISSOR_TEST;
  box[0] = on ? Math.max(scissor[0], 0) : 0;
  box[1] = on ? Math.max(scissor[1], 0) : 0;
  box[2] = Math.max(0, (on ? Math.min(scissor[0] + scissor[2], width) : width) - box[0]);
  box[3] = Math.max(0, (on ? Math.min(scissor[1] + scissor[3], height) : height) - box[1]);
  return box[2] > 0 && box[3] > 0 ? box : null;
}

function isInView(view, target) {
  return view[0] < target.width && view[1] < target.height && view[0] + view[2] > 0 && view[1] + view[3] > 0;
}

/** A byte each for the locations that go to the target's colour images, that stop at 0, and that stop at 1. */
function outputsFor(gl, linked, target) {
  const wrong = (linked.signedOutputs ^ target.signed) | (linked.unsignedOutputs ^ target.unsigned);
  const fits = (wrong & linked.outputs & target.locations) === 0;
  if (gl.colorMask === 0 || gl.enabled.RASTERIZER_DISCARD) {
    if (!fits) return 0;
  } else {
    needState(fits, "an output's type is not that of its draw buffer");
    const unwritten = target.locations & ~linked.outputs;
    needState(unwritten === 0 || !gl.has("WEBGL_draw_buffers"), "a draw buffer has no output");
  }
  const kept = (target.locations & (target.locations + 1)) === 0 ? ALL_OUTPUTS : target.locations;
  // A negative float may still subtract in a blend.
  const floored = gl.enabled.BLEND ? target.capped : target.floored;
  return kept | (floored << LIMITS.drawBuffers) | (target.capped << (2 * LIMITS.drawBuffers));
}

/** A device cannot mask samples, so sample coverage drops whole pixels, in a pattern. */
const uncovered = (gl) => COVERED[Math.round(4 * gl.coverageValue)] ^ (gl.coverageInvert ? 0 : 0b1111);

/** `size` is the bytes of an index, or 0 with no indices. */
function draw(gl, mode, first, count, instances, size, id) {
  needEnum(mode <= GL.TRIANGLE_FAN, "mode");
  needValue(first >= 0 && count >= 0 && instances >= 0, "a count or an offset is negative");
  const indices = size === 0 ? null : gl.vertexArray.indices;
  let target = drawTarget(gl);
  const linked = gl.program?.linked ?? null;
  needState(linked !== null, "no linked program is in use");
  needState(size === 0 || indices !== null, "no index buffer is bound");
  if (gl.enabled.STENCIL_TEST && target.hasStencil) checkStencil(gl);
  let outputs = outputsFor(gl, linked, target);
  if (gl.enabled.SAMPLE_COVERAGE && target.samples > 1) outputs |= uncovered(gl) << (3 * LIMITS.drawBuffers);

  const empty = count === 0 || instances === 0;
  let least = first;
  let greatest = empty ? -1 : first + count - 1;
  let mustCopy = false;
  if (indices !== null && !empty) {
    needState((first + count) * size <= indices.size, "it reads past the end of the index buffer");
    const range = indices.indexRange(size, first, count);
    mustCopy = range.hasLargest && gl.version === 1;
    least = range.least;
    greatest = mustCopy ? range.largest : range.greatest;
  }
  if (gl.vertexArray.hasPacked) unpackArrays(gl);
  const overruns = checkArrays(gl, linked, greatest, instances);
  if (overruns && indices !== null) {
    greatest = Math.min(greatest, verticesHeld(gl, linked)); // That one is all zeros, and stands for those beyond.
    least = Math.min(least, greatest);
  } else if (overruns) {
    needState(count <= MOST_PADDED && greatest < MOST_VERTICES, "it reads far past the end of an attribute's buffer");
  }
  needState(indices === null || greatest < MOST_VERTICES, "an index is above MAX_ELEMENT_INDEX");
  loadBlocks(gl, linked);
  chooseTextures(gl, linked, target);
  target = drawTarget(gl); // Choosing may have moved its images.
  calls++;
  if (greatest < 0 || gl.enabled.RASTERIZER_DISCARD) return;
  if (Math.max(count * instances, first + count) > MOST_VERTICES) refuse(GL.OUT_OF_MEMORY, "it has too many vertices");
  const scissor = scissored(gl, target);
  if (scissor === null || !isInView(gl.viewport, target) || target.images.length === 0) return;

  makeRoom(target, linked.sent.length);
  mustCopy ||= overruns;
  let copy = null;
  if (mustCopy || (!linked.numbersVertices && isContested(gl, linked, indices))) {
    copy = new Copy(gl, linked, least, greatest);
    if (mustCopy || copy.worthwhile) copy.makeRoom(indices === null ? 0 : count);
    else copy = null;
  }
  uploadArrays(gl, linked, copy === null ? indices : null, copy !== null);
  target.screen?.touch();
  begin(target);
  if (target.floored !== 0) limitBlending(gl, target);

  // From here on nothing ends the pass.
  let indexResource = indices === null ? null : indices.resource;
  if (copy !== null) {
    first = copy.write(indices?.indices(size, first, count) ?? null, gl.version === 2 ? 2 ** (8 * size) - 1 : -1);
    indexResource &&= copy.arena.indices.resource;
    size = 4;
  }
  linked.setDrawId(id);
  if (linked.stamp !== pass.serial) {
    linked.stamp = pass.serial;
    linked.sentAt = addWords(linked.sent);
  }
  const indexType = indexResource === null ? 0 : GL.UNSIGNED_BYTE + (size & 6);
  addRow(
    pipeline(gl, linked.resource, outputs, mode, target),
    geometry(gl, linked, indexResource, indexType, copy),
    bindings(linked),
    linked.sentAt,
    first,
    count,
    instances,
    gl.viewport,
    scissor,
    calls,
  );
  pass.calls++;
  if (mode >= GL.TRIANGLES)
    pass.triangles += instances * (mode === GL.TRIANGLES ? (count / 3) | 0 : Math.max(0, count - 2));
}

function drawElements(gl, mode, count, type, offset, instances, id) {
  const wide = type === GL.UNSIGNED_INT && gl.has("OES_element_index_uint");
  needEnum(type === GL.UNSIGNED_SHORT || type === GL.UNSIGNED_BYTE || wide, "type");
  const size = type - GL.UNSIGNED_BYTE || 1;
  needState(offset < 0 || offset % size === 0, "the offset is not a multiple of the type's size");
  draw(gl, mode, offset / size, count, instances, size, id);
}

/** Calls `one` with each draw's values from the lists, each of which is followed by its offset. */
function drawMany(total, lists, one) {
  needValue(total >= 0, "the number of draws is negative");
  const columns = [];
  for (let n = 0; n < lists.length; n += 2) {
    needState(lists[n + 1] + total <= lists[n].length, "a list is too short");
    columns.push(Int32Array.from(lists[n].slice(lists[n + 1], lists[n + 1] + total)));
  }
  needValue(
    columns.every((column) => column.every((value) => value >= 0)),
    "a count or an offset is negative",
  );
  for (let id = 0; id < total; id++) one(id, columns[0][id], columns[1][id], columns[2]?.[id] ?? 1);
}

function multiArrays(gl, mode, ...rest) {
  drawMany(rest.pop(), rest, (id, first, count, instances) => draw(gl, mode, first, count, instances, 0, id));
}

function multiElements(gl, mode, counts, at, type, ...rest) {
  const one = (id, count, offset, instances) => drawElements(gl, mode, count, type, offset, instances, id);
  drawMany(rest.pop(), [counts, at, ...rest], one);
}

const methods = {
  "drawArrays(uint, int, int)": (gl, mode, first, count) => draw(gl, mode, first, count, 1, 0, 0),
  "drawElements(uint, int, uint, long)": (gl, mode, count, type, offset) =>
    drawElements(gl, mode, count, type, offset, 1, 0),
  "2 drawArraysInstanced(uint, int, int, int)": (gl, mode, first, count, instances) =>
    draw(gl, mode, first, count, instances, 0, 0),
  "2 drawElementsInstanced(uint, int, uint, long, int)": (gl, mode, count, type, offset, instances) =>
    drawElements(gl, mode, count, type, offset, instances, 0),
  "2 drawRangeElements(uint, uint, uint, int, uint, long)"(gl, mode, start, last, count, type, offset) {
    needValue(last >= start, "the end is before the start");
    drawElements(gl, mode, count, type, offset, 1, 0);
  },
};

const multiDraw = {
  "multiDrawArraysWEBGL(uint, ints, uint, ints, uint, int)": multiArrays,
  "multiDrawArraysInstancedWEBGL(uint, ints, uint, ints, uint, ints, uint, int)": multiArrays,
  "multiDrawElementsWEBGL(uint, ints, uint, uint, ints, uint, int)": multiElements,
  "multiDrawElementsInstancedWEBGL(uint, ints, uint, uint, ints, uint, ints, uint, int)": multiElements,
};

module.exports = { methods, multiDraw, scissored };
