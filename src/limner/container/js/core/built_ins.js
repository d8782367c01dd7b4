exports.ERRORS = { Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

// Adds the members of `parts` to a class. As in a browser the public ones, and its own, are listed by `for ... in`,
// which games use to shorten their names.
exports.include = (Class, ...parts) => {
  for (const part of [Class, ...parts]) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(part.prototype))) {
      if (name === "constructor") continue;
      Object.defineProperty(Class.prototype, name, { ...member, enumerable: !name.startsWith("_") });
    }
  }
};

// Puts members in place of the language's own, and like those they are not listed.
exports.define = (owner, members) => {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(owner, name, { value, writable: true, configurable: true, enumerable: false });
  }
};
