// The nodes that make sound. Each is a voice while it plays, whose volume and pan are set once a frame.

const { include } = require("core/built_ins");
const { DOMException } = require("core/exception");
const { call } = require("core/host");
const { queueTask } = require("core/loop");
const { defineHandlers, fire } = require("dom/events");
const { Voice, playing } = require("../voice");
const { AudioNode } = require("./nodes");

const ROUNDING = 1e-6;
const LONGEST_TONE = 10; // Seconds. A longer one is played in such pieces.
const PITCHES_A_SECOND = 200;

/**
 * A subclass has `_advance(seconds, time)`, which says whether it has more, `_plan(time)` and `_cue(time)`. For an
 * offline context, `_samples(first, count, rate)` gives its channels from its start on, which may end sooner.
 */
class AudioScheduledSourceNode extends AudioNode {
  constructor(context, options, params, members) {
    super(context, options, params, members);
    this.numberOfInputs = 0;
    this._start = this._time = this._voice = this._planned = null;
    this._stop = Infinity;
  }

  start(when = 0) {
    if (this._start !== null) throw new DOMException("A source can be started only once.", "InvalidStateError");
    if (when < 0) throw new RangeError(`The time (${when}) is negative.`);
    this._start = this._time = Math.max(+when || 0, this.context.currentTime);
    this.context._started(this);
  }

  stop(when = 0) {
    if (this._start === null) throw new DOMException("The source has not been started.", "InvalidStateError");
    this._stop = Math.max(+when || 0, this.context.currentTime);
  }

  _tick() {
    const { currentTime: time, state } = this.context;
    if (state === "closed" || this._stop <= this._start) return this._end(false);
    if (state !== "running") return this._hush();
    if (time < this._start - ROUNDING) return;
    if (this._voice && time >= this._stop - ROUNDING) return this._end(false);
    // A sound that is due between two frames is heard whole, and so a little late.
    if (this._voice && !this._advance(time - this._time, time)) return this._end(true);
    if (this._voice) this._time = time;
    this._voice ??= new Voice();
    this._voice.level(...this._level(time));
    const plan = this._plan(time);
    if (plan !== this._planned) this._cue(time);
    this._planned = plan;
  }

  _hush() {
    this._voice?.stop();
    this._planned = null;
  }

  _end(finished) {
    this._voice?.stop(finished);
    playing.delete(this);
    queueTask(() => fire(this, "ended"));
  }
}
defineHandlers(AudioScheduledSourceNode, ["ended"]);

class AudioBufferSourceNode extends AudioScheduledSourceNode {
  constructor(context, options) {
    super(context, options, { playbackRate: 1, detune: 0 }, { buffer: null, loop: false, loopStart: 0, loopEnd: 0 });
    this._position = 0;
    this._left = Infinity;
  }

  start(when = 0, offset = 0, duration = Infinity) {
    if (offset < 0 || duration < 0) throw new RangeError("The offset or the duration is negative.");
    super.start(when);
    [this._position, this._left] = [+offset || 0, Number.isNaN(+duration) ? Infinity : +duration];
  }

  _rate(time) {
    return Math.max(this.playbackRate._at(time) * 2 ** (this.detune._at(time) / 1200), 0);
  }

  _region() {
    const length = this.buffer?.duration ?? 0,
      end = this.loopEnd > 0 ? Math.min(this.loopEnd, length) : length;
    return this.loop && this.loopStart >= 0 && this.loopStart < end ? [+this.loopStart, end] : [0, length];
  }

  _advance(seconds, time) {
    const step = seconds * this._rate(time),
      [start, end] = this._region();
    this._left -= step;
    this._position += step;
    if (this.loop && this._position >= end) this._position = start + ((this._position - start) % (end - start) || 0);
    return this._left > ROUNDING && Boolean(this.buffer) && (this.loop || this._position < end - ROUNDING);
  }

  _samples(first, count, rate) {
    const { buffer } = this;
    if (!buffer) return [];
    const places = [];
    do places.push(this._position * buffer.sampleRate);
    while (places.length < count && this._advance(1 / rate, (first + places.length) / rate));
    return Array.from({ length: buffer.numberOfChannels }, (_, channel) => {
      const data = buffer.getChannelData(channel);
      return places.map((place) => {
        const [here = 0, next = here] = [data[Math.floor(place)], data[Math.floor(place) + 1]];
        return here + (next - here) * (place % 1);
      });
    });
  }

  /** The voice is cued again when this changes. A slide of the rate is followed in quarter tones. */
  _plan(time) {
    const [start, end] = this._region();
    return `${Math.round(24 * Math.log2(this._rate(time)))} ${this.loop} ${start} ${end} ${this._position < start}`;
  }

  _cue(time) {
    if (!this.buffer) return;
    const [start, end] = this._region(),
      loop = Boolean(this.loop),
      offset = Math.min(this._position, end);
    const repeats = loop && offset >= start,
      last = repeats ? end : loop ? start : Math.min(end, offset + this._left);
    this._voice.cue(this.buffer._sound(), { offset, start, end: last, loop, repeats, rate: this._rate(time) });
  }
}

class OscillatorNode extends AudioScheduledSourceNode {
  constructor(context, options) {
    super(context, options, { frequency: 440, detune: 0 }, { type: "sine" });
    this._piece = null; // What was cued last: its end, and the pitch that it has then.
  }

  setPeriodicWave() {
    this.type = "custom";
  }

  _pitch(time) {
    return this.frequency._at(time) * 2 ** (this.detune._at(time) / 1200) || 0;
  }

  _wave() {
    return { square: "square", sawtooth: "saw", triangle: "triangle" }[this.type] ?? "sine";
  }

  _samples(first, count, rate) {
    const cycles = new Float64Array(count);
    for (let i = 1; i < count; i++) cycles[i] = cycles[i - 1] + this._pitch((first + i - 1) / rate) / rate;
    return [new Float32Array(call("media.wave", this._wave(), cycles).buffer)];
  }

  _advance() {
    return true;
  }

  _plan(time) {
    const piece = this._piece;
    if (piece && (time > piece.end || piece.pitch !== this._pitch(piece.end))) this._piece = null;
    const end = Math.min(this._stop, time + LONGEST_TONE);
    return (this._piece ??= { end, pitch: this._pitch(end) });
  }

  _cue(time) {
    const seconds = Math.max(this._piece.end - time, 1 / PITCHES_A_SECOND),
      count = Math.ceil(seconds * PITCHES_A_SECOND);
    const pitches = Array.from({ length: count + 1 }, (_, i) =>
      Math.min(Math.abs(this._pitch(time + (seconds * i) / count)), 1e5),
    );
    this._voice.cue({ wave: this._wave(), pitches, seconds }, { offset: 0, end: seconds, loop: false, rate: 1 });
  }
}

class PeriodicWave {}

[AudioScheduledSourceNode, AudioBufferSourceNode, OscillatorNode].forEach((each) => include(each));

module.exports = { AudioBufferSourceNode, OscillatorNode, PeriodicWave };
