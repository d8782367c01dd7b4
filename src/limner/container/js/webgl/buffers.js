// Buffers. JavaScript has the true copy: it checks indices, feeds uniform blocks and answers reads from there. The
// device gets the bytes that changed when a draw needs them.
const { bytesOf, hasBytes } = require("core/bytes");
const { GL, LIMITS, enums } = require("./constants");
const { needEnum, needValue, needState } = require("./errors");
const { convert } = require("./idl");
const { listOf } = require("./install");
const { GLObject, bindable, isLive, swapped } = require("./objects");
const { pass, settle } = require("./pass");
const { send, sendBytes } = require("./queue");
const { Resource } = require("./resources");

const TARGETS = [
  enums("ARRAY_BUFFER ELEMENT_ARRAY_BUFFER"),
  enums(`ARRAY_BUFFER ELEMENT_ARRAY_BUFFER COPY_READ_BUFFER COPY_WRITE_BUFFER PIXEL_PACK_BUFFER PIXEL_UNPACK_BUFFER
    TRANSFORM_FEEDBACK_BUFFER UNIFORM_BUFFER`),
];
const USAGES = [
  enums("STREAM_DRAW STATIC_DRAW DYNAMIC_DRAW"),
  enums(
    "STREAM_DRAW STATIC_DRAW DYNAMIC_DRAW STREAM_READ STATIC_READ DYNAMIC_READ STREAM_COPY STATIC_COPY DYNAMIC_COPY",
  ),
];
const INDEX_ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
const COPIES = 4; // Ours, the validator's, the device's, and the one that it converts for its kernels.
const MOST_RANGES = 4096;

let versions = 0;

class Buffer extends GLObject {
  /** `held` is for one that is to be freed with another's resources. */
  constructor(gl, held = null) {
    super(gl, "Buffer");
    this.held = held;
    this.holdsIndices = false;
    this.usage = GL.STATIC_DRAW;
    this.size = 0;
    this.resource = null;
    this.made = false; // On the device.
    this.bytes = new Uint8Array(0);
    this.words = new Int32Array(0);
    this.staleFrom = this.staleTo = 0;
    this.version = 0; // No two contents of any buffers share one.
    this.ranges = new Map();
    this.unpacked = null; // See packed.js.
  }

  /** A buffer that is sized anew each frame keeps its resource, and so all that was derived from it. */
  resize(size) {
    const room = this.bytes.length;
    if (this.resource === null || size > room || (room > 1 << 20 && size < room / 4)) {
      const capacity = 4 * Math.ceil(Math.max(size, size > room ? 1.5 * room : 0, 1) / 4);
      const resource = new Resource(this.resources, COPIES * capacity);
      this.resource?.destroy();
      this.resource = resource;
      this.made = false;
      this.bytes = new Uint8Array(capacity);
      this.words = new Int32Array(this.bytes.buffer);
    }
    this.size = size;
    this.staleFrom = this.staleTo = 0;
    this.changed(0, size);
  }

  changed(from, to) {
    this.staleFrom = this.staleFrom < this.staleTo ? Math.min(this.staleFrom, from) : from;
    this.staleTo = Math.max(this.staleTo, to);
    this.version = ++versions;
    if (this.ranges.size > 0) this.ranges.clear();
  }

  /** Whether an upload now would change what a draw of the open pass reads. */
  get contested() {
    return this.staleFrom < this.staleTo && this.resource.stamp === pass.serial;
  }

  upload() {
    if (!this.made) send("buffer", this.resource.id, this.bytes.length);
    this.made = true;
    if (this.staleFrom >= this.staleTo) return;
    settle(this.resource);
    sendBytes("write", this.bytes.subarray(this.staleFrom, this.staleTo), this.resource.id, this.staleFrom);
    this.staleFrom = this.staleTo = 0;
  }

  indices(size, first, count) {
    return new INDEX_ARRAYS[size](this.bytes.buffer, first * size, count);
  }

