// The names that games see. As in a browser they can be replaced, and all but classes are listed.

const isClass = (name) => /^[A-Z]/.test(name);

function define(name, value) {
  // `Object.prototype.toString` names a browser's classes, and libraries tell them apart by it.
  const prototype = typeof value === "function" && isClass(name) ? value.prototype : undefined;
  if (prototype && prototype[Symbol.toStringTag] !== name) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  }
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: !isClass(name) });
  return value;
}

function expose(values) {
  for (const [name, value] of Object.entries(values)) define(name, value);
}

function exposeLazily(module, names) {
  for (const name of names) {
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    Object.defineProperty(globalThis, name, {
      get: () => define(name, require(module)[name]),
      set,
      enumerable: !isClass(name),
      configurable: true,
    });
  }
}

module.exports = { expose, exposeLazily };
