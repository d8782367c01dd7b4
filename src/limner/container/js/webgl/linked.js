// What a successful link gives: locations, the uniform words, and all that a draw must know of the program.
const { GL, LIMITS } = require("./constants");
const { listOf } = require("./install");

const SCALARS = { float: "FLOAT", int: "INT", uint: "UNSIGNED_INT", bool: "BOOL" };
const DIMENSIONS = ["2D", "Cube", "3D", "2DArray"]; // In the order of a unit's textures.
const UNITS_CLASH = "samplers of different types use one texture unit";

function typeOf({ base, rows, columns, dimension, shadow }) {
  const scalar = SCALARS[base];
  if (dimension !== undefined) {
    const shape = dimension.replace("Array", "_ARRAY").toUpperCase() + (shadow ? "_SHADOW" : "");
    return GL[`${base === "float" ? "" : `${scalar}_`}SAMPLER_${shape}`];
  }
  if (columns > 1) return GL[`FLOAT_MAT${columns}${rows === columns ? "" : `x${rows}`}`];
  return GL[rows > 1 ? `${scalar}_VEC${rows}` : scalar];
}

/** Gives each attribute its location, or says why it cannot. */
function locate(attributes, bound) {
  const owners = [];
  const slots = (attribute, first) => listOf({ length: attribute.slots }, (_, n) => first + n);
  for (const attribute of attributes) attribute.location ??= bound.get(attribute.name) ?? null;
  const fixed = attributes.filter((each) => each.location !== null);
  for (const attribute of [...fixed, ...attributes.filter((each) => each.location === null)]) {
    let first = attribute.location ?? 0;
    while (attribute.location === null && slots(attribute, first).some((slot) => owners[slot])) first++;
    attribute.location = first;
    for (const slot of slots(attribute, first)) {
      if (slot >= LIMITS.attributes) return `attribute '${attribute.name}' does not fit in the locations that are left`;
      if (owners[slot]) return `attributes '${owners[slot]}' and '${attribute.name}' share location ${slot}`;
      owners[slot] = attribute.name;
    }
  }
  return "";
}

/** In 3.00 even attributes that are not used may not be bound to one location. */
function locateAll({ attributes, declared }, bound) {
  return (
    locate(
      declared.filter((each) => each.location !== null || bound.has(each.name)),
      bound,
    ) || locate(attributes, bound)
  );
}

class Linked {
  /** From what `webgl/reflection.py` gives, with the attributes located. */
  constructor(resource, facts) {
    this.resource = resource;
    this.numbersVertices = facts.numbersVertices;
    this.words = new Int32Array(facts.words);
    this.floats = new Float32Array(this.words.buffer);
    this.sent = this.words.subarray(0, facts.sent);
    this.stamp = 0; // The pass that has these words at `sentAt`. A change makes it 0.
    this.sentAt = 0;

    this.attributes = facts.attributes.map((each) => ({ ...each, type: typeOf(each) }));
    this.attributes.push(...facts.counters.map((name) => ({ name, location: -1, type: GL.INT })));
    const locations = new Map(facts.attributes.map((each) => [each.name, each.location]));
    this.inputs = facts.inputs.map(([name, column]) => locations.get(name) + column);
    this.activeInputs = facts.attributes.flatMap(({ location, slots, base }) =>
      listOf({ length: slots }, (_, n) => ({ location: location + n, gives: GL[SCALARS[base]] })),
    );

    this.drawId = facts.uniforms.find((each) => each.name === "gl_DrawID")?.offset ?? -1;
    const uniforms = facts.uniforms.map((each) => ({ ...each, type: typeOf(each), scalar: GL[SCALARS[each.base]] }));
    this.uniforms = uniforms.filter((each) => each.name !== "gl_DrawID");
    this.byName = new Map(this.uniforms.map((each) => [each.name, each]));
    this.blocks = facts.blocks.map((block) => ({
      ...block,
      members: block.members.map((index) => this.uniforms.indexOf(uniforms[index])),
      binding: 0,
      version: -1,
      offset: 0,
    }));
    this.samplers = facts.samplers.map((each) => ({
      offset: each.offset,
      kind: DIMENSIONS.indexOf(each.dimension),
      gives: GL[SCALARS[each.base]],
      shadow: each.shadow,
    }));
    this.unitsAgree = null; // Unknown since a sampler was last set.

    this.outputList = facts.outputs;
    const bits = (base) =>
      facts.outputs.reduce(
        (all, each) => all | (!base || each.base === base ? (2 ** each.slots - 1) << each.location : 0),
        0,
      );
    this.outputs = bits();
    this.signedOutputs = bits("int");
    this.unsignedOutputs = bits("uint");
  }

  setDrawId(id) {
    if (this.drawId < 0 || this.words[this.drawId] === id) return;
    this.words[this.drawId] = id;
    this.stamp = 0;
  }

  /** Whether no unit serves samplers of two types. */
  checkUnits() {
    if (this.unitsAgree !== null) return this.unitsAgree;
    const types = [];
    const agrees = ({ offset, length, type }) =>
      this.words.subarray(offset, offset + (length ?? 1)).every((unit) => (types[unit] ??= type) === type);
    return (this.unitsAgree = this.uniforms.filter((each) => each.dimension !== undefined).every(agrees));
  }
}

module.exports = { Linked, locateAll, DIMENSIONS, UNITS_CLASH };
