// AudioBuffer. One that was decoded leaves its samples in Python until the game asks for them.

const { include } = require("core/built_ins");
const { DOMException } = require("core/exception");
const { call } = require("core/host");

const MAX_LENGTH = 1 << 28;

class AudioBuffer {
  constructor({ numberOfChannels = 1, length, sampleRate }, clip = null) {
    const fits = numberOfChannels >= 1 && numberOfChannels <= 32 && length >= 1 && length <= MAX_LENGTH;
    if (!fits || !(sampleRate >= 3000 && sampleRate <= 768000)) {
      throw new DOMException("The number of channels, the length or the rate is out of range.", "NotSupportedError");
    }
    Object.assign(this, { numberOfChannels: numberOfChannels >>> 0, length: length >>> 0, sampleRate: +sampleRate });
    this.duration = this.length / this.sampleRate;
    this._clip = clip;
    this._channels = null;
  }

  getChannelData(channel) {
    if (!(channel >= 0 && channel < this.numberOfChannels)) {
      throw new DOMException(`There is no channel ${channel}.`, "IndexSizeError");
    }
    if (!this._channels) {
      this._channels = Array.from({ length: this.numberOfChannels }, () => new Float32Array(this.length));
      const decoded = this._clip ? call("media.samples", this._clip, this.sampleRate) : [];
      decoded.forEach((bytes, i) => this._channels[i].set(new Float32Array(bytes.buffer).subarray(0, this.length)));
    }
    return this._channels[channel >>> 0];
  }

  copyFromChannel(destination, channel, start = 0) {
    destination.set(this.getChannelData(channel).subarray(start, start + destination.length));
  }

  copyToChannel(source, channel, start = 0) {
    this.getChannelData(channel)
      .subarray(start)
      .set(source.subarray(0, Math.max(this.length - start, 0)));
  }

  /** What Python needs to play it. */
  _sound() {
    const clip = this._clip ?? undefined;
    if ((clip && !this._channels) || !call("media.audible")) return { clip };
    this.getChannelData(0);
    return { clip, samples: this._channels.slice(0, 2), rate: this.sampleRate };
  }
}

include(AudioBuffer);

module.exports = { AudioBuffer };
