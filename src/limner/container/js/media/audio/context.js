// AudioContext, on the game's clock. It needs no gesture to start.

const { include } = require("core/built_ins");
const { DOMException } = require("core/exception");
const { call } = require("core/host");
const { guard, queueTask } = require("core/loop");
const { EventTarget, defineHandlers, fire } = require("dom/events");
const { playing, seconds } = require("../voice");
const { AudioBuffer } = require("./buffer");
const { AudioListener, AudioNode, KINDS } = require("./nodes");
const { AudioBufferSourceNode, OscillatorNode, PeriodicWave } = require("./sources");

class BaseAudioContext extends EventTarget {
  constructor(sampleRate, state) {
    super();
    this.sampleRate = sampleRate;
    this._state = state;
    this._elapsed = 0;
    this._since = seconds();
    this.destination = Object.assign(new AudioNode(this), { maxChannelCount: 2, numberOfOutputs: 0 });
    this.listener = new AudioListener(this);
    this.audioWorklet = { addModule: () => new Promise(queueTask) }; // Its nodes say that they do nothing.
  }

  get state() {
    return this._state;
  }

  get currentTime() {
    return this._elapsed + (this._state === "running" ? seconds() - this._since : 0);
  }

  createBuffer(numberOfChannels, length, sampleRate) {
    return new AudioBuffer({ numberOfChannels, length, sampleRate });
  }

  createPeriodicWave() {
    return new PeriodicWave();
  }

  decodeAudioData(data, succeed = undefined, fail = undefined) {
    if (!(data instanceof ArrayBuffer)) return Promise.reject(new TypeError("decodeAudioData needs an ArrayBuffer."));
    const { sampleRate } = this,
      bytes = data.slice(0);
    const promise = new Promise(queueTask).then(() => {
      const { clip, duration, channels } = call("media.open_sound", bytes);
      return new AudioBuffer(
        { numberOfChannels: channels, length: Math.round(duration * sampleRate) || 1, sampleRate },
        clip,
      );
    });
    if (succeed || fail)
      promise.then(
        (buffer) => succeed && guard(succeed, undefined, buffer),
        (error) => fail && guard(fail, undefined, error),
      );
    return promise;
  }
}
defineHandlers(BaseAudioContext, ["statechange"]);
for (const [name, Node] of Object.entries({
  ...KINDS,
  BufferSource: AudioBufferSourceNode,
  Oscillator: OscillatorNode,
})) {
  BaseAudioContext.prototype[`create${name}`] = function () {
    return new Node(this);
  };
}

class AudioContext extends BaseAudioContext {
  constructor(options = {}) {
    super(options?.sampleRate ?? 44100, "running");
    this.baseLatency = this.outputLatency = 0;
  }

  async _become(state) {
    if (this._state === "closed") throw new DOMException("The context is closed.", "InvalidStateError");
    if (state !== this._state) queueTask(() => fire(this, "statechange"));
    [this._elapsed, this._since, this._state] = [this.currentTime, seconds(), state];
    await new Promise(queueTask);
  }

  suspend() {
    return this._become("suspended");
  }

  resume() {
    return this._become("running");
  }

  close() {
    return this._become("closed");
  }

  _started(source) {
    playing.add(source);
  }

  getOutputTimestamp() {
    return { contextTime: this.currentTime, performanceTime: seconds() * 1000 };
  }
}

[BaseAudioContext, AudioContext].forEach((each) => include(each));

module.exports = { AudioContext, BaseAudioContext };
