// The calls that read a framebuffer: readPixels and copyTexImage.
const { boundTo } = require("./buffers");
const { GL } = require("./constants");
const { needEnum, needValue, needState } = require("./errors");
const { LAYOUTS, NAMED, checkFormatAndType, sized, unsized, isRenderable } = require("./formats");
const { readImage } = require("./framebuffers");
const { Image, narrows } = require("./images");
const { layOut, pixelArgument, pixelBytesOf } = require("./layouts");
const { settle } = require("./pass");
const { ask, send } = require("./queue");
const { addressed, checkNewImage } = require("./textures");
const { imageAround } = require("./uploads");

function colorToRead(gl) {
  const image = readImage(gl);
  needState(image !== null, "there is no colour to read");
  needState(image.samples === 1, "the framebuffer is multisampled; blit it first");
  return image;
}

/** The part of a rectangle that lies in an image, or null. */
function within(image, x, y, width, height) {
  const [left, bottom] = [Math.max(x, 0), Math.max(y, 0)];
  const rect = [left, bottom, Math.min(x + width, image.width) - left, Math.min(y + height, image.height) - bottom];
  return rect[2] > 0 && rect[3] > 0 ? rect : null;
}

/** The format and type that `readPixels` takes besides the usual pair. */
function ownReadFormat(gl, format) {
  if (gl.version === 1)
    return [GL.RGBA, format.kind !== "float" ? GL.UNSIGNED_BYTE : format.red === 16 ? GL.HALF_FLOAT_OES : GL.FLOAT];
  if (format.layout === "rgb") return [GL.RGBA, format.kind === "float" ? GL.HALF_FLOAT : GL.UNSIGNED_BYTE];
  return [format.base, format.types[0]];
}

function readPixels(gl, x, y, width, height, base, type, pixels, offset) {
  const given = pixelArgument(gl, pixels, offset);
  needValue(given !== null, "there is no array");
  needValue(width >= 0 && height >= 0, "the size is negative");
  const image = colorToRead(gl);
  const { format } = image;
  const usual = format.integer
    ? [GL.RGBA_INTEGER, format.gives]
    : [GL.RGBA, format.kind === "float" ? GL.FLOAT : GL.UNSIGNED_BYTE];
  if (![usual, ownReadFormat(gl, format)].some((pair) => pair[0] === base && pair[1] === type)) {
    checkFormatAndType(gl, base, type);
    needEnum(![GL.DEPTH_COMPONENT, GL.DEPTH_STENCIL, GL.LUMINANCE, GL.LUMINANCE_ALPHA].includes(base), "format");
    needEnum(type !== GL.UNSIGNED_INT_24_8 && type !== GL.FLOAT_32_UNSIGNED_INT_24_8_REV, "type");
    needState(false, "the framebuffer cannot be read in that format and type");
  }
  const bytes = pixelBytesOf(gl, GL.PIXEL_PACK_BUFFER, given, type);
  const { start, end: last, row, pixel } = layOut(gl.pack, base, type, [width, height, 1], false);
  needState(last <= bytes.length, "there is not enough room");
  const rect = within(image, x, y, width, height);
  if (rect === null) return;
  settle(image.store);
  const read = ask("read", image.place, rect, LAYOUTS.get(base), type);
  const length = rect[2] * pixel;
  const first = start + (rect[1] - y) * row + (rect[0] - x) * pixel;
  for (let n = 0; n < rect[3]; n++) bytes.set(read.subarray(n * length, (n + 1) * length), first + n * row);
  boundTo(gl, GL.PIXEL_PACK_BUFFER)?.changed(given.at + start, given.at + last);
}

/** The image to copy from, into a level of a texture that has that format. */
function copySource(gl, format, texture, level, face, layer) {
  const source = colorToRead(gl);
  const { layout, kind } = source.format;
  const channels = [...format.layout.replace("l", "r")].every((channel) => layout.includes(channel));
  const alike = kind === format.kind || (gl.version === 1 && kind !== "float" && format.kind !== "float");
  needState(
    format.color && format.codec === null && format !== NAMED.RGB9_E5 && channels && alike,
    "the framebuffer cannot be copied to that format",
  );
  const from = gl.readFramebuffer?.attachments.get(gl.readFramebuffer.readBuffer);
  const loops = from?.owner === texture && from.level === level && from.face === face && from.layer === layer;
  needState(!loops, "it copies an image to itself");
  return source;
}

function copyInto(source, x, y, width, height, image, toX, toY) {
  const rect = within(source, x, y, width, height);
  if (rect === null) return;
  const corner = [toX + rect[0] - x, toY + rect[1] - y];
  const { layout, addsAlpha, kind, most } = image.format;
  settle(source.store);
  settle(image.store);
  if ("rgba".startsWith(layout) && !addsAlpha && kind === source.format.kind && !narrows(source, image)) {
    send("blit", source.place, rect, image.place, [...corner, rect[2], rect[3]], false);
  } else send("copy", source.place, rect, image.place, corner, layout, most);
}

function copyTexImage(gl, target, level, internal, x, y, width, height, border) {
  const [texture, face] = addressed(gl, target, level, 2);
  const exact = sized(gl, internal);
  const pairs = unsized(gl).filter((pair) => pair.base === internal);
  needEnum(
    pairs.length > 0 || (exact && (!exact.color || isRenderable(gl, exact) || exact.layout === "rgb")),
    "internal format",
  );
  const from = colorToRead(gl).format;
  const bits = (format) => Math.max(format.red, format.alpha);
  const wanted = from.kind === "float" ? bits(from) : 8;
  const format = exact ?? pairs.find((pair) => bits(pair.format) === wanted)?.format ?? NAMED.DEPTH_COMPONENT16;
  const image = Object.assign(new Image(format, width, height), { internal });
  checkNewImage(gl, texture, level, image, border);
  const source = copySource(gl, format, texture, level, face, 0);
  const sameBits = ["red", "green", "blue", "alpha"].every((channel) => [0, from[channel]].includes(format[channel]));
  needState(exact ? sameBits : from.red !== 10, "the channels' sizes are not the framebuffer's");
  const zeroed = texture.define(level, face, image);
  if (`${within(source, x, y, width, height)}` !== `${[x, y, width, height]}`) image.blank(zeroed);
  copyInto(source, x, y, width, height, image, 0, 0);
}

function copyTexSubImage(gl, target, level, corner, [x, y, width, height], dimensions) {
  const [texture, face] = addressed(gl, target, level, dimensions);
  const image = imageAround(texture, level, face, corner, [width, height, 1]);
  const source = copySource(gl, image.format, texture, level, face, corner[2]);
  copyInto(source, x, y, width, height, image.slice(corner[2]), corner[0], corner[1]);
}

const methods = {
  "readPixels(int, int, int, int, uint, uint, any, uint=)": readPixels,
  "copyTexImage2D(uint, int, uint, int, int, int, int, int)": copyTexImage,
  "copyTexSubImage2D(uint, int, int, int, int, int, int, int)": (gl, target, level, x, y, ...rect) =>
    copyTexSubImage(gl, target, level, [x, y, 0], rect, 2),
  "2 copyTexSubImage3D(uint, int, int, int, int, int, int, int, int)": (gl, target, level, x, y, z, ...rect) =>
    copyTexSubImage(gl, target, level, [x, y, z], rect, 3),
};

module.exports = { methods, ownReadFormat };
