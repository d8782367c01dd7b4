// A context's methods for text.

const { fontLength } = require("css/lengths");
const { Path } = require("./path");
const { IDENTITY, invert, isUpright, multiply } = require("./raster/affine");
const { Group, fillShape } = require("./raster/shapes");
const { strokeShape } = require("./raster/stroke");
const { glyphMask, typefaceOf } = require("./typeface");

const LARGEST_MASK = 200; // Pixels to the em. Larger glyphs are filled as paths.
const [RIGHT_TO_LEFT, SPACED, UNKERNED, SMALL_CAPS] = [1, 2, 4, 8]; // As in canvas/typefaces.py.

class TextMetrics {}

/** The glyphs in pixels from the point that text is drawn at, and the heights of the font's lines above that point. */
function layOut(text, state) {
  const {
      font,
      font: { size },
      textAlign: align,
    } = state,
    typeface = typefaceOf(font),
    rtl = state.direction === "rtl";
  const letter = state.letterSpacing === "0px" ? 0 : fontLength(state.letterSpacing, size);
  const word = state.wordSpacing === "0px" ? 0 : fontLength(state.wordSpacing, size);
  const options =
    (rtl && RIGHT_TO_LEFT) |
    (letter && SPACED) |
    (state.fontKerning === "none" && UNKERNED) |
    ((font.smallCaps || state.fontVariantCaps === "small-caps") && SMALL_CAPS);
  const line = typeface.shape(text.replace(/[\t\n\f\r]/g, " "), options);
  const spacing = ([letters, spaces]) => letters * letter + spaces * word;
  const width = line.width * size + spacing(line.clusters);
  const isRight = align === "right" || align === (rtl ? "start" : "end");
  const left = align === "center" ? -width / 2 : isRight ? -width : 0;
  // Browsers round these two, and put the hanging baseline at four fifths of the first.
  const ascent = Math.round(typeface.ascent * size),
    descent = Math.round(typeface.descent * size);
  const top = typeface.emAscent * size;
  const heights = {
    top,
    hanging: 0.8 * ascent,
    middle: top - size / 2,
    alphabetic: 0,
    ideographic: -descent,
    bottom: top - size,
  };
  const drop = heights[state.textBaseline];
  const glyphs = line.placed.map((each) => ({
    glyph: each.glyph,
    x: left + each.x * size + spacing(each.cluster),
    y: drop + each.y * size,
    size: each.size * size,
  }));
  return { width, glyphs, ascent, descent, heights, drop };
}

function outline(glyphs) {
  const path = new Path();
  for (const { glyph, x, y, size } of glyphs) path.append([size, 0, 0, size, x, y], glyph.path);
  return path.data;
}

/** A function that gives the text's shape, or null if nothing is to be drawn. */
function textShape({ _state: state, _transform: transform }, text, x, y, maxWidth, stroked) {
  if (!Number.isFinite(x + y + +(maxWidth ?? 1)) || maxWidth <= 0 || !invert(transform)) return null;
  const { width, glyphs, drop } = layOut(text, state);
  const m = multiply(transform, width > maxWidth ? maxWidth / width : 1, 0, 0, 1, x, y);
  // A level baseline lies between two rows of pixels, so that letters are crisp.
  if (isUpright(m)) m[5] = Math.round(m[5] + m[3] * drop) - m[3] * drop;
  return () => {
    if (!stroked && isUpright(m) && m[0] === m[3] && m[0] > 0 && m[0] * state.font.size <= LARGEST_MASK) {
      const inked = glyphs.filter(({ glyph }) => glyph.path.length);
      return new Group(
        inked.map((g) => glyphMask(g.glyph, g.size * m[0], m[4] + g.x * m[0], Math.round(m[5] + g.y * m[0]))),
      );
    }
    const path = outline(glyphs);
    return stroked ? strokeShape(path, path.length, IDENTITY, m, state) : fillShape(path, path.length, m);
  };
}

class CanvasText {
  fillText(text, x, y, maxWidth = undefined) {
    const shape = textShape(this, String(text), +x, +y, maxWidth, false);
    if (shape) this._paint(shape, this._state.fillStyle);
  }

  strokeText(text, x, y, maxWidth = undefined) {
    const shape = textShape(this, String(text), +x, +y, maxWidth, true);
    if (shape) this._paint(shape, this._state.strokeStyle);
  }

  measureText(text) {
    const { width, glyphs, ascent, descent, heights, drop } = layOut(String(text), this._state);
    const inked = glyphs.filter(({ glyph }) => glyph.path.length);
    const reach = (side, sign) =>
      inked.reduce(
        (most, g) => Math.max(most, sign * ((side % 2 ? g.y : g.x) + g.glyph.box[side] * g.size)),
        -Infinity,
      );
    const [left, top, right, bottom] = [-1, -1, 1, 1].map((sign, side) => (inked.length ? reach(side, sign) : 0));
    return Object.assign(new TextMetrics(), {
      width,
      actualBoundingBoxLeft: left,
      actualBoundingBoxRight: right,
      // Whole pixels, as in browsers: engines size a label's canvas by them.
      actualBoundingBoxAscent: inked.length ? Math.ceil(top + drop - 1e-6) - drop : -drop,
      actualBoundingBoxDescent: inked.length ? Math.ceil(bottom - drop - 1e-6) + drop : drop,
      fontBoundingBoxAscent: ascent - drop,
      fontBoundingBoxDescent: descent + drop,
      hangingBaseline: heights.hanging - drop,
      alphabeticBaseline: 0 - drop,
      ideographicBaseline: heights.ideographic - drop,
    });
  }
}

module.exports = { CanvasText, TextMetrics };
