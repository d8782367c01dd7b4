// Enough layout to size and place canvases: blocks, lines of boxes, one line of flex items, and positioning.
// Text is not measured: it takes a rough width and one line.
const { settings } = require("core/host");
const { computed, remembered } = require("css/cascade");
const { length, FONT_SIZE } = require("css/lengths");
const { SIDES, split } = require("css/style");
const { isQuirky, tree } = require("dom/node");

const [X, Y] = [0, 1];
const SIZES = ["width", "height"];
const [STARTS, ENDS] = [
  ["left", "top"],
  ["right", "bottom"],
];
const [LINE, DESCENT] = [18, 4]; // Of a browser's default font. A box in a line stands on the baseline.
const SHARES = { center: 0.5, "space-around": 0.5, "space-evenly": 0.5, end: 1, "flex-end": 1, right: 1 };

const isOutOfFlow = (style) => style.position === "absolute" || style.position === "fixed";
const across = (sides, axis) => sides[STARTS[axis]] + sides[ENDS[axis]];
const outer = (box, axis) => box.size[axis] + across(box.margin, axis);

// `size` is the border box's, and `at` its place in the parent's. `inset` is border and padding together.
function newBox(element, room) {
  const style = computed(element);
  const sides = (pattern) =>
    Object.fromEntries(SIDES.map((side) => [side, length(style[pattern.replace("*", side)], room[X]) ?? 0]));
  const [margin, border, padding] = ["margin-*", "border-*-width", "padding-*"].map(sides);
  const inset = Object.fromEntries(SIDES.map((side) => [side, border[side] + padding[side]]));
  return { element, style, margin, border, inset, at: [0, 0], size: [0, 0], children: [], waiting: [] };
}

function textBox(node) {
  const none = { top: 0, right: 0, bottom: 0, left: 0 };
  const size = [(node.data.trim().length * FONT_SIZE) / 2, LINE - DESCENT];
  return { style: { display: "inline" }, margin: none, at: [0, 0], size, children: [], waiting: [] };
}

// The content size that a property asks for, or null.
function asked(box, prefix, axis, room) {
  const value = length(box.style[prefix + SIZES[axis]], room[axis]);
  return value === null
    ? null
    : Math.max(0, value - (box.style["box-sizing"] === "border-box" ? across(box.inset, axis) : 0));
}

function limited(box, axis, room, value) {
  return Math.max(asked(box, "min-", axis, room) ?? 0, Math.min(value, asked(box, "max-", axis, room) ?? Infinity));
}

