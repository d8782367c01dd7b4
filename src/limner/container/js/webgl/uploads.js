// texImage and texSubImage, from arrays, pixel buffers and pictures.
const { bytesOf } = require("core/bytes");
const { DOMException } = require("core/exception");
const { boundTo } = require("./buffers");
const { GL } = require("./constants");
const { needEnum, needValue, needState } = require("./errors");
const { LAYOUTS, checkFormatAndType, textureFormat } = require("./formats");
const { Image } = require("./images");
const { layOut, pixelArgument, pixelBytesOf } = require("./layouts");
const { settle } = require("./pass");
const { ask, sendBytes } = require("./queue");
const { addressed, checkNewImage } = require("./textures");

const NOT_FROM_PICTURES = new Set([
  GL.BYTE,
  GL.SHORT,
  GL.UNSIGNED_SHORT,
  GL.INT,
  GL.UNSIGNED_INT,
  GL.UNSIGNED_INT_5_9_9_9_REV,
]);

const isSource = (value) => typeof value?._picture === "function";

function pictureOf(source) {
  if (!isSource(source)) throw new TypeError("the source is not an image, a canvas, a video or ImageData");
  const picture = source._picture();
  if (picture?.data?.length === 0) throw new DOMException("the ImageData's buffer is detached", "InvalidStateError");
  return { picture };
}

/** What the pixels argument of a call with a size holds. */
function given(gl, value, offset) {
  if (gl.version === 1 || typeof value !== "object" || value === null || ArrayBuffer.isView(value)) {
    return pixelArgument(gl, value, offset);
  }
  return pictureOf(value);
}

function checkPicture(gl, source, base, type) {
  if (source?.picture === undefined) return;
  needState(boundTo(gl, GL.PIXEL_UNPACK_BUFFER) === null, "a pixel buffer is bound");
  needValue(source.picture !== null, "the source has no pixels");
  const depth = base === GL.DEPTH_COMPONENT || base === GL.DEPTH_STENCIL;
  needState(!depth && !NOT_FROM_PICTURES.has(type), "a picture cannot be converted to this format or type");
  needEnum(base !== GL.RGBA_INTEGER || type === GL.UNSIGNED_BYTE, "type for a picture");
}

// These two check a source, and give the function that copies it to an image at x and y, or null if there is no data.

function fromPicture(gl, picture, base, type, size, solid) {
  const { unpack } = gl;
  const { skipPixels, skipRows } = unpack;
  const step = (solid && unpack.imageHeight) || size[1];
  const top = skipRows + (solid ? unpack.skipImages * step : 0);
  const inside = skipPixels + size[0] <= picture.width && top + (size[2] - 1) * step + size[1] <= picture.height;
  needState(inside, "the rectangle is not within the source");
  const how = {
    type,
    layout: LAYOUTS.get(base),
    width: picture.width,
    skip: [skipPixels, top, step],
    flip: !picture.bitmap && unpack.flip,
    premultiply: picture.bitmap ? null : unpack.premultiply,
    p3: gl.unpackColorSpace === "display-p3" && unpack.conversion !== GL.NONE,
  };
  return (image, x, y) => {
    const rest = [image.place, [x, y, ...size], how];
    if (picture.data) sendBytes("upload_picture", bytesOf(picture.data), ...rest);
    else ask("upload_picture", picture.id, ...rest); // At once, for the page may draw on it next.
  };
}

function fromArray(gl, source, base, type, size, solid) {
  const bytes = pixelBytesOf(gl, GL.PIXEL_UNPACK_BUFFER, source, type);
  if (bytes === null) return null;
  const { flip, premultiply } = gl.unpack;
  needState(!(flip || premultiply) || !(solid || source.at !== undefined), "this upload cannot flip or premultiply");
  const { start, end, layer, row } = layOut(gl.unpack, base, type, size, solid);
  needState(end <= bytes.length, "there is not enough data");
  return ({ place, format }, x, y) => {
    const how = { type, layout: LAYOUTS.get(base), strides: [layer, row], flip, premultiply, most: format.most };
    sendBytes("upload", bytes.subarray(start, end), place, [x, y, ...size], how);
  };
}

