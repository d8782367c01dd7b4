// A framebuffer's attachments, and whether they are complete.
const { GL, LIMITS } = require("./constants");
const { isRenderable } = require("./formats");
const { GLObject } = require("./objects");
const { Target } = require("./target");

const { DEPTH_ATTACHMENT: DEPTH, STENCIL_ATTACHMENT: STENCIL, DEPTH_STENCIL_ATTACHMENT: BOTH } = GL;

const sameAttachment = (a, b) =>
  a?.owner === b?.owner && a?.level === b?.level && a?.face === b?.face && a?.layer === b?.layer;

function suits(gl, point, { owner, level, face, layer }) {
  const image = owner.image(level, face);
  if (image === undefined || image.empty || layer >= image.depth || !isRenderable(gl, image.format)) return false;
  if (owner.kind === "Texture" && owner.fixedLevels === 0) {
    const [base, last] = owner.levels();
    if (base > last && gl.version === 2) return false;
    if (level !== base && !(level > base && level <= last && owner.chain(true))) return false;
    if (owner.chain(false) === null) return false;
  }
  const { color, depth, stencil } = image.format;
  if (point === DEPTH) return depth > 0 && (gl.version === 2 || stencil === 0);
  if (point === STENCIL) return stencil > 0 && (gl.version === 2 || depth === 0);
  return point === BOTH ? depth > 0 && stencil > 0 : color;
}

class Framebuffer extends GLObject {
  constructor(gl) {
    super(gl, "Framebuffer");
    this.gl = gl;
    this.attachments = new Map(); // By point: {owner, level, face, layer}.
    this.drawBuffers = [GL.COLOR_ATTACHMENT0];
    this.readBuffer = GL.COLOR_ATTACHMENT0;
    this.epoch = -1; // The context's, when the next two were worked out.
    this.status = 0;
    this.target = null;
  }

  attach(point, attachment) {
    const old = this.attachments.get(point);
    if (sameAttachment(old, attachment)) return;
    attachment?.owner.retain();
    if (attachment) this.attachments.set(point, attachment);
    else this.attachments.delete(point);
    old?.owner.release();
    this.epoch = -1;
  }

  detach(owner) {
    for (const [point, attachment] of this.attachments) if (attachment.owner === owner) this.attach(point, null);
  }

  free() {
    for (const point of this.attachments.keys()) this.attach(point, null);
  }

  /** The image at a point, or null. */
  imageAt(point) {
    const { owner, level, face, layer } = this.attachments.get(point) ?? {};
    return owner?.image(level, face)?.slice(layer) ?? null;
  }

  get depthImage() {
    return this.imageAt(DEPTH) ?? this.imageAt(STENCIL) ?? this.imageAt(BOTH);
  }

  check() {
    if (this.epoch === this.gl.epoch) return this.status;
    this.epoch = this.gl.epoch;
    this.status = this.judge();
    this.target = null;
    if (this.status === GL.FRAMEBUFFER_COMPLETE) {
      const byLocation = this.drawBuffers.slice(0, LIMITS.drawBuffers).map((point) => this.imageAt(point) ?? undefined);
      const any = this.imageAt(this.attachments.keys().next().value);
      this.target = new Target(byLocation, this.depthImage, any, [...this.attachments.values()]);
      // An image that has both serves only where it is attached.
      this.target.hasDepth &&= this.attachments.has(DEPTH) || this.attachments.has(BOTH);
      this.target.hasStencil &&= this.attachments.has(STENCIL) || this.attachments.has(BOTH);
    }
    return this.status;
  }

  judge() {
    const { gl, attachments } = this;
    const points = [...attachments.keys()];
    if (points.length === 0) return GL.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
    if (!points.every((point) => suits(gl, point, attachments.get(point)))) return GL.FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    const images = points.map((point) => this.imageAt(point));
    const differ = (field) => images.some((image) => image[field] !== images[0][field]);
    if (differ("width") || differ("height")) return GL.FRAMEBUFFER_INCOMPLETE_DIMENSIONS;
    if (differ("samples")) return GL.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE;
    const places = (color) => images.filter((image) => image.format.color === color).map((image) => `${image.place}`);
    const depths = gl.version === 1 ? places(false).length : new Set(places(false)).size;
    return depths > 1 || new Set(places(true)).size < places(true).length
      ? GL.FRAMEBUFFER_UNSUPPORTED
      : GL.FRAMEBUFFER_COMPLETE;
  }
}

module.exports = { Framebuffer, sameAttachment };
