// The one open render pass, which all contexts share.
//
// Its command is queued only when it ends, so whatever is queued meanwhile runs before all of its draws. An upload
// therefore ends the pass only if one of those draws uses what it overwrites.
const { rows, uniforms, ask } = require("./queue");

const ROW = 16;
const MOST_ROWS = rows.length / ROW - 2; // The two limits of painter.js may follow.
const MOST_WORDS = uniforms.length - 8;

const pass = {
  serial: 1, // What a draw uses is stamped with this.
  target: null,
  rows: 0,
  words: 0,
  calls: 0,
  triangles: 0,
  colorClears: [],
  depthClear: null,
  stencilClear: null,
  before: [], // Functions to run just before it is sent, and just after.
  after: [],
};

function isOpenOn(target) {
  return pass.target !== null && (pass.target === target || pass.target.key === target.key);
}

function begin(target) {
  if (isOpenOn(target)) return;
  end();
  pass.target = target;
  for (const image of target.images) image.store.stamp = pass.serial;
}

/** Ends the pass unless it can take one more draw, to that target and with that many uniform words. */
function makeRoom(target, words) {
  if (!isOpenOn(target) || pass.rows >= MOST_ROWS || pass.words + words > MOST_WORDS) end();
}

/** `resolve` is the image that gets the first target's mean. With `discard`, nothing else need be kept. */
function end(resolve = null, discard = false) {
  const { target, calls, triangles } = pass;
  if (target === null) return;
  for (const work of pass.before.splice(0)) work();
  const colors = target.images.slice(0, target.colors.length).map((image, slot) => {
    const mean = slot === 0 && resolve !== null ? resolve.place : null;
    return [image.place, pass.colorClears[slot] ?? null, !(discard && mean), mean];
  });
  const depth = target.depth && [target.images.at(-1).place, pass.depthClear, pass.stencilClear, !discard];
  const data = { at: 0, size: 4 * (rows.length + pass.words) };
  const counts = [rows.length, pass.rows, calls, triangles];
  pass.serial++;
  pass.target = pass.depthClear = pass.stencilClear = null;
  pass.rows = pass.words = pass.calls = pass.triangles = pass.colorClears.length = 0;
  ask("render", data, counts, colors, depth);
  for (const work of pass.after.splice(0)) work();
}

/** Call before a command that writes the resource, or reads it outside a draw. */
function settle(resource) {
  if (resource.stamp === pass.serial) end();
}

/** Gives where the words start among the pass's. */
function addWords(words) {
  const at = pass.words;
  uniforms.set(words, at);
  pass.words += words.length;
  return at;
}

/** Writes a row of `gfx.commands.DRAW`. Rectangles are x, y, width and height. */
function addRow(pipeline, geometry, bindings, words, first, count, instances, viewport, scissor, tag) {
  const at = pass.rows++ * ROW;
  rows[at] = pipeline;
  rows[at + 1] = geometry;
  rows[at + 2] = bindings;
  rows[at + 3] = words;
  rows[at + 4] = first;
  rows[at + 5] = count;
  rows[at + 6] = instances;
  for (let n = 0; n < 4; n++) {
    rows[at + 7 + n] = viewport[n];
    rows[at + 11 + n] = scissor[n];
  }
  rows[at + 15] = tag;
}

module.exports = { pass, isOpenOn, begin, makeRoom, end, settle, addWords, addRow };