function copier(gl, source, format, base, type, size, solid) {
  const copy = source?.picture
    ? fromPicture(gl, source.picture, base, type, size, solid)
    : fromArray(gl, source, base, type, size, solid);
  needState(copy === null || format.color || gl.version === 2, "this depth format takes no data");
  return copy;
}

function define(gl, target, level, internal, size, border, base, type, source, dimensions) {
  const [texture, face] = addressed(gl, target, level, dimensions);
  checkPicture(gl, source, base, type);
  const image = Object.assign(new Image(textureFormat(gl, internal, base, type), ...size), { internal });
  checkNewImage(gl, texture, level, image, border);
  const copy = copier(gl, source, image.format, base, type, size, dimensions === 3);
  const zeroed = texture.define(level, face, image);
  if (copy === null || image.empty) return image.blank(zeroed);
  settle(image.store);
  return copy(image, 0, 0);
}

/** The image that a box lies in. */
function imageAround(texture, level, face, corner, size) {
  const image = texture.image(level, face);
  needValue(Math.min(...corner, ...size) >= 0, "an offset or the size is negative");
  needState(image !== undefined, "the level is not defined");
  const inside = [image.width, image.height, image.depth].every((side, n) => corner[n] + size[n] <= side);
  needValue(inside, "the rectangle is not within the image");
  return image;
}

function update(gl, target, level, corner, size, base, type, source, dimensions) {
  const [texture, face] = addressed(gl, target, level, dimensions);
  checkFormatAndType(gl, base, type);
  needEnum(type !== GL.FLOAT_32_UNSIGNED_INT_24_8_REV || !source?.view, "type for an array");
  checkPicture(gl, source, base, type);
  const image = imageAround(texture, level, face, corner, size);
  const { format } = image;
  needState(format.codec === null, "the image is compressed");
  const same = textureFormat(gl, image.internal, base, type) === format;
  needState(same || (gl.version === 2 && format.types.includes(type)), "the type is not the image's");
  needState(format.color || gl.version === 2, "this depth format takes no data");
  const copy = copier(gl, source, format, base, type, size, dimensions === 3);
  needValue(copy !== null, "there is no data");
  if (size.includes(0)) return;
  settle(image.store);
  copy(image.slice(corner[2]), corner[0], corner[1]);
}

const integers = (values, from, count) => values.slice(from, from + count).map((value) => value | 0);
const sizeOf = ({ picture }) => [picture?.width ?? 0, picture?.height ?? 0, 1];

/** Whether the call is the form that takes its size from a picture. */
function isShort(values, short) {
  if (values.length > short && values.length < 9) throw new TypeError(`the call takes ${short} or 9 arguments`);
  return values.length === short;
}

const methods = {
  "texImage2D(uint, int, int, any, any, any, ...)"(gl, target, level, internal, a, b, c, all) {
    if (isShort(all, 6)) {
      const source = pictureOf(c);
      return define(gl, target, level, internal, sizeOf(source), 0, a >>> 0, b >>> 0, source, 2);
    }
    return define(gl, target, level, internal, [a | 0, b | 0, 1], ...integers(all, 5, 3), given(gl, all[8], all[9]), 2);
  },
  "texSubImage2D(uint, int, int, int, any, any, any, ...)"(gl, target, level, x, y, a, b, c, all) {
    if (isShort(all, 7)) {
      const source = pictureOf(c);
      return update(gl, target, level, [x, y, 0], sizeOf(source), a >>> 0, b >>> 0, source, 2);
    }
    return update(
      gl,
      target,
      level,
      [x, y, 0],
      [a | 0, b | 0, 1],
      ...integers(all, 6, 2),
      given(gl, all[8], all[9]),
      2,
    );
  },
  "2 texImage3D(uint, int, int, int, int, int, int, uint, uint, any, uint=)"(gl, target, level, internal, ...rest) {
    const [width, height, depth, border, base, type, pixels, offset] = rest;
    define(gl, target, level, internal, [width, height, depth], border, base, type, given(gl, pixels, offset), 3);
  },
  "2 texSubImage3D(uint, int, int, int, int, int, int, int, uint, uint, any, uint=)"(gl, target, level, ...rest) {
    const [base, type, pixels, offset] = rest.slice(6);
    update(gl, target, level, rest.slice(0, 3), rest.slice(3, 6), base, type, given(gl, pixels, offset), 3);
  },
};

module.exports = { methods, imageAround };