  /** The least and greatest of some indices, but for the type's largest, and whether that one is among them. */
  indexRange(size, first, count) {
    const key = count ^ (first << 8);
    const known = this.ranges.get(key);
    if (known !== undefined && known.size === size && known.first === first && known.count === count) return known;
    const indices = this.indices(size, first, count);
    const largest = 2 ** (8 * size) - 1;
    let least = largest;
    let greatest = -1;
    let hasLargest = false;
    for (let n = 0; n < count; n++) {
      const index = indices[n];
      if (index === largest) hasLargest = true;
      else if (index > greatest) greatest = index;
      if (index < least) least = index;
    }
    const range = { size, first, count, least, greatest, largest, hasLargest };
    if (this.ranges.size >= MOST_RANGES) this.ranges.clear();
    this.ranges.set(key, range);
    return range;
  }

  free() {
    super.free();
    this.size = 0;
    this.bytes = this.words = this.unpacked = null;
  }
}

function boundTo(gl, target) {
  return target === GL.ELEMENT_ARRAY_BUFFER ? gl.vertexArray.indices : (gl.buffers.get(target) ?? null);
}

function bufferAt(gl, target) {
  needEnum(TARGETS[gl.version - 1].has(target), "target");
  const buffer = boundTo(gl, target);
  needState(buffer !== null, "no buffer is bound");
  return buffer;
}

function bind(gl, target, buffer) {
  needEnum(TARGETS[gl.version - 1].has(target), "target");
  bindable(buffer);
  const indices = target === GL.ELEMENT_ARRAY_BUFFER;
  if (buffer !== null) {
    const copies = target === GL.COPY_READ_BUFFER || target === GL.COPY_WRITE_BUFFER;
    if (!buffer.bound) buffer.holdsIndices = indices;
    needState(copies || buffer.holdsIndices === indices, "a buffer holds either indices or other data");
    buffer.bound = true;
  }
  if (indices) gl.vertexArray.indices = swapped(gl.vertexArray.indices, buffer);
  else gl.buffers.set(target, buffer);
}

/** That many indexed bindings, with no buffers. */
const emptyBindings = (length) => listOf({ length }, () => ({ buffer: null, offset: 0, size: 0 }));

function indexedBinding(gl, target, index) {
  needEnum(target === GL.UNIFORM_BUFFER || target === GL.TRANSFORM_FEEDBACK_BUFFER, "target");
  const binding = (target === GL.UNIFORM_BUFFER ? gl.blockBindings : gl.feedback.bindings)[index];
  needValue(binding !== undefined, "the index is out of range");
  return binding;
}

function bindIndexed(gl, target, binding, buffer, offset, size) {
  bind(gl, target, buffer);
  binding.buffer = buffer;
  binding.offset = buffer === null ? 0 : offset;
  binding.size = buffer === null ? 0 : size;
}

/** The bytes of some of a view's elements. A length of 0 means all the rest. */
function part(view, offset, length) {
  const bytes = bytesOf(view);
  if (offset === 0 && length === 0) return bytes;
  const size = convert.view(view).BYTES_PER_ELEMENT ?? 1;
  needValue((offset + length) * size <= bytes.length, "the offset and length pass the end of the array");
  return bytes.subarray(offset * size, length === 0 ? bytes.length : (offset + length) * size);
}

function checkSpan(buffer, offset, size) {
  needValue(offset >= 0 && size >= 0 && offset + size <= buffer.size, "the range is not within the buffer");
}

