// Texture and sampler objects: bindings, parameters, fixed storage and mipmaps.
const { GL, LIMITS, enums } = require("./constants");
const { compressedFormat, checkCompressedShape } = require("./compressed_formats");
const { needEnum, needValue, needState } = require("./errors");
const { isCompare } = require("./fixed");
const { sized, isFilterable, isRenderable } = require("./formats");
const { Image, Store, levelCount } = require("./images");
const { GLObject, bindable, isLive } = require("./objects");
const { settle } = require("./pass");
const { send } = require("./queue");
const { Texture, samplerState } = require("./texture");

const TARGETS = [GL.TEXTURE_2D, GL.TEXTURE_CUBE_MAP, GL.TEXTURE_3D, GL.TEXTURE_2D_ARRAY];

const among = (names) => Set.prototype.has.bind(enums(names));
const isWrap = among("REPEAT CLAMP_TO_EDGE MIRRORED_REPEAT");
const MIPMAP_FILTERS = "NEAREST_MIPMAP_NEAREST LINEAR_MIPMAP_NEAREST NEAREST_MIPMAP_LINEAR LINEAR_MIPMAP_LINEAR";

// Each parameter's field, the first version to have it, and the test of an enumerated value.
const SAMPLING = new Map([
  [GL.TEXTURE_MIN_FILTER, ["minFilter", 1, among(`NEAREST LINEAR ${MIPMAP_FILTERS}`)]],
  [GL.TEXTURE_MAG_FILTER, ["magFilter", 1, among("NEAREST LINEAR")]],
  [GL.TEXTURE_WRAP_S, ["wrapS", 1, isWrap]],
  [GL.TEXTURE_WRAP_T, ["wrapT", 1, isWrap]],
  [GL.TEXTURE_WRAP_R, ["wrapR", 2, isWrap]],
  [GL.TEXTURE_COMPARE_MODE, ["compareMode", 2, among("NONE COMPARE_REF_TO_TEXTURE")]],
  [GL.TEXTURE_COMPARE_FUNC, ["compareFunc", 2, isCompare]],
  [GL.TEXTURE_MIN_LOD, ["minLod", 2]],
  [GL.TEXTURE_MAX_LOD, ["maxLod", 2]],
]);
const LEVELS = { [GL.TEXTURE_BASE_LEVEL]: "baseLevel", [GL.TEXTURE_MAX_LEVEL]: "maxLevel" };

function slotOf(gl, target) {
  const slot = TARGETS.indexOf(target);
  needEnum(slot >= 0 && slot < 2 * gl.version, "target");
  return slot;
}

function boundTexture(gl, target) {
  const texture = gl.units[gl.activeUnit].textures[slotOf(gl, target)];
  needState(texture !== null, "no texture is bound");
  return texture;
}

/** The cube face that a target names, or -1. */
function faceOf(target) {
  const face = target - GL.TEXTURE_CUBE_MAP_POSITIVE_X;
  return face >= 0 && face < 6 ? face : -1;
}

const largestSide = (texture) => (texture.dimension === "3D" ? LIMITS.volumeSize : LIMITS.textureSize);

function checkLevel(texture, level) {
  needValue(level >= 0 && level <= Math.log2(largestSide(texture)), "the level is out of range");
}

/** The texture and the face that an image call of 2 or 3 dimensions addresses. */
function addressed(gl, target, level, dimensions) {
  const face = faceOf(target);
  const flat = target === GL.TEXTURE_2D || face >= 0;
  needEnum(dimensions === 2 ? flat : TARGETS.indexOf(target) >= 2, "target");
  const texture = boundTexture(gl, face < 0 ? target : GL.TEXTURE_CUBE_MAP);
  checkLevel(texture, level);
  return [texture, Math.max(face, 0)];
}

const isPowerOfTwo = ({ width, height }) => (width & (width - 1)) === 0 && (height & (height - 1)) === 0;

/** The rules for an image that is about to be defined. */
function checkNewImage(gl, texture, level, image, border) {
  const { width, height, depth, format } = image;
  const largest = largestSide(texture) >> level;
  const deepest = texture.dimension === "3D" ? largest : LIMITS.volumeSize;
  needValue(Math.min(width, height, depth) >= 0, "the size is negative");
  needValue(Math.max(width, height) <= largest && depth <= deepest, "the size is too large");
  needValue(texture.faces === 1 || width === height, "a cube's faces are square");
  needValue(border === 0, "the border must be 0");
  needValue(gl.version === 2 || level === 0 || isPowerOfTwo(image), "a mipmap's sides are powers of two in WebGL 1");
  needState(texture.fixedLevels === 0, "the texture's storage is immutable");
  const flat = gl.version === 2 ? texture.dimension !== "3D" : texture.slot === 0 && level === 0;
  needState(format.color || flat, "this target or level cannot hold depth");
  if (format.codec !== null) checkCompressedShape(texture, level, image);
}

function storage(gl, target, levels, internal, width, height, depth, dimensions) {
  needEnum((slotOf(gl, target) >> 1) + 2 === dimensions, "target");
  const texture = boundTexture(gl, target);
  const format = sized(gl, internal) ?? compressedFormat(gl, internal);
  needEnum(format !== undefined && (format.codec !== null || format.types.length > 0), "internal format");
  needValue(Math.min(levels, width, height, depth) >= 1, "the levels and the size must be at least 1");
  const first = new Image(format, width, height, depth);
  checkNewImage(gl, texture, 0, first, 0);
  needState(levels <= levelCount(first, texture.dimension), "there are too many levels for the size");
  const store = new Store(texture.resources, first, texture.dimension, 0, levels);
  for (const image of texture.images.splice(0)) image?.leave();
  for (const image of texture.defineLevels(store, first, 0, levels - 1)) image.blank(true);
  texture.fixedLevels = levels;
}

