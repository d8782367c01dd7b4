// DOMMatrix and DOMPoint.

const { DOMException } = require("core/exception");
const { IDENTITY } = require("./raster/affine");

const UNIT = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]; // Column by column.
const NAMES = UNIT.map((_, at) => `m${(at >> 2) + 1}${(at & 3) + 1}`);
const FLAT = Object.entries({ a: 0, b: 1, c: 4, d: 5, e: 12, f: 13 });
const IS_FLAT = UNIT.map((_, at) => FLAT.some((each) => each[1] === at));
const RADIANS = Math.PI / 180;

const affineOf = (init) => FLAT.map(([name, at], i) => +(init?.[name] ?? init?.[NAMES[at]] ?? IDENTITY[i]));
const widened = (a, b, c, d, e, f) => [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e, f, 0, 1];
const staysFlat = (values) => values.every((value, at) => IS_FLAT[at] || value === UNIT[at]);
const row = (m, at, x, y, z, w) => m[at] * x + m[at + 4] * y + m[at + 8] * z + m[at + 12] * w;

function product(left, right) {
  const result = UNIT.slice();
  for (let at = 0; at < 16; at++) {
    const column = at & 12;
    result[at] = row(left, at & 3, right[column], right[column + 1], right[column + 2], right[column + 3]);
  }
  return result;
}

/** By Gauss-Jordan elimination on columns. Null if there is none. */
function inverse(values) {
  const columns = [0, 4, 8, 12].map((at) => [...values.slice(at, at + 4), ...UNIT.slice(at, at + 4)]);
  for (let i = 0; i < 4; i++) {
    columns.push(...columns.splice(i).sort((p, q) => Math.abs(q[i]) - Math.abs(p[i])));
    const pivot = columns[i].map((value) => value / columns[i][i]);
    if (!pivot.every(Number.isFinite)) return null;
    columns.forEach((each, j) => (columns[j] = j === i ? pivot : each.map((value, k) => value - each[i] * pivot[k])));
  }
  return columns.flatMap((each) => each.slice(4));
}

/** Quarter turns are exact. */
function sine(degrees) {
  const value = Math.sin(degrees * RADIANS);
  return degrees % 90 ? value : Math.round(value);
}

class DOMPoint {
  constructor(x = 0, y = 0, z = 0, w = 1) {
    Object.assign(this, { x: +x, y: +y, z: +z, w: +w });
  }

  static fromPoint({ x, y, z, w } = {}) {
    return new DOMPoint(x, y, z, w);
  }

  matrixTransform(matrix) {
    return matrixOf(matrix).transformPoint(this);
  }

  toJSON() {
    return { ...this };
  }
}

class DOMMatrix {
  #values = UNIT.slice();
  #is2D = true;

  constructor(init = undefined) {
    if (init === undefined) return;
    if (!(Symbol.iterator in Object(init)) || typeof init === "string") return this.setMatrixValue(init);
    const values = [...init].map(Number);
    if (values.length !== 6 && values.length !== 16) throw new TypeError("A matrix has 6 or 16 numbers.");
    this.#is2D = values.length === 6;
    this.#values = this.#is2D ? widened(...values) : values;
  }

  static fromMatrix(init = undefined) {
    const flat = widened(...affineOf(init));
    const values = flat.map((value, at) => (IS_FLAT[at] ? value : +(init?.[NAMES[at]] ?? value)));
    return new DOMMatrix((init?.is2D ?? staysFlat(values)) ? affineOf(init) : values);
  }

  static {
    for (const [name, at] of [...FLAT, ...NAMES.map((name, at) => [name, at])]) {
      Object.defineProperty(this.prototype, name, {
        enumerable: true,
        get() {
          return this.#values[at];
        },
        set(value) {
          this.#values[at] = +value;
          this.#is2D &&= staysFlat(this.#values);
        },
      });
    }
    this.fromFloat32Array = this.fromFloat64Array = (values) => new DOMMatrix(values);
    const copying = "multiply translate scale scale3d rotate rotateFromVector rotateAxisAngle skewX skewY".split(" ");
    for (const [name, change] of [...copying.map((name) => [name, name]), ["inverse", "invert"]]) {
      const inPlace = this.prototype[`${change}Self`];
      this.prototype[name] = function (...values) {
        return inPlace.apply(new DOMMatrix().#become(this.#values.slice(), this.#is2D), values);
      };
    }
  }

  #become(values, is2D) {
    [this.#values, this.#is2D] = [values, is2D];
    return this;
  }

  #times(values, is2D = true) {
    return this.#become(product(this.#values, values), this.#is2D && is2D);
  }

