// AudioParam: a value, and the changes that are scheduled for it.

const { include } = require("core/built_ins");

const MOST = 3.4028234663852886e38;

function check(time, ...values) {
  if (!Number.isFinite(values.reduce((sum, value) => sum + +value, +time)))
    throw new TypeError("A number is not finite.");
  if (time < 0) throw new RangeError(`The time (${time}) is negative.`);
}

// A stretch is what holds from one event to the next: its `time`, its `value` then, and maybe a way on from there.
function valueIn({ time, value, target, constant }, at) {
  return target === undefined ? value : target + (value - target) * (constant ? Math.exp((time - at) / constant) : 0);
}

const following = (stretch, event) =>
  event.target === undefined ? event : { ...event, value: valueIn(stretch, event.time) };

class AudioParam {
  constructor(context, value, minValue = -MOST, maxValue = MOST) {
    Object.assign(this, { _context: context, defaultValue: value, minValue, maxValue, automationRate: "a-rate" });
    this._past = { time: null, value };
    this._events = [];
  }

  _at(time) {
    let stretch = this._past,
      value = null;
    for (const event of this._events) {
      if (event.time > time) {
        const share = Math.max((time - stretch.time) / (event.time - stretch.time), 0),
          from = stretch.value;
        if (event.ramp === "linear") value = from + (event.value - from) * share;
        if (event.ramp === "exponential") value = from * event.value > 0 ? from * (event.value / from) ** share : from;
        break;
      }
      stretch = following(stretch, event);
    }
    return Math.min(Math.max(value ?? valueIn(stretch, time), this.minValue), this.maxValue);
  }

  _add(event) {
    const now = this._context.currentTime,
      events = this._events;
    while (events.length && events[0].time < now) this._past = following(this._past, events.shift());
    if (!events.length) this._past.time ??= now;
    event.time = Math.max(event.time, now);
    events.splice(events.findLastIndex((other) => other.time <= event.time) + 1, 0, event);
    return this;
  }

  get value() {
    return Math.fround(this._at(this._context.currentTime));
  }

  set value(value) {
    this.setValueAtTime(value, 0);
  }

  setValueAtTime(value, time) {
    check(time, value);
    return this._add({ time: +time, value: +value });
  }

  linearRampToValueAtTime(value, time) {
    check(time, value);
    return this._add({ time: +time, value: +value, ramp: "linear" });
  }

  exponentialRampToValueAtTime(value, time) {
    check(time, value);
    if (+value === 0) throw new RangeError("An exponential ramp cannot end at 0.");
    return this._add({ time: +time, value: +value, ramp: "exponential" });
  }

  setTargetAtTime(target, time, constant) {
    check(Math.min(time, constant), target);
    return this._add({ time: +time, target: +target, constant: +constant });
  }

  setValueCurveAtTime(values, time, duration) {
    const start = Math.max(time, this._context.currentTime);
    this.setValueAtTime(values[0], time);
    for (let i = 1; i < values.length; i++)
      this.linearRampToValueAtTime(values[i], start + (duration * i) / (values.length - 1));
    return this;
  }

  cancelScheduledValues(time) {
    check(time);
    this._events = this._events.filter((event) => event.time < time);
    return this;
  }

  cancelAndHoldAtTime(time) {
    const value = this._at(time),
      ramp = this._events.find((event) => event.time >= time)?.ramp;
    return this.cancelScheduledValues(time)._add({ time: +time, value, ramp });
  }
}

include(AudioParam);

module.exports = { AudioParam };
