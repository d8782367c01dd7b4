// SVG elements. None is drawn, but games measure their shapes, to move along them or to collide with them.
const { queueTask } = require("core/loop");
const { Element, EVENTS, HTMLElement } = require("dom/element");
const { defineHandlers, fire } = require("dom/events");

const FINENESS = 100; // Of the segments that stand for curves, against those that a canvas draws.

const oval = (x, y, a, b) => `M${x + a} ${y}A${a} ${b} 0 0 1 ${x - a} ${y}A${a} ${b} 0 0 1 ${x + a} ${y}`;
// Each shape as path data, from its attributes as numbers and as text. A rectangle's corners are taken as square.
const OUTLINES = {
  circle: (n) => oval(n("cx"), n("cy"), n("r"), n("r")),
  ellipse: (n) => oval(n("cx"), n("cy"), n("rx"), n("ry")),
  line: (n) => `M${n("x1")} ${n("y1")} ${n("x2")} ${n("y2")}`,
  path: (_, text) => text("d"),
  polygon: (_, text) => `M${text("points")}Z`,
  polyline: (_, text) => `M${text("points")}`,
  rect: (n) => `M${n("x")} ${n("y")}h${n("width")}v${n("height")}h${-n("width")}Z`,
};

class SVGElement extends Element {
  _connected() {
    if (this._tag === "svg") queueTask(() => fire(this, "load"));
  }
}
for (const name of ["focus", "blur"]) SVGElement.prototype[name] = HTMLElement.prototype[name];
defineHandlers(SVGElement, EVENTS);

class SVGGeometryElement extends SVGElement {
  #points = null; // Each as [x, y, the length so far].

  _attributeChanged() {
    this.#points = null;
  }

  #outline() {
    if (this.#points) return this.#points;
    const text = (name) => this.getAttribute(name) ?? "";
    const data = OUTLINES[this._tag]((name) => Number.parseFloat(text(name)) || 0, text);
    const path = new (require("canvas/path").Path2D)(data)._path.data;
    const points = [];
    let start;
    const sink = {
      move: (x, y) => points.push((start = [x, y, points.at(-1)?.[2] ?? 0])),
      line(x, y) {
        const [fromX, fromY, length] = points.at(-1);
        points.push([x, y, length + Math.hypot(x - fromX, y - fromY)]);
      },
      close: () => sink.line(...start),
      end() {},
    };
    const { IDENTITY } = require("canvas/raster/affine");
    require("canvas/raster/flatten").flatten(path, path.length, IDENTITY, sink, FINENESS);
    return (this.#points = points.length ? points : [[0, 0, 0]]);
  }

  getTotalLength() {
    return this.#outline().at(-1)[2];
  }

  getPointAtLength(distance) {
    const points = this.#outline();
    const length = Math.min(Math.max(distance, 0), this.getTotalLength()) || 0;
    const next = points.findIndex((each) => each[2] >= length);
    const [[fromX, fromY, before], [x, y, after]] = [points[Math.max(next - 1, 0)], points[next]];
    const share = (length - before) / (after - before) || 0;
    return new (require("canvas/matrix").DOMPoint)(fromX + (x - fromX) * share, fromY + (y - fromY) * share);
  }

  getBBox() {
    return require("css/geometry").boundsOf(this.#outline());
  }
}

const classFor = (tag) => (Object.hasOwn(OUTLINES, tag) ? SVGGeometryElement : SVGElement);

module.exports = { SVGElement, SVGGeometryElement, classFor };