function generateMipmap(gl, target) {
  const texture = boundTexture(gl, target);
  const chain = texture.chain(false);
  needState(chain !== null, "the base level is missing, or the cube is incomplete");
  const { first, base } = chain;
  const { format } = first;
  const suits = gl.version === 1 ? format.kind !== "srgb" : first.internal === format.base || isRenderable(gl, format);
  needState(
    suits && format.color && format.codec === null && isFilterable(gl, format),
    "the format cannot be filtered",
  );
  needState(gl.version === 2 || isPowerOfTwo(first), "the sides must be powers of two in WebGL 1");
  const [, last] = texture.levels();
  if (last <= base) return;
  const levels = last - base + 1;
  const store = chain.together && first.store.levels === levels ? first.store : texture.gather(chain, levels);
  if (!texture.chain(true)?.together) texture.defineLevels(store, first, base + 1, last);
  settle(store);
  send("mipmaps", store.id);
}

function sampling(gl, name) {
  const entry = SAMPLING.get(name);
  needEnum(entry !== undefined && entry[1] <= gl.version, "parameter name");
  return entry;
}

function setSampling(gl, state, name, value) {
  const [field, , valid] = sampling(gl, name);
  needEnum(valid === undefined || valid(Math.round(value)), "parameter");
  state[field] = valid ? Math.round(value) : value || 0;
}

function texParameter(gl, target, name, value) {
  const texture = boundTexture(gl, target);
  if (gl.version === 1 || !(name in LEVELS)) return setSampling(gl, texture.sampler, name, value);
  const level = Math.round(value);
  needValue(level >= 0, "the level is negative");
  texture[LEVELS[name]] = Math.min(level, 0x7fffffff) | 0;
  return texture.changed();
}

function samplerParameter(gl, sampler, name, value) {
  bindable(sampler);
  setSampling(gl, sampler.state, name, value);
}

const methods = {
  "createTexture() -> always": (gl) => new Texture(gl).handle,
  "isTexture(~Texture?) -> false": isLive,
  "deleteTexture(Texture?)": (gl, texture) =>
    GLObject.delete(texture, () => {
      for (const { textures } of gl.units) if (textures[texture.slot] === texture) textures[texture.slot] = null;
      gl.drawFramebuffer?.detach(texture);
      gl.readFramebuffer?.detach(texture);
    }),
  "activeTexture(uint)"(gl, unit) {
    needEnum(unit >= GL.TEXTURE0 && unit < GL.TEXTURE0 + LIMITS.units, "texture unit");
    gl.activeUnit = unit - GL.TEXTURE0;
  },
  "bindTexture(uint, Texture?)"(gl, target, texture) {
    const slot = slotOf(gl, target);
    bindable(texture);
    if (texture !== null) {
      needState(!texture.bound || texture.slot === slot, "the texture was first bound to another target");
      texture.slot = slot;
      texture.bound = true;
    }
    gl.units[gl.activeUnit].textures[slot] = texture;
  },
  "texParameterf(uint, uint, float)": texParameter,
  "texParameteri(uint, uint, int)": texParameter,
  "getTexParameter(uint, uint) -> null"(gl, target, name) {
    const texture = boundTexture(gl, target);
    if (gl.version === 2 && name in LEVELS) return texture[LEVELS[name]];
    if (gl.version === 2 && name === GL.TEXTURE_IMMUTABLE_FORMAT) return texture.fixedLevels > 0;
    if (gl.version === 2 && name === GL.TEXTURE_IMMUTABLE_LEVELS) return texture.fixedLevels;
    return texture.sampler[sampling(gl, name)[0]];
  },
  "generateMipmap(uint)": generateMipmap,
  "2 texStorage2D(uint, int, uint, int, int)": (gl, ...rest) => storage(gl, ...rest, 1, 2),
  "2 texStorage3D(uint, int, uint, int, int, int)": (gl, ...rest) => storage(gl, ...rest, 3),

  "2 createSampler() -> always": (gl) =>
    Object.assign(new GLObject(gl, "Sampler"), { bound: true, state: samplerState() }).handle,
  "2 isSampler(~Sampler?) -> false": isLive,
  "2 deleteSampler(Sampler?)": (gl, sampler) =>
    GLObject.delete(sampler, () => {
      for (const unit of gl.units) if (unit.sampler === sampler) unit.sampler = null;
    }),
  "2 bindSampler(uint, Sampler?)"(gl, unit, sampler) {
    bindable(sampler);
    needValue(unit < LIMITS.units, "the texture unit is out of range");
    gl.units[unit].sampler = sampler;
  },
  "2 samplerParameterf(Sampler, uint, float)": samplerParameter,
  "2 samplerParameteri(Sampler, uint, int)": samplerParameter,
  "2 getSamplerParameter(Sampler, uint) -> null"(gl, sampler, name) {
    bindable(sampler);
    return sampler.state[sampling(gl, name)[0]];
  },
};

module.exports = { methods, addressed, checkLevel, checkNewImage, faceOf, isPowerOfTwo };
