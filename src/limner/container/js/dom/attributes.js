// Views of an element's attributes: properties that mirror one, `classList` and `dataset`.
const { dashed } = require("css/style");

const MOST_INDEXED = 64;
const READERS = {
  string: (text) => text ?? "",
  boolean: (text) => text !== null,
  number: (text) => Number.parseInt(text, 10) || 0,
  url: (text) => (text === null ? "" : require("net/resources").resolve(text)),
};

// `properties` gives each one's kind: "string", "boolean", "number" or "url".
function reflect(Class, properties) {
  for (const [property, kind] of Object.entries(properties)) {
    const name = property === "className" ? "class" : property.toLowerCase();
    Object.defineProperty(Class.prototype, property, {
      configurable: true,
      get() {
        return READERS[kind](this._attributes.get(name) ?? null);
      },
      set(value) {
        this._setAttribute(name, kind !== "boolean" ? String(value) : value ? "" : null);
      },
    });
  }
}

class DOMTokenList {
  #element;

  constructor(element) {
    this.#element = element;
  }

  get value() {
    return this.#element._attributes.get("class") ?? "";
  }

  get length() {
    return this.#names.length;
  }

  [Symbol.iterator]() {
    return this.#names.values();
  }

  values() {
    return this.#names.values();
  }

  get #names() {
    return [...new Set(this.value.match(/\S+/g))];
  }

  item(index) {
    return this.#names[index] ?? null;
  }

  forEach(callback, self) {
    this.#names.forEach(callback, self);
  }

  contains(name) {
    return this.#names.includes(name);
  }

  add(...names) {
    this.#assign([...this.#names, ...names]);
  }

  remove(...names) {
    this.#assign(this.#names.filter((name) => !names.includes(name)));
  }

  replace(old, name) {
    return this.contains(old) && (this.#assign(this.#names.map((each) => (each === old ? name : each))), true);
  }

  toggle(name, wanted = !this.contains(name)) {
    this[wanted ? "add" : "remove"](name);
    return Boolean(wanted);
  }

  toString() {
    return this.value;
  }

  #assign(names) {
    this.#element._setAttribute("class", [...new Set(names)].join(" "));
  }
}

// Polyfills replace its iterator with an array's, which reads it by index.
for (let index = 0; index < MOST_INDEXED; index++) {
  Object.defineProperty(DOMTokenList.prototype, index, {
    get() {
      return this.item(index) ?? undefined;
    },
  });
}

function dataset(element) {
  const read = (key) => (typeof key === "string" ? element._attributes.get(`data-${dashed(key)}`) : undefined);
  const write = (key, value) => (element._setAttribute(`data-${dashed(key)}`, value), true);
  const camel = (name) => name.slice(5).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());
  return new Proxy(
    {},
    {
      get: (_, key) => read(key),
      has: (_, key) => read(key) !== undefined,
      set: (_, key, value) => write(key, String(value)),
      deleteProperty: (_, key) => write(key, null),
      ownKeys: () => [...element._attributes.keys()].filter((name) => name.startsWith("data-")).map(camel),
      getOwnPropertyDescriptor: (_, key) =>
        read(key) === undefined
          ? undefined
          : { value: read(key), enumerable: true, configurable: true, writable: true },
    },
  );
}

module.exports = { reflect, DOMTokenList, dataset };
