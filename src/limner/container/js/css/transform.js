// The value of `transform`, as a matrix.
const { DOMMatrix } = require("canvas/matrix");
const { length } = require("css/lengths");
const { split } = require("css/style");

const DEGREES = { "": 1, deg: 1, grad: 0.9, rad: 180 / Math.PI, turn: 360 };
const AXES = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] };

const angle = (text) => Number.parseFloat(text) * DEGREES[/[a-z]*$/.exec(text)[0]];
const slope = (text) => Math.tan(angle(text ?? "0") / DEGREES.rad);
const factor = (text) => Number.parseFloat(text) / (text.endsWith("%") ? 100 : 1);

// Each takes the matrix so far. A function such as `scaleY` has its one value in the place of its axis.
const FUNCTIONS = {
  matrix: (m, values) => [6, 16].includes(values.length) && m.multiplySelf(new DOMMatrix(values)),
  perspective: (m, [depth]) => m.multiplySelf({ m34: -1 / Math.max(length(depth) ?? Infinity, 1) }),
  rotate: (m, values, axis) =>
    m.rotateAxisAngleSelf(...(axis === "3d" ? values.slice(0, 3) : AXES[axis ?? "z"]), angle(values.at(-1))),
  scale: (m, [x = "1", y, z = "1"], axis) => m.scaleSelf(...[x, y ?? (axis ? "1" : x), z].map(factor)),
  skew: (m, [x, y]) => m.multiplySelf({ c: slope(x), b: slope(y) }),
  translate: (m, [x = "0", y = "0", z = "0"], _, size) =>
    m.translateSelf(...[x, y, z].map((text, i) => length(text, size[i]) ?? NaN)),
};

// Percentages are shares of `size`. Null if the text is not valid.
function parseTransform(text, size = []) {
  const matrix = new DOMMatrix();
  const steps = split(text.toLowerCase().replace(/\)(?=[a-z])/g, ") "), /\s/);
  for (const step of steps.join() === "none" ? [] : steps) {
    const [, name, axis, inner] = /^([a-z]+?)([xyz]|3d)?\((.+)\)$/s.exec(step.replace("matrix(", "matrix3d(")) ?? [];
    const values = inner && [...Array(Math.max("xyz".indexOf(axis), 0)), ...split(inner, /,/)];
    if (!values?.at(-1) || !Object.hasOwn(FUNCTIONS, name) || !FUNCTIONS[name](matrix, values, axis, size)) return null;
  }
  return matrix.toFloat64Array().every(Number.isFinite) ? matrix : null;
}

module.exports = { parseTransform };
