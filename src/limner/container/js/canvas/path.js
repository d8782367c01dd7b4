// Building paths: the methods that a context and a Path2D share.

const { include } = require("core/built_ins");
const { DOMException } = require("core/exception");
const { affineOf } = require("./matrix");
const { IDENTITY, invert, multiply } = require("./raster/affine");
const { CLOSE, CUBIC, LINE, MOVE, POINTS, norm } = require("./raster/flatten");

const TURN = 2 * Math.PI;

/** Points are transformed as they are added. `data` only grows, so its length is a snapshot of it. */
class Path {
  constructor() {
    this.data = [];
    this.x = this.y = this.startX = this.startY = NaN;
  }

  move(m, x, y) {
    this.x = this.startX = m[0] * x + m[2] * y + m[4];
    this.y = this.startY = m[1] * x + m[3] * y + m[5];
    this.data.push(MOVE, this.x, this.y);
  }

  line(m, x, y) {
    if (!this.data.length) return this.move(m, x, y);
    this.x = m[0] * x + m[2] * y + m[4];
    this.y = m[1] * x + m[3] * y + m[5];
    this.data.push(LINE, this.x, this.y);
  }

  cubic(m, x1, y1, x2, y2, x, y) {
    if (!this.data.length) this.move(m, x1, y1);
    this.x = m[0] * x + m[2] * y + m[4];
    this.y = m[1] * x + m[3] * y + m[5];
    this.data.push(
      CUBIC,
      m[0] * x1 + m[2] * y1 + m[4],
      m[1] * x1 + m[3] * y1 + m[5],
      m[0] * x2 + m[2] * y2 + m[4],
      m[1] * x2 + m[3] * y2 + m[5],
      this.x,
      this.y,
    );
  }

  quadratic(m, cx, cy, x, y) {
    if (!this.data.length) this.move(m, cx, cy);
    const u = 2 * (m[0] * cx + m[2] * cy + m[4]),
      v = 2 * (m[1] * cx + m[3] * cy + m[5]);
    const endX = m[0] * x + m[2] * y + m[4],
      endY = m[1] * x + m[3] * y + m[5];
    this.cubic(IDENTITY, (this.x + u) / 3, (this.y + v) / 3, (endX + u) / 3, (endY + v) / 3, endX, endY);
  }

  close() {
    if (!this.data.length) return;
    this.data.push(CLOSE);
    this.move(IDENTITY, this.startX, this.startY);
  }

  /** A line to the start of an arc of an ellipse, and the arc. */
  arc(m, x, y, rx, ry, rotation, start, sweep) {
    const cos = Math.cos(rotation),
      sin = Math.sin(rotation),
      ax = rx * cos,
      ay = rx * sin,
      bx = -ry * sin,
      by = ry * cos;
    const count = rx || ry ? Math.ceil(Math.abs(sweep) / (TURN / 4) - 1e-9) : 0;
    const handle = (4 / 3) * Math.tan(sweep / count / 4);
    let u = Math.cos(start),
      v = Math.sin(start);
    this.line(m, x + ax * u + bx * v, y + ay * u + by * v);
    for (let i = 1; i <= count; i++) {
      const u1 = u - handle * v,
        v1 = v + handle * u;
      u = Math.cos(start + (sweep * i) / count);
      v = Math.sin(start + (sweep * i) / count);
      const u2 = u + handle * v,
        v2 = v - handle * u;
      this.cubic(
        m,
        x + ax * u1 + bx * v1,
        y + ay * u1 + by * v1,
        x + ax * u2 + bx * v2,
        y + ay * u2 + by * v2,
        x + ax * u + bx * v,
        y + ay * u + by * v,
      );
    }
  }

  rectangle(m, x, y, width, height) {
    this.move(m, x, y);
    this.line(m, x + width, y);
    this.line(m, x + width, y + height);
    this.line(m, x, y + height);
    this.close();
  }

  append(m, data) {
    for (let i = 0, length = data.length; i < length; i += 1 + 2 * POINTS[data[i]]) {
      const points = data.slice(i + 1, i + 1 + 2 * POINTS[data[i]]);
      [this.move, this.line, this.cubic, this.close][data[i]].call(this, m, ...points);
    }
  }
}

/** A sum is finite only if all its terms are. */
const finite = Number.isFinite;

function checkRadius(radius) {
  if (radius < 0) throw new DOMException(`The radius (${radius}) is negative.`, "IndexSizeError");
}

function sweepOf(start, end, anticlockwise) {
  const sign = anticlockwise ? -1 : 1,
    sweep = (end - start) * sign;
  // As in browsers, a whole turn given backwards is a whole circle.
  return sign * (sweep >= TURN ? TURN : sweep >= 0 ? sweep : TURN - (-sweep % TURN));
}

