// The textures that a draw samples, as a row of words.
const { GL, LIMITS } = require("./constants");
const { needState } = require("./errors");
const { NAMED, isFilterable } = require("./formats");
const { Image } = require("./images");
const { Table } = require("./intern");
const { DIMENSIONS, UNITS_CLASH } = require("./linked");
const { pass } = require("./pass");
const { finite } = require("./pipelines");
const { send } = require("./queue");
const { samplerState } = require("./texture");
const { isPowerOfTwo } = require("./textures");

const WORDS = 9;
const MIPMAPPED = 0x100; // The bit that the four mipmapping filters have.

const table = new Table("bindings", WORDS * LIMITS.units);
const { row, floats, sources } = table;

const CLAMPED = { ...samplerState(), wrapS: GL.CLAMP_TO_EDGE, wrapT: GL.CLAMP_TO_EDGE };
// Filtered like most textures, so that the cpu device's kernel is the same once a real one is bound.
const SMOOTH = { ...CLAMPED, minFilter: GL.LINEAR };
const SHARP = { ...CLAMPED, minFilter: GL.NEAREST, magFilter: GL.NEAREST };
const SHADOWED = { ...SHARP, compareMode: GL.COMPARE_REF_TO_TEXTURE, compareFunc: GL.NEVER };
const BLACK_FORMATS = { [GL.FLOAT]: NAMED.RGBA8, [GL.INT]: NAMED.RGBA32I, [GL.UNSIGNED_INT]: NAMED.RGBA32UI };
const blacks = new Map();

/** What an incomplete texture reads as: (0, 0, 0, 1). */
function black({ kind, gives, shadow }) {
  const key = 8 * gives + 2 * kind + shadow;
  if (!blacks.has(key)) {
    const image = new Image(shadow ? NAMED.DEPTH_COMPONENT16 : BLACK_FORMATS[gives], 1, 1).allocate(
      new Set(),
      DIMENSIONS[kind],
    );
    send("blank", image.place, kind === 1 ? 6 : 1, true);
    blacks.set(key, image.store);
  }
  return blacks.get(key);
}

function usableChain(gl, texture, state) {
  const mipmapped = (state.minFilter & MIPMAPPED) !== 0;
  const chain = texture.chain(mipmapped);
  if (chain === null) return null;
  const { first } = chain;
  if (gl.version === 1 && !isPowerOfTwo(first)) {
    if (mipmapped || state.wrapS !== GL.CLAMP_TO_EDGE || state.wrapT !== GL.CLAMP_TO_EDGE) return null;
  }
  if (((state.minFilter | state.magFilter) & 3) === 0) return chain;
  const filterable = first.format.color
    ? isFilterable(gl, first.format)
    : gl.version === 1 || state.compareMode !== GL.NONE;
  return filterable ? chain : null;
}

/** Makes sure that the chain is one store, of which the draw writes no other level. */
function storeOf(gl, texture, chain, target) {
  let apart = true;
  let attached = false;
  if (texture.uses > 0) {
    for (const { owner, level, face } of target.attachments) {
      if (owner !== texture) continue;
      attached = true;
      needState(level < chain.base || level > chain.last, "it samples a texture that it draws to");
      apart &&= texture.image(level, face).store !== chain.first.store;
    }
  }
  // texelFetch and textureSize reach the other levels whatever the filter.
  const wanted = (gl.version === 2 && !attached && texture.chain(true)) || chain;
  return wanted.together && apart ? wanted.first.store : texture.gather(wanted);
}

function write(n, store, state, levels) {
  const at = n * WORDS;
  const mipmapped = levels > 1;
  const maxLod = mipmapped && levels < store.levels ? Math.min(state.maxLod, levels - 1) : state.maxLod;
  sources[n] = store;
  row[at] = store.id;
  row[at + 1] = mipmapped ? state.minFilter : GL.NEAREST + (state.minFilter & 1);
  row[at + 2] = state.magFilter;
  row[at + 3] = state.wrapS;
  row[at + 4] = state.wrapT;
  row[at + 5] = state.wrapR;
  row[at + 6] = state.compareMode === GL.NONE || store.format.color ? 0 : state.compareFunc;
  floats[at + 7] = finite(Math.min(state.minLod, maxLod));
  floats[at + 8] = finite(maxLod);
}

/** Checks the program's samplers, and fills the row. It may move images, and end the pass. */
function chooseTextures(gl, linked, target) {
  needState(linked.checkUnits(), UNITS_CLASH);
  const { samplers, words } = linked;
  for (let n = 0; n < samplers.length; n++) {
    const sampler = samplers[n];
    const unit = gl.units[words[sampler.offset]];
    const texture = unit.textures[sampler.kind];
    const state = unit.sampler?.state ?? texture?.sampler;
    const chain = texture === null ? null : usableChain(gl, texture, state);
    if (chain === null) {
      write(n, black(sampler), sampler.shadow ? SHADOWED : sampler.gives === GL.FLOAT ? SMOOTH : SHARP, 1);
      continue;
    }
    const { format } = chain.first;
    const compares = !format.color && state.compareMode !== GL.NONE;
    needState(
      format.gives === sampler.gives && compares === sampler.shadow,
      "a texture does not suit its sampler's type",
    );
    const store = storeOf(gl, texture, chain, target);
    write(n, store, state, chain.last - chain.base + 1);
    // Gathering may have emptied the store that an earlier sampler of the same texture chose.
    if (texture.chains[0] === undefined && texture.chains[1] === undefined) n = -1;
  }
}

/** The number of the bindings that were just chosen. The pass must be open. */
function bindings({ samplers: { length } }) {
  for (let n = 0; n < length; n++) sources[n].stamp = pass.serial;
  return length === 0 ? 0 : table.find(length * WORDS, length);
}

module.exports = { chooseTextures, bindings };