  get is2D() {
    return this.#is2D;
  }

  get isIdentity() {
    return this.#values.every((value, at) => value === UNIT[at]);
  }

  setMatrixValue(text) {
    const matrix = require("css/transform").parseTransform(String(text));
    if (!matrix) throw new DOMException(`Failed to parse '${text}'.`, "SyntaxError");
    return this.#become(matrix.#values, matrix.#is2D);
  }

  multiplySelf(other) {
    const matrix = matrixOf(other);
    return this.#times(matrix.#values, matrix.#is2D);
  }

  preMultiplySelf(other) {
    const matrix = matrixOf(other);
    return this.#become(product(matrix.#values, this.#values), this.#is2D && matrix.#is2D);
  }

  translateSelf(x = 0, y = 0, z = 0) {
    return this.#times([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, +x, +y, +z, 1], +z === 0);
  }

  scaleSelf(x = 1, y = x, z = 1, originX = 0, originY = 0, originZ = 0) {
    const shift = [originX * (1 - x), originY * (1 - y), originZ * (1 - z)];
    return this.#times([+x, 0, 0, 0, 0, +y, 0, 0, 0, 0, +z, 0, ...shift, 1], +z === 1 && +originZ === 0);
  }

  scale3dSelf(scale = 1, ...origin) {
    return this.scaleSelf(scale, scale, scale, ...origin);
  }

  /** A lone angle is about z. */
  rotateSelf(x = 0, y = undefined, z = undefined) {
    if (y === undefined && z === undefined) [x, z] = [0, x];
    if (z) this.rotateAxisAngleSelf(0, 0, 1, z);
    if (y) this.rotateAxisAngleSelf(0, 1, 0, y);
    return x ? this.rotateAxisAngleSelf(1, 0, 0, x) : this;
  }

  rotateFromVectorSelf(x = 0, y = 0) {
    return this.rotateSelf(x || y ? Math.atan2(y, x) / RADIANS : 0);
  }

  rotateAxisAngleSelf(x = 0, y = 0, z = 0, degrees = 0) {
    const length = Math.hypot(x, y, z);
    if (!length) return this;
    [x, y, z] = [x / length, y / length, z / length];
    const [sin, cos] = [sine(+degrees), sine(90 - degrees)];
    const along = (n) => n * n + (1 - n * n) * cos;
    const [xy, xz, yz] = [x * y * (1 - cos), x * z * (1 - cos), y * z * (1 - cos)];
    const first = [along(x), xy + z * sin, xz - y * sin, 0, xy - z * sin, along(y), yz + x * sin, 0];
    return this.#times([...first, xz + y * sin, yz - x * sin, along(z), 0, 0, 0, 0, 1], !x && !y);
  }

  skewXSelf(degrees = 0) {
    return this.#times(widened(1, 0, Math.tan(degrees * RADIANS), 1, 0, 0));
  }

  skewYSelf(degrees = 0) {
    return this.#times(widened(1, Math.tan(degrees * RADIANS), 0, 1, 0, 0));
  }

  invertSelf() {
    const values = inverse(this.#values);
    return this.#become(values ?? UNIT.map(() => NaN), this.#is2D && Boolean(values));
  }

  flipX() {
    return this.scale(-1, 1);
  }

  flipY() {
    return this.scale(1, -1);
  }

  transformPoint({ x = 0, y = 0, z = 0, w = 1 } = {}) {
    const m = this.#values;
    return new DOMPoint(row(m, 0, x, y, z, w), row(m, 1, x, y, z, w), row(m, 2, x, y, z, w), row(m, 3, x, y, z, w));
  }

  toFloat32Array() {
    return new Float32Array(this.#values);
  }

  toFloat64Array() {
    return new Float64Array(this.#values);
  }

  toJSON() {
    const names = [...FLAT.map(([name]) => name), ...NAMES, "is2D", "isIdentity"];
    return Object.fromEntries(names.map((name) => [name, this[name]]));
  }

  toString() {
    return this.#is2D ? `matrix(${affineOf(this).join(", ")})` : `matrix3d(${this.#values.join(", ")})`;
  }
}

const matrixOf = (init) => (init instanceof DOMMatrix ? init : DOMMatrix.fromMatrix(init));

module.exports = { DOMMatrix, DOMPoint, DOMMatrixReadOnly: DOMMatrix, DOMPointReadOnly: DOMPoint, affineOf };