/** The corners' [rx, ry], clockwise from the top left, or null if one is not finite. */
function cornersOf(radii) {
  const list = typeof radii === "object" && radii?.[Symbol.iterator] ? [...radii] : [radii];
  if (list.length < 1 || list.length > 4) throw new RangeError(`${list.length} radii were given: give one to four.`);
  const corners = list.map((r) => (r && typeof r === "object" ? [+(r.x ?? 0), +(r.y ?? 0)] : [+r, +r]));
  if (!corners.flat().every(finite)) return null;
  if (corners.flat().some((r) => r < 0)) throw new RangeError("A radius is negative.");
  const [first, second = first, third = first, fourth = second] = corners;
  return [first, second, third, fourth];
}

/** A subclass has `_path`, and `_transform` for what is added to it. */
class CanvasPath {
  closePath() {
    this._path.close();
  }

  moveTo(x, y) {
    if (finite(+x + +y)) this._path.move(this._transform, +x, +y);
  }

  lineTo(x, y) {
    if (finite(+x + +y)) this._path.line(this._transform, +x, +y);
  }

  quadraticCurveTo(cx, cy, x, y) {
    if (finite(+cx + +cy + +x + +y)) this._path.quadratic(this._transform, +cx, +cy, +x, +y);
  }

  bezierCurveTo(x1, y1, x2, y2, x, y) {
    if (finite(+x1 + +y1 + +x2 + +y2 + +x + +y)) this._path.cubic(this._transform, +x1, +y1, +x2, +y2, +x, +y);
  }

  rect(x, y, width, height) {
    if (finite(+x + +y + +width + +height)) this._path.rectangle(this._transform, +x, +y, +width, +height);
  }

  arc(x, y, radius, start, end, anticlockwise = false) {
    CanvasPath.prototype.ellipse.call(this, x, y, radius, radius, 0, start, end, anticlockwise);
  }

  ellipse(x, y, rx, ry, rotation, start, end, anticlockwise = false) {
    if (!finite(+x + +y + +rx + +ry + +rotation + +start + +end)) return;
    checkRadius(Math.min(rx, ry));
    this._path.arc(this._transform, +x, +y, +rx, +ry, +rotation, start % TURN, sweepOf(+start, +end, anticlockwise));
  }

  arcTo(x1, y1, x2, y2, radius) {
    if (!finite(+x1 + +y1 + +x2 + +y2 + +radius)) return;
    checkRadius(radius);
    const path = this._path,
      m = this._transform,
      back = invert(m) ?? IDENTITY;
    const ax = back[0] * path.x + back[2] * path.y + back[4] - x1,
      ay = back[1] * path.x + back[3] * path.y + back[5] - y1;
    const bx = x2 - x1,
      by = y2 - y1,
      a = norm(ax, ay),
      b = norm(bx, by);
    const sin = (ax * by - ay * bx) / (a * b),
      cos = (ax * bx + ay * by) / (a * b);
    if (!(Math.abs(sin) > 1e-9 && a > 1e-9 && radius > 0)) return path.line(m, +x1, +y1);
    const side = Math.sign(sin),
      along = (radius * (1 + cos)) / Math.abs(sin) / a,
      across = (side * radius) / a;
    const sweep = -side * Math.atan2(Math.abs(sin), -cos),
      start = Math.atan2(-side * ax, side * ay);
    path.arc(m, +x1 + ax * along - ay * across, +y1 + ay * along + ax * across, +radius, +radius, 0, start, sweep);
  }

  roundRect(x, y, width, height, radii = 0) {
    const corners = finite(+x + +y + +width + +height) && cornersOf(radii);
    if (!corners) return;
    const path = this._path,
      w = Math.abs(width),
      h = Math.abs(height),
      [p, q, r, s] = corners;
    const fits = [w / (p[0] + q[0]), w / (r[0] + s[0]), h / (p[1] + s[1]), h / (q[1] + r[1])];
    const k = Math.min(1, ...fits.filter(finite));
    const m = multiply(this._transform, width < 0 ? -1 : 1, 0, 0, height < 0 ? -1 : 1, +x, +y);
    path.move(m, p[0] * k, 0);
    [
      [q, 1, 0],
      [r, 1, 1],
      [s, 0, 1],
      [p, 0, 0],
    ].forEach(([[rx, ry], right, low], turn) => {
      if (!rx || !ry) return path.line(m, right * w, low * h);
      const cx = right ? w - rx * k : rx * k,
        cy = low ? h - ry * k : ry * k;
      path.arc(m, cx, cy, rx * k, ry * k, 0, ((turn - 1) * TURN) / 4, TURN / 4);
    });
    path.close();
    path.move(m, 0, 0);
  }
}

class Path2D {
  constructor(source = undefined) {
    this._path = new Path();
    this._transform = IDENTITY;
    if (source instanceof Path2D) this._path.append(IDENTITY, source._path.data);
    else if (source !== undefined) require("./svg_path").addSvgPath(this._path, String(source));
  }

  addPath(other, transform = undefined) {
    if (!(other instanceof Path2D)) throw new TypeError("addPath needs a Path2D.");
    const m = affineOf(transform);
    if (m.every(finite)) this._path.append(m, other._path.data);
  }
}
include(Path2D, CanvasPath);

module.exports = { Path, CanvasPath, Path2D, checkRadius };
