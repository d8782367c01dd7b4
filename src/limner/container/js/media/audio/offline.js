// OfflineAudioContext. It mixes what a live one would play: each source, at the volume and pan of its ways out.

const { DOMException } = require("core/exception");
const { queueTask } = require("core/loop");
const { defineHandlers, fire } = require("dom/events");
const { AudioBuffer } = require("./buffer");
const { BaseAudioContext } = require("./context");

const BLOCK = 128; // Samples between two readings of the volume and pan.

function mix(source, outputs, rate) {
  const first = Math.ceil(source._start * rate);
  const count = Math.min(Math.ceil(source._stop * rate), outputs[0].length) - first;
  const channels = count > 0 ? source._samples(first, count, rate) : [];
  const inputs = outputs.length === 1 ? channels : outputs.map((_, i) => channels[channels.length > 1 ? i : i >> 1]);
  inputs.forEach((samples, i) => {
    const output = outputs[i] ?? outputs[0];
    const gainAt = (at) => {
      const [volume, pan] = source._level((first + at) / rate);
      return outputs.length === 1 ? volume / inputs.length : volume * Math.min(Math.max(i ? 1 + pan : 1 - pan, 0), 1);
    };
    for (let block = 0; block < samples?.length; block += BLOCK) {
      const gain = gainAt(block);
      const slope = (gainAt(block + BLOCK) - gain) / BLOCK;
      const end = Math.min(block + BLOCK, samples.length);
      for (let at = block; at < end; at++) output[first + at] += samples[at] * (gain + slope * (at - block));
    }
  });
}

class OfflineAudioContext extends BaseAudioContext {
  #shape;
  #sources = [];

  constructor(first, length = first?.length, sampleRate = first?.sampleRate) {
    super(sampleRate, "suspended");
    this.length = length;
    this.#shape = { numberOfChannels: typeof first === "object" ? first.numberOfChannels : first, length, sampleRate };
  }

  _started(source) {
    this.#sources.push(source);
  }

  async startRendering() {
    if (this._state === "closed") throw new DOMException("The context has rendered already.", "InvalidStateError");
    this._state = "closed";
    await new Promise(queueTask);
    const renderedBuffer = new AudioBuffer(this.#shape);
    const outputs = Array.from({ length: renderedBuffer.numberOfChannels }, (_, i) => renderedBuffer.getChannelData(i));
    for (const source of this.#sources.splice(0)) mix(source, outputs, this.sampleRate);
    this._elapsed = renderedBuffer.duration;
    queueTask(() => fire(this, "complete", { renderedBuffer }));
    return renderedBuffer;
  }
}
defineHandlers(OfflineAudioContext, ["complete"]);

module.exports = { OfflineAudioContext };
