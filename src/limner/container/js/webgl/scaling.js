// The rectangles of a blit. A device scales whole pixels to whole pixels, and cutting either must not move the picture.
const { LIMITS } = require("./constants");
const { Image, storeBytes } = require("./images");
const { send } = require("./queue");
const { fits } = require("./resources");

const EVERYWHERE = [-(2 ** 32), -(2 ** 32), 2 ** 33, 2 ** 33];

/** Along one axis: the source's start and size, and the target's, which is negative to flip. Null if none is left. */
function clipAxis(from0, from1, to0, to1, size, low, length) {
  if (from0 > from1) return clipAxis(from1, from0, to1, to0, size, low, length);
  const scale = (to1 - to0) / (from1 - from0);
  const ends = [Math.max(from0, 0), Math.min(from1, size)].map((at) => Math.ceil(to0 + (at - from0) * scale - 0.5));
  const [first, last] = ends.map((at) => Math.min(Math.max(at, low), low + length));
  if (!((last - first) * scale > 0) || from1 <= 0 || from0 >= size) return null;
  const [a, b] = [first, last].map((at) => from0 + (at - to0) / scale);
  const start = Math.min(Math.max(Math.round(a), 0), size - 1);
  return [start, Math.max(1, Math.min(Math.round(b), size) - start), first, last - first];
}

/** The source's rectangle and the target's, cut to the source image and to `box`. Null if none is left. */
function clipped([xs, ys], source, box) {
  const across = clipAxis(...xs, source.width, box[0], box[2]);
  const up = clipAxis(...ys, source.height, box[1], box[3]);
  return across && up && [0, 2].map((n) => [across[n], up[n], across[n + 1], up[n + 1]]);
}

/** Null if there is no room for it. */
function spareImage(format, width, height) {
  const room = Math.max(width, height) <= LIMITS.textureSize && fits(storeBytes(format, width, height, 1, 1, 1));
  return room ? new Image(format, width, height).allocate(new Set()) : null;
}

/** A cut may fall inside a pixel of the source, so all is scaled into a spare image, and a part of that is copied. */
function scaleThenCut(source, axes, image, box, linear) {
  const [cut, [from, whole]] = [box, EVERYWHERE].map((each) => clipped(axes, source, each));
  const [width, height] = [Math.abs(whole[2]), Math.abs(whole[3])];
  const spare = `${cut}` === `${[from, whole]}` ? null : spareImage(image.format, width, height);
  if (spare === null) {
    send("blit", source.place, cut[0], image.place, cut[1], linear);
    return;
  }
  const [left, bottom] = [0, 1].map((n) => whole[n] + Math.min(whole[n + 2], 0));
  const [part, to] = clipped(
    [
      [0, width, left, left + width],
      [0, height, bottom, bottom + height],
    ],
    spare,
    box,
  );
  send("blit", source.place, from, spare.place, [whole[0] - left, whole[1] - bottom, whole[2], whole[3]], linear);
  send("blit", spare.place, part, image.place, to, false);
  spare.leave();
}

/** Along one axis: the start, the length and the new start of the part that an image has, and of each edge again. */
function pieces([from0, from1], size) {
  const [low, high] = [Math.min(from0, from1), Math.max(from0, from1)];
  const start = Math.max(low, 0);
  const inside = [start, Math.min(high, size) - start, start - low];
  return [inside, low < 0 && [0, 1, -1 - low], high > size && [size - 1, 1, size - low]].filter(Boolean);
}

/** A rectangle that passes the source's edge is first made an image of its own. Some of it must reach `box`. */
function scale(source, axes, image, box, linear) {
  const [columns, rows] = [pieces(axes[0], source.width), pieces(axes[1], source.height)];
  const size = axes.map(([from0, from1]) => Math.abs(from1 - from0));
  const spare = columns.length + rows.length > 2 ? spareImage(source.format, ...size) : null;
  if (spare === null) {
    scaleThenCut(source, axes, image, box, linear);
    return;
  }
  for (const [x, width, toX] of columns) {
    for (const [y, height, toY] of rows)
      send("blit", source.place, [x, y, width, height], spare.place, [toX, toY, width, height], false);
  }
  const [, [x, y, width, height]] = clipped(axes, source, box);
  const written = [x + Math.min(width, 0), y + Math.min(height, 0), Math.abs(width), Math.abs(height)];
  const moved = axes.map(([from0, from1, to0, to1], n) => [0, size[n], ...(from0 < from1 ? [to0, to1] : [to1, to0])]);
  scaleThenCut(spare, moved, image, written, linear);
  spare.leave();
}

/** Along one axis: each pixel of the target that is written, with the source's pixel that lies under its centre. */
function nearest([from0, from1, to0, to1], size, low, length) {
  const picks = [];
  for (let to = Math.max(Math.min(to0, to1), low); to < Math.min(Math.max(to0, to1), low + length); to++) {
    const from = Math.floor(from0 + ((to + 0.5 - to0) * (from1 - from0)) / (to1 - to0));
    if (from >= 0 && from < size) picks.push([to, from]);
  }
  return picks;
}

/** A device can neither scale nor read stencil values, so columns are copied to a spare image, and rows from that. */
function scaleByLines(source, [xs, ys], image, box, parts) {
  const [columns, rows] = [nearest(xs, source.width, box[0], box[2]), nearest(ys, source.height, box[1], box[3])];
  const [width, height] = [columns.length, source.height];
  if (width === 0) return;
  const spare = new Image(image.format, width, height).allocate(new Set());
  columns.forEach(([, x], n) => send("blit", source.place, [x, 0, 1, height], spare.place, [n, 0, 1, height], false));
  for (const [to, y] of rows)
    send("blit", spare.place, [0, y, width, 1], image.place, [columns[0][0], to, width, 1], false, ...parts);
  spare.leave();
}

module.exports = { clipped, scale, scaleByLines };
