exports.ERRORS = { Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

// Adds the members of `parts` to a class. As in a browser, `for ... in` lists the public ones and its own, properties
// before methods. Games use that to shorten their names.
exports.include = (Class, ...parts) => {
  const all = [Class, ...parts].flatMap((part) => Object.entries(Object.getOwnPropertyDescriptors(part.prototype)));
  for (const [name, member] of all.sort(([, a], [, b]) => ("value" in a) - ("value" in b))) {
    if (name === "constructor") continue;
    delete Class.prototype[name];
    Object.defineProperty(Class.prototype, name, { ...member, enumerable: !name.startsWith("_") });
  }
};

// Puts members in place of the language's own, and like those they are not listed.
exports.define = (owner, members) => {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(owner, name, { value, writable: true, configurable: true, enumerable: false });
  }
};