const methods = {
  "createBuffer() -> always": (gl) => new Buffer(gl).handle,
  "isBuffer(~Buffer?) -> false": isLive,
  "deleteBuffer(Buffer?)": (gl, buffer) =>
    GLObject.delete(buffer, () => {
      for (const [target, bound] of gl.buffers) if (bound === buffer) gl.buffers.delete(target);
      for (const binding of [...gl.blockBindings, ...gl.feedback.bindings]) {
        if (binding.buffer === buffer) Object.assign(binding, { buffer: null, offset: 0, size: 0 });
      }
      gl.vertexArray.detach(buffer);
    }),
  "bindBuffer(uint, Buffer?)": bind,
  "2 bindBufferBase(uint, uint, Buffer?)": (gl, target, index, buffer) =>
    bindIndexed(gl, target, indexedBinding(gl, target, index), buffer, 0, 0),
  "2 bindBufferRange(uint, uint, Buffer?, long, long)"(gl, target, index, buffer, offset, size) {
    const binding = indexedBinding(gl, target, index);
    const aligned = target === GL.UNIFORM_BUFFER ? offset % LIMITS.blockAlignment === 0 : ((offset | size) & 3) === 0;
    needValue(buffer === null || (offset >= 0 && size > 0 && aligned), "the range is empty, negative or not aligned");
    bindIndexed(gl, target, binding, buffer, offset, size);
  },

  "bufferData(uint, any, uint, uint=, uint=)"(gl, target, data, usage, offset, length) {
    needValue(data !== null && data !== undefined, "there is no data");
    const bytes = hasBytes(data) ? part(data, offset, length) : null;
    const size = bytes === null ? convert.long(data) : bytes.length;
    const buffer = bufferAt(gl, target);
    needEnum(USAGES[gl.version - 1].has(usage), "usage");
    needValue(size >= 0, "the size is negative");
    buffer.resize(size);
    buffer.usage = usage;
    if (bytes === null) buffer.bytes.fill(0, 0, size);
    else buffer.bytes.set(bytes);
  },
  "bufferSubData(uint, long, any, uint=, uint=)"(gl, target, at, data, offset, length) {
    const bytes = part(data, offset, length);
    const buffer = bufferAt(gl, target);
    checkSpan(buffer, at, bytes.length);
    buffer.bytes.set(bytes, at);
    if (bytes.length > 0) buffer.changed(at, at + bytes.length);
  },
  "2 copyBufferSubData(uint, uint, long, long, long)"(gl, read, write, from, to, size) {
    const source = bufferAt(gl, read);
    const target = bufferAt(gl, write);
    checkSpan(source, from, size);
    checkSpan(target, to, size);
    needValue(source !== target || Math.abs(from - to) >= size, "the ranges overlap");
    needState(source.holdsIndices === target.holdsIndices, "only one of the buffers holds indices");
    target.bytes.set(source.bytes.subarray(from, from + size), to);
    if (size > 0) target.changed(to, to + size);
  },
  "2 getBufferSubData(uint, long, view, uint=, uint=)"(gl, target, at, view, offset, length) {
    const buffer = bufferAt(gl, target);
    const bytes = part(view, offset, length);
    checkSpan(buffer, at, bytes.length);
    bytes.set(buffer.bytes.subarray(at, at + bytes.length));
  },

  "getBufferParameter(uint, uint) -> null"(gl, target, name) {
    needEnum(name === GL.BUFFER_SIZE || name === GL.BUFFER_USAGE, "parameter name");
    return bufferAt(gl, target)[name === GL.BUFFER_SIZE ? "size" : "usage"];
  },
  "2 getIndexedParameter(uint, uint) -> null"(gl, name, index) {
    for (const target of ["UNIFORM_BUFFER", "TRANSFORM_FEEDBACK_BUFFER"]) {
      const which = ["BINDING", "START", "SIZE"].findIndex((suffix) => GL[`${target}_${suffix}`] === name);
      if (which < 0) continue;
      const { buffer, offset, size } = indexedBinding(gl, GL[target], index);
      return [buffer?.handle ?? null, offset, size][which];
    }
    return needEnum(false, "parameter name");
  },
};

module.exports = { methods, Buffer, boundTo, emptyBindings, part, COPIES };
