// The nodes between a source and the speakers. Each may change a sound's volume and pan; none changes its samples.

const { include } = require("core/built_ins");
const { DOMException } = require("core/exception");
const { warn } = require("core/host");
const { EventTarget } = require("dom/events");
const { AudioParam } = require("./param");

class AudioNode extends EventTarget {
  /** `params` and `members` are the node's own, with their defaults. */
  constructor(context, options = {}, params = {}, members = {}) {
    super();
    const channels = { channelCount: 2, channelCountMode: "max", channelInterpretation: "speakers" };
    Object.assign(this, { context, numberOfInputs: 1, numberOfOutputs: 1, _outputs: new Set() }, channels);
    for (const [name, value] of Object.entries(members)) this[name] = options?.[name] ?? value;
    for (const [name, value] of Object.entries(params)) {
      // Old games assign a number to these, which browsers ignore.
      const param = new AudioParam(context, options?.[name] ?? value);
      Object.defineProperty(this, name, { get: () => param, set() {}, enumerable: true });
    }
  }

  connect(target) {
    if (target instanceof AudioParam) return undefined;
    if (!(target instanceof AudioNode)) throw new TypeError("An AudioNode or an AudioParam is needed here.");
    if (target.context !== this.context) throw new DOMException("The node is another context's.", "InvalidAccessError");
    this._outputs.add(target);
    return target;
  }

  disconnect(target = undefined) {
    if (typeof target === "object") this._outputs.delete(target);
    else this._outputs.clear();
  }

  /** Its own [gain, pan]. */
  _effect() {
    return [1, 0];
  }

  /** The [gain, pan] of all the ways from here to the speakers. `known` stops cycles, and spares repeated work. */
  _level(time, known = new Map()) {
    if (this === this.context.destination) return [1, 0];
    if (!known.has(this)) {
      known.set(this, [0, 0]);
      const [gain, pan] = this._effect(time),
        ways = [...this._outputs].map((node) => node._level(time, known));
      const sum = ways.reduce((total, way) => total + way[0], 0),
        side = ways.reduce((total, way) => total + way[0] * way[1], 0);
      known.set(this, [Math.abs(gain) * sum, pan + (side / sum || 0)]);
    }
    return known.get(this);
  }
}

class GainNode extends AudioNode {
  constructor(context, options) {
    super(context, options, { gain: 1 });
  }

  _effect(time) {
    return [this.gain._at(time), 0];
  }
}

class StereoPannerNode extends AudioNode {
  constructor(context, options) {
    super(context, options, { pan: 0 });
  }

  _effect(time) {
    return [1, this.pan._at(time)];
  }
}

const vector = (name, x, y, z) => ({ [`${name}X`]: x, [`${name}Y`]: y, [`${name}Z`]: z });
const read = (node, name, time) => [..."XYZ"].map((axis) => node[name + axis]._at(time));
const write = (node, name, values) => [..."XYZ"].forEach((axis, i) => (node[name + axis].value = values[i]));

class AudioListener extends AudioNode {
  constructor(context) {
    super(context, {}, { ...vector("position", 0, 0, 0), ...vector("forward", 0, 0, -1), ...vector("up", 0, 1, 0) });
  }

  setPosition(...values) {
    write(this, "position", values);
  }

  setOrientation(...values) {
    write(this, "forward", values);
    write(this, "up", values.slice(3));
  }
}

class PannerNode extends AudioNode {
  constructor(context, options) {
    super(
      context,
      options,
      { ...vector("position", 0, 0, 0), ...vector("orientation", 1, 0, 0) },
      {
        panningModel: "equalpower",
        distanceModel: "inverse",
        refDistance: 1,
        maxDistance: 10000,
        rolloffFactor: 1,
        coneInnerAngle: 360,
        coneOuterAngle: 360,
        coneOuterGain: 0,
      },
    );
  }

  setPosition(...values) {
    write(this, "position", values);
  }

  setOrientation(...values) {
    write(this, "orientation", values);
  }

  _effect(time) {
    const [ear, f, u] = ["position", "forward", "up"].map((name) => read(this.context.listener, name, time));
    const offset = read(this, "position", time).map((value, i) => value - ear[i]),
      distance = Math.hypot(...offset);
    const right = [f[1] * u[2] - f[2] * u[1], f[2] * u[0] - f[0] * u[2], f[0] * u[1] - f[1] * u[0]];
    const pan = right.reduce((sum, value, i) => sum + value * offset[i], 0) / (distance * Math.hypot(...right));
    const { refDistance: near, maxDistance: far, rolloffFactor: rolloff } = this,
      beyond = Math.max(distance - near, 0);
    const gains = {
      linear: 1 - Math.min(rolloff, 1) * Math.min(beyond / (far - near), 1),
      exponential: (1 + beyond / near) ** -rolloff,
    };
    return [gains[this.distanceModel] ?? near / (near + rolloff * beyond), pan || 0];
  }
}

/** A node whose work is not done: sound passes through it as it is, and the run's report says so. */
function passing(name, params = {}, members = {}) {
  return class extends AudioNode {
    constructor(context, options) {
      super(context, options, params, members);
      warn(`Web Audio: ${name} is not applied, and sound passes through it unchanged`);
    }
  };
}

class AnalyserNode extends passing(
  "AnalyserNode",
  {},
  { fftSize: 2048, minDecibels: -100, maxDecibels: -30, smoothingTimeConstant: 0.8 },
) {
  get frequencyBinCount() {
    return this.fftSize / 2;
  }
}
const SILENCE = { ByteFrequency: 0, FloatFrequency: -Infinity, ByteTimeDomain: 128, FloatTimeDomain: 0 };
for (const [kind, value] of Object.entries(SILENCE))
  AnalyserNode.prototype[`get${kind}Data`] = (array) => void array.fill(value);

// Its processor is never run, so its port leads nowhere, and any parameter that is asked for is there.
class AudioWorkletNode extends passing("AudioWorkletNode") {
  port = new (require("bom/channel").MessagePort)();
  parameters = { get: () => new AudioParam(this.context, 0) };
}

// By what follows "create" in the name of the context's method.
const KINDS = {
  Gain: GainNode,
  StereoPanner: StereoPannerNode,
  Panner: PannerNode,
  Analyser: AnalyserNode,
  BiquadFilter: passing("BiquadFilterNode", { frequency: 350, detune: 0, Q: 1, gain: 0 }, { type: "lowpass" }),
  ChannelMerger: class extends AudioNode {},
  ChannelSplitter: class extends AudioNode {},
  ConstantSource: class extends passing("ConstantSourceNode", { offset: 1 }) {
    start() {}
    stop() {}
  },
  Convolver: passing("ConvolverNode", {}, { buffer: null, normalize: true }),
  Delay: passing("DelayNode", { delayTime: 0 }),
  DynamicsCompressor: passing(
    "DynamicsCompressorNode",
    { threshold: -24, knee: 30, ratio: 12, attack: 0.003, release: 0.25 },
    { reduction: 0 },
  ),
  IIRFilter: passing("IIRFilterNode"),
  ScriptProcessor: passing("ScriptProcessorNode", {}, { bufferSize: 4096, onaudioprocess: null }),
  WaveShaper: passing("WaveShaperNode", {}, { curve: null, oversample: "none" }),
  MediaElementSource: passing("MediaElementAudioSourceNode"),
};

include(AudioNode);

module.exports = { KINDS, AudioNode, AudioListener, AudioWorkletNode };
for (const [kind, Class] of Object.entries(KINDS)) module.exports[`${kind}Node`] = Class;
