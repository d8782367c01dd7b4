// What scripts ask of layout.
const { settings } = require("core/host");
const { computed } = require("css/cascade");
const { boxes } = require("css/layout");
const { length } = require("css/lengths");
const { split, view } = require("css/style");
const { isQuirky } = require("dom/node");

const DEFAULTS = {
  position: "static",
  visibility: "visible",
  opacity: "1",
  transform: "none",
};

class DOMRect {
  constructor(x = 0, y = 0, width = 0, height = 0) {
    Object.assign(this, { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height });
  }

  toJSON() {
    return { ...this };
  }
}

const boxOf = (element) => (element._inPage ? boxes().get(element) : undefined);

function throughTransform(points, { style, at, size }) {
  const words = split(style["transform-origin"] ?? "", /\s/);
  if (/top|bottom/.test(words[0]) || /left|right/.test(words[1])) words.splice(0, 2, words[1], words[0]);
  const named = { left: "0%", top: "0%", right: "100%", bottom: "100%" };
  const origin = [0, 1].map((i) => at[i] + (length(named[words[i]] ?? words[i], size[i]) ?? size[i] / 2));
  const matrix = require("css/transform").parseTransform(style.transform, size);
  if (!matrix) return points;
  return points.map((point) => {
    const { x, y, w } = matrix.transformPoint({ x: point[0] - origin[0], y: point[1] - origin[1] });
    return [x / w + origin[0], y / w + origin[1]];
  });
}

function boundsOf(points) {
  const extreme = (pick, axis) => points.reduce((best, point) => pick(best, point[axis]), points[0][axis]);
  const [x, y] = [extreme(Math.min, 0), extreme(Math.min, 1)];
  return new DOMRect(x, y, extreme(Math.max, 0) - x, extreme(Math.max, 1) - y);
}

// The bounds on the screen of a box, or of what is `within` its border and padding.
function clientRect(element, within = false) {
  const box = boxOf(element);
  if (!box) return new DOMRect();
  const inset = (side) => (within ? box.inset[side] : 0);
  const [left, top] = [box.at[0] + inset("left"), box.at[1] + inset("top")];
  const [right, bottom] = [box.at[0] + box.size[0] - inset("right"), box.at[1] + box.size[1] - inset("bottom")];
  let points = [left, right].flatMap((x) => [top, bottom].map((y) => [x, y]));
  for (let each = element; each; each = each.parentElement) {
    if (computed(each).transform) points = throughTransform(points, boxOf(each));
  }
  return boundsOf(points);
}

function offsetParent(element) {
  if (!boxOf(element) || element._tag === "body") return null;
  let each = element.parentElement;
  while (each && each._tag !== "body" && (computed(each).position ?? "static") === "static") each = each.parentElement;
  return each;
}

// The left, top, width and height of the properties that start with `kind`: "client", "offset" or "scroll".
function measure(element, kind) {
  const box = boxOf(element);
  if (!box) return { left: 0, top: 0, width: 0, height: 0 };
  const { at, size, border } = box;
  if (kind === "offset") {
    const parent = offsetParent(element);
    const from = parent && parent._tag !== "body" ? boxOf(parent) : { at: [0, 0], border: { left: 0, top: 0 } };
    return {
      left: at[0] - from.at[0] - from.border.left,
      top: at[1] - from.at[1] - from.border.top,
      width: size[0],
      height: size[1],
    };
  }
  const standsForWindow = isQuirky() ? "body" : "html";
  if (element._tag === standsForWindow) return { left: 0, top: 0, width: settings.width, height: settings.height };
  return { ...border, width: size[0] - border.left - border.right, height: size[1] - border.top - border.bottom };
}

function usedValue(element, name) {
  const box = boxOf(element);
  const [, part, side] = /^(margin|padding|border)-(top|right|bottom|left)(?:-width)?$/.exec(name) ?? [];
  if (box && part) return `${part === "padding" ? box.inset[side] - box.border[side] : box[part][side]}px`;
  if (box && (name === "width" || name === "height")) {
    const inset = name === "width" ? box.inset.left + box.inset.right : box.inset.top + box.inset.bottom;
    return `${box.size[+(name === "height")] - (box.style["box-sizing"] === "border-box" ? 0 : inset)}px`;
  }
  return computed(element)[name] ?? DEFAULTS[name] ?? "";
}

function getComputedStyle(element) {
  const nothing = () => "";
  return view(
    (name) => usedValue(element, name),
    nothing,
    nothing,
    () => Object.keys(computed(element)),
  );
}

module.exports = { DOMRect, DOMRectReadOnly: DOMRect, boundsOf, clientRect, measure, offsetParent, getComputedStyle };