// Lays out an element in `room`, whose height may be null. `given` fixes sides of its margin box, where they are auto.
function lay(element, room, given = [null, null]) {
  const box = newBox(element, room);
  const natural = element._intrinsicSize?.();
  const content = [X, Y].map((axis) => {
    const filled = given[axis] === null ? null : given[axis] - across(box.margin, axis) - across(box.inset, axis);
    const value = asked(box, "", axis, room) ?? filled;
    return value === null ? null : limited(box, axis, room, value);
  });
  const [over, under = 1] = split(box.style["aspect-ratio"] ?? "", /\//).map(Number);
  const ratio = over / under || (natural && natural[X] / natural[Y]) || null;
  if (natural && content[X] === null && content[Y] === null) {
    const widest = limited(box, X, room, natural[X]);
    content[Y] = limited(box, Y, room, ratio ? widest / ratio : natural[Y]);
  }
  if (ratio && content[X] === null && content[Y] !== null) content[X] = limited(box, X, room, content[Y] * ratio);
  if (ratio && content[Y] === null && content[X] !== null) content[Y] = limited(box, Y, room, content[X] / ratio);
  const used = natural ?? layContent(box, content, room);
  for (const axis of [X, Y])
    box.size[axis] = (content[axis] ?? limited(box, axis, room, used[axis])) + across(box.inset, axis);
  // With no doctype, the body fills the window at least.
  if (isQuirky() && content[Y] === null && /^(html|body)$/.test(element._tag) && !isOutOfFlow(box.style))
    box.size[Y] = Math.max(box.size[Y], (room[Y] ?? 0) - across(box.margin, Y));
  return box;
}

function layContent(box, content, room) {
  const nodes = box.element._children.filter((node) =>
    node.nodeType === 1 ? computed(node).display !== "none" : node.nodeType === 3 && node.data.trim(),
  );
  const inner = [content[X] ?? room[X] - across(box.inset, X) - across(box.margin, X), content[Y]];
  // With no doctype, a share of a height that is not set is taken of the nearest that is.
  if (isQuirky() && room[Y] !== null) inner[Y] ??= room[Y] - across(box.inset, Y) - across(box.margin, Y);
  const flex = /flex|grid/.test(box.style.display);
  const used = flex ? layFlex(box, nodes, inner, content, room) : layFlow(box, nodes, inner, content[X] !== null);
  for (const child of box.children) {
    for (const axis of [X, Y]) {
      child.at[axis] += box.inset[STARTS[axis]];
      if (child.style.position === "relative")
        child.at[axis] +=
          length(child.style[STARTS[axis]], inner[axis]) ?? -length(child.style[ENDS[axis]], inner[axis]);
    }
  }
  return used;
}

// The share of the free space that goes before a box with auto margins, or null.
function autoShare(box, axis) {
  const [before, after] = [STARTS, ENDS].map((sides) => box.style[`margin-${sides[axis]}`] === "auto");
  return before ? (after ? 0.5 : 1) : after ? 0 : null;
}

// Whether its first child's top margin goes outside it.
function sharesTopMargin({ element, style, inset }) {
  const inBlock = element.parentElement && !/flex|grid/.test(computed(element.parentElement).display);
  return inBlock && style.display === "block" && !isOutOfFlow(style) && !inset.top;
}

function layFlow(box, nodes, inner, definite) {
  let [top, widest, line, lastMargin] = [0, 0, [], 0];
  const lineWidth = () => line.reduce((total, each) => total + outer(each, X), 0);
  function endLine() {
    if (!line.length) return;
    const height = Math.max(LINE - DESCENT, ...line.map((each) => outer(each, Y)));
    let left = definite ? Math.max(0, inner[X] - lineWidth()) * (SHARES[box.style["text-align"]] ?? 0) : 0;
    for (const each of line) {
      each.at = [left + each.margin.left, top + height - outer(each, Y) + each.margin.top];
      left += outer(each, X);
    }
    [top, widest, line, lastMargin] = [
      top + height + (isQuirky() && line.every((each) => each.element) ? 0 : DESCENT),
      Math.max(widest, lineWidth()),
      [],
      0,
    ];
  }
  for (const node of nodes) {
    const style = node.nodeType === 1 ? computed(node) : null;
    if (style && isOutOfFlow(style)) {
      box.waiting.push({ element: node, at: [box.inset.left + lineWidth(), box.inset.top + top] });
    } else if (node._tag === "br") {
      if (line.length) endLine();
      else top += LINE;
    } else if (!style || style.display.startsWith("inline")) {
      const child = style ? lay(node, inner) : textBox(node);
      if (lineWidth() + outer(child, X) > inner[X]) endLine();
      if (child.size[X] || child.size[Y]) line.push(child);
      box.children.push(child);
    } else {
      endLine();
      const child = lay(node, inner, [definite && !node._intrinsicSize ? inner[X] : null, null]);
      const free = definite ? Math.max(0, inner[X] - outer(child, X)) : 0;
      if (!box.children.length && sharesTopMargin(box)) {
        box.margin.top = Math.max(box.margin.top, (lastMargin = child.margin.top));
      }
      top -= Math.max(0, Math.min(lastMargin, child.margin.top)); // Margins that meet overlap.
      child.at = [child.margin.left + free * (autoShare(child, X) ?? 0), top + child.margin.top];
      [top, widest, lastMargin] = [top + outer(child, Y), Math.max(widest, outer(child, X)), child.margin.bottom];
      box.children.push(child);
    }
  }
  endLine();
  return [widest, top];
}

// A grid is laid out as one column.
function layFlex(box, nodes, inner, content, room) {
  const { style } = box;
  const grid = style.display.includes("grid");
  const main = grid || style["flex-direction"]?.startsWith("column") ? Y : X;
  const cross = 1 - main;
  const [along, sideways] = grid
    ? [style["align-items"], style["justify-items"] ?? style["justify-content"]]
    : [style["justify-content"], style["align-items"]];
  const stretch = !sideways || /stretch|normal/.test(sideways) ? content[cross] : null;
  const layItem = (node, extent) => {
    if (node.nodeType !== 1) return textBox(node);
    const fixed =
      computed(node)[`margin-${STARTS[cross]}`] === "auto" || (grid && node._intrinsicSize) ? null : stretch;
    return lay(node, inner, main === X ? [extent, fixed] : [fixed, extent]);
  };
  const outOfFlow = nodes.filter((node) => node.nodeType === 1 && isOutOfFlow(computed(node)));
  const shares = [SHARES[along] ?? 0, SHARES[sideways] ?? 0];
  for (const element of outOfFlow)
    box.waiting.push({
      element,
      at: [box.inset.left, box.inset.top],
      shares: main === X ? shares : shares.toReversed(),
    });
  const items = nodes.filter((node) => !outOfFlow.includes(node));
  const gap = length(style.gap, inner[main]) ?? 0;
  let boxes = items.map((node) => layItem(node, null));
  const grow = (each) => Number(each.style["flex-grow"]) || 0;
  const basis = (each) => (grow(each) && each.style["flex-basis"] === "0px" ? 0 : outer(each, main));
  const total = (measure) => boxes.reduce((sum, each) => sum + measure(each), 0);
  const gaps = gap * Math.max(0, boxes.length - 1);
  const space = [];
  space[main] = content[main] ?? limited(box, main, room, total((each) => outer(each, main)) + gaps);
  const [spare, growth] = [space[main] - gaps - total(basis), total(grow)];
  boxes = boxes.map((each, i) => (grow(each) ? layItem(items[i], basis(each) + (spare * grow(each)) / growth) : each));
  space[cross] = content[cross] ?? limited(box, cross, room, Math.max(0, ...boxes.map((each) => outer(each, cross))));
  const free = space[main] - gaps - total((each) => outer(each, main));
  const between = along === "space-between" && boxes.length > 1 ? free / (boxes.length - 1) : 0;
  let place = free * ((boxes.length === 1 ? autoShare(boxes[0], main) : null) ?? shares[0]);
  for (const each of boxes) {
    const share = autoShare(each, cross) ?? SHARES[each.style["align-self"]] ?? shares[1];
    each.at[main] = place + each.margin[STARTS[main]];
    each.at[cross] = (space[cross] - outer(each, cross)) * share + each.margin[STARTS[cross]];
    place += outer(each, main) + gap + between;
  }
  box.children.push(...boxes);
  return space;
}

// `frame` is the rectangle that it is positioned in, and `parent` the box that it would have flowed in.
function layPositioned({ element, at, shares }, parent, frame) {
  const style = computed(element);
  const [starts, ends] = [STARTS, ENDS].map((sides) =>
    [X, Y].map((axis) => length(style[sides[axis]], frame.size[axis])),
  );
  const spans = [X, Y].map((axis) =>
    starts[axis] === null || ends[axis] === null ? null : frame.size[axis] - starts[axis] - ends[axis],
  );
  const box = lay(element, frame.size, element._intrinsicSize ? undefined : spans);
  for (const axis of [X, Y]) {
    let place =
      parent.at[axis] +
      at[axis] +
      (shares?.[axis] ?? 0) * (parent.size[axis] - across(parent.inset, axis) - outer(box, axis));
    if (starts[axis] !== null) place = frame.at[axis] + starts[axis];
    else if (ends[axis] !== null) place = frame.at[axis] + frame.size[axis] - ends[axis] - outer(box, axis);
    if (spans[axis] !== null) place += (spans[axis] - outer(box, axis)) * (autoShare(box, axis) ?? 0);
    box.at[axis] = place + box.margin[STARTS[axis]];
  }
  return box;
}

// Makes places count from the window's corner, and lays out what is positioned.
function settle(box, frame, boxes, viewport) {
  if (box.element) boxes.set(box.element, box);
  if (box.element && ((box.style.position ?? "static") !== "static" || (box.style.transform ?? "none") !== "none")) {
    const at = [X, Y].map((axis) => box.at[axis] + box.border[STARTS[axis]]);
    frame = { at, size: [X, Y].map((axis) => box.size[axis] - across(box.border, axis)) };
  }
  for (const child of box.children) child.at = child.at.map((value, axis) => value + box.at[axis]);
  const positioned = box.waiting.map((each) =>
    layPositioned(each, box, computed(each.element).position === "fixed" ? viewport : frame),
  );
  for (const child of [...box.children, ...positioned]) settle(child, frame, boxes, viewport);
}

function layPage() {
  const viewport = { at: [0, 0], size: [settings.width, settings.height] };
  const boxes = new Map();
  const page = tree.document.documentElement;
  if (page) settle(lay(page, viewport.size, [settings.width, null]), viewport, boxes, viewport);
  return boxes;
}

// The box of each element that has one.
exports.boxes = () => remembered("boxes", layPage);
