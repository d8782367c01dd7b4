// An image is one level of one face, as the page defined it. A store is the device's texture that it lives in.
//
// A page may define levels in any order and of any size, but a device's texture has a fixed shape. So an image starts
// in whichever store it fits, and a texture's images are gathered into one when it is first sampled.
const { GL } = require("./constants");
const { refuse } = require("./errors");
const { settle } = require("./pass");
const { send } = require("./queue");
const { Resource } = require("./resources");

const MOST_TEXELS = 2 ** 28;
const HEAVY = 1 << 20;

/** With the padding that the cpu device adds. */
function storeBytes(format, width, height, layers, levels, samples) {
  return Math.ceil((width + 17) * (height + 5) * layers * samples * format.texelBytes * (levels > 1 ? 1.75 : 1));
}

class Store extends Resource {
  /** Its level 0 has the size of `image`, and is level `base` of the page's texture. */
  constructor(holder, image, dimension, base, levels) {
    const { format, width, height, samples } = image;
    const layers = dimension === "Cube" ? 6 : image.depth;
    if (width * height * layers * samples > MOST_TEXELS) refuse(GL.OUT_OF_MEMORY, "the image has too many texels");
    super(holder, storeBytes(format, width, height, layers, levels, samples));
    Object.assign(this, { format, width, height, depth: image.depth, dimension, base, levels });
    // V8 collects by the memory that it knows of. This is never touched, so it costs little but addresses.
    this.ballast = this.bytes >= HEAVY ? new ArrayBuffer(Math.floor(this.bytes / 4)) : null;
    this.residents = 0;
    this.picture = null;
    send("texture", this.id, dimension, format.storage, { width, height, layers, levels, samples });
  }

  destroy() {
    this.ballast?.transfer(0);
    this.ballast = null;
    super.destroy();
  }

  /** Whether it has a place for such an image as that level of the page's texture. */
  suits(image, level) {
    const own = level - this.base;
    return own >= 0 && own < this.levels && image.equals(shrunk(this, own, this.dimension));
  }
}

class Image {
  constructor(format, width, height, depth = 1, samples = 1) {
    Object.assign(this, { format, width, height, depth, samples });
    this.internal = format.id; // As the page gave it.
    this.store = null; // None if it is empty.
    this.level = this.layer = 0; // In the store.
  }

  get empty() {
    return this.width * this.height * this.depth === 0;
  }

  /** As Python names a surface. */
  get place() {
    return [this.store.id, this.level, this.layer];
  }

  equals(other) {
    return (
      this.format === other.format &&
      this.width === other.width &&
      this.height === other.height &&
      this.depth === other.depth
    );
  }

  /** One layer of it, which is good until the image next moves. */
  slice(layer) {
    return layer === 0 ? this : Object.assign(Object.create(this), { layer: this.layer + layer });
  }

  lodge(store, level = 0, layer = 0) {
    store.residents++;
    this.leave();
    Object.assign(this, { store, level, layer });
    return this;
  }

  leave() {
    if (this.store !== null && --this.store.residents === 0) this.store.destroy();
    this.store = null;
  }

  /** Moves with its pixels. */
  moveTo(store, level, layer) {
    const whole = [0, 0, this.width, this.height];
    settle(this.store);
    for (let n = 0; n < this.depth; n++)
      send("blit", this.slice(n).place, whole, [store.id, level, layer + n], whole, false);
    this.lodge(store, level, layer);
  }

  /** Gives it the content of a new image. A store that was just made holds zeros already. */
  blank(zeroed) {
    if (this.empty || (zeroed && this.format.color && !this.format.addsAlpha)) return;
    settle(this.store);
    send("blank", this.place, this.depth, this.format.addsAlpha);
  }

  /** In a store of its own. */
  allocate(holder, dimension = "2D") {
    return this.empty ? this : this.lodge(new Store(holder, this, dimension, 0, 1));
  }
}

/** The image that is `steps` levels below one. */
function shrunk({ format, width, height, depth }, steps, dimension) {
  const side = (size) => Math.max(1, size >> steps);
  return new Image(format, side(width), side(height), dimension === "3D" ? side(depth) : depth);
}

function levelCount({ width, height, depth }, dimension) {
  return 32 - Math.clz32(Math.max(width, height, dimension === "3D" ? depth : 1));
}

/** Whether a copy of colours may give an image values that its storage holds, and its format does not. */
const narrows = ({ format: from }, { format: to }) => to.most !== null && from.kind === "float" && from !== to;

module.exports = { Image, Store, narrows, shrunk, levelCount, storeBytes };
