// blitFramebuffer.
const { GL } = require("./constants");
const { scissored } = require("./draws");
const { needEnum, needValue, needState } = require("./errors");
const { complete, drawTarget, readImage } = require("./framebuffers");
const { Image, narrows } = require("./images");
const { limitAtEnd } = require("./painter");
const { begin, end, settle } = require("./pass");
const { send } = require("./queue");
const { clipped, scale, scaleByLines } = require("./scaling");

/** Each source with the image that it goes to and, if it has both, whether its depth and its stencil go. */
function blitPairs(gl, target, mask, filter) {
  const pairs = [];
  const color = mask & GL.COLOR_BUFFER_BIT ? readImage(gl) : null;
  needState(
    !(mask & GL.COLOR_BUFFER_BIT) || color !== null || target.colors.length === 0,
    "there is no colour to read",
  );
  for (const image of color ? target.colors : []) {
    needState(color.format.gives === image.format.gives, "the colour buffers hold different types");
    needState(filter === GL.NEAREST || !color.format.integer, "integers cannot be filtered");
    pairs.push([color, image]);
  }
  if (gl.readFramebuffer) complete(gl.readFramebuffer);
  const parts = [mask & GL.DEPTH_BUFFER_BIT && target.hasDepth, mask & GL.STENCIL_BUFFER_BIT && target.hasStencil].map(
    Boolean,
  );
  if (parts.includes(true)) {
    const depth = gl.readFramebuffer ? gl.readFramebuffer.depthImage : gl.screen.readDepth();
    const has = gl.readFramebuffer?.target ?? gl.screen.images.whole;
    needState((has.hasDepth || !parts[0]) && (has.hasStencil || !parts[1]), "there is no depth or stencil to read");
    // In browsers a canvas that has only depth passes for DEPTH24_STENCIL8, and pages rely on it.
    const [from, to] = [depth.format, target.depth.format];
    const passes = from.depth === 24 && to.depth === 24 && (from.stencil ? target : has).screen !== null;
    needState(from === to || passes, "the depth and stencil formats differ");
    pairs.push([depth, target.depth, ...(to.depth && to.stencil ? parts : [])]);
  }
  return pairs;
}

/** A spare copy of a depth image, with one sample, in that format. A device resolves only within a format. */
function depthAs(source, format) {
  const whole = [0, 0, source.width, source.height];
  const resolved = source.samples > 1 && source.format !== format ? depthAs(source, source.format) : null;
  const spare = new Image(format, source.width, source.height).allocate(new Set());
  send("blit", (resolved ?? source).place, whole, spare.place, whole, false);
  resolved?.leave();
  return spare;
}

function blitFramebuffer(gl, x0, y0, x1, y1, toX0, toY0, toX1, toY1, mask, filter) {
  needValue(
    (mask & ~(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT)) === 0,
    "the mask has unknown bits",
  );
  needEnum(filter === GL.NEAREST || filter === GL.LINEAR, "filter");
  needValue(
    [x1 - x0, y1 - y0, toX1 - toX0, toY1 - toY0].every((size) => Math.abs(size) < 2 ** 31),
    "a size overflows",
  );
  needState(filter === GL.NEAREST || (mask & ~GL.COLOR_BUFFER_BIT) === 0, "depth and stencil cannot be filtered");
  const target = drawTarget(gl);
  const pairs = blitPairs(gl, target, mask, filter);
  needState(target.samples === 1, "the draw framebuffer is multisampled");
  needState(gl.readFramebuffer !== null || gl.drawFramebuffer !== null, "it copies the canvas to itself");
  const inPlace = x0 === toX0 && y0 === toY0 && x1 === toX1 && y1 === toY1;
  const unscaled = Math.abs(x1 - x0) === Math.abs(toX1 - toX0) && Math.abs(y1 - y0) === Math.abs(toY1 - toY0);
  const resolves = (gl.readFramebuffer?.target ?? gl.screen).samples > 1;
  for (const [source, image] of pairs) {
    needState(`${source.place}` !== `${image.place}`, "it copies an image to itself");
    needState(
      !resolves || (inPlace && (source.format === image.format || !image.format.color)),
      "a resolve cannot move, scale or convert",
    );
  }
  const box = scissored(gl, target);
  if (box === null || pairs.length === 0) return;
  target.screen?.touch();
  const axes = [
    [x0, x1, toX0, toX1],
    [y0, y1, toY0, toY1],
  ];
  const [own, linear] = [gl.readFramebuffer?.target, filter === GL.LINEAR];
  for (const [source, image, ...parts] of pairs) {
    const cut = clipped(axes, source, box);
    if (cut === null) continue;
    const [from, to] = cut;
    const whole = source.equals(image) && from[2] === source.width && from[3] === source.height;
    settle(image.store);
    if (source.samples > 1 && whole && own?.colors[0] === source) {
      begin(own); // Most often it is open already, and resolves while its tiles are in the cache.
      end(image);
      continue;
    }
    settle(source.store);
    const spare = source.format === image.format || image.format.color ? null : depthAs(source, image.format);
    const given = spare ?? source;
    if (unscaled) send("blit", given.place, from, image.place, to, linear, ...parts);
    else if (image.format.stencil) scaleByLines(given, axes, image, box, parts);
    else scale(given, axes, image, box, linear);
    spare?.leave();
  }
  if (pairs.some(([source, image]) => narrows(source, image))) {
    begin(target);
    limitAtEnd(gl, target);
  }
}

exports.methods = { "2 blitFramebuffer(int, int, int, int, int, int, int, int, uint, uint)": blitFramebuffer };
