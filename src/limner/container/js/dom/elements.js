// Elements that are never drawn, but whose properties games read and write.
const { HTMLElement, WINDOW_EVENTS, reflect } = require("dom/element");
const { queueTask } = require("core/loop");
const { fire } = require("dom/events");
const { DocumentFragment, NodeList } = require("dom/node");

for (const name of ["Body", "Div", "Head", "Html", "IFrame", "Label", "Meta", "Paragraph", "Source", "Span"]) {
  exports[`HTML${name}Element`] = class extends HTMLElement {};
}
reflect(exports.HTMLMetaElement, { name: "string", content: "string" });
reflect(exports.HTMLSourceElement, { src: "url", type: "string" });
reflect(exports.HTMLIFrameElement, { src: "url" });

// These handlers of the body's are the window's.
for (const type of ["blur", "error", "focus", "load", "resize", "scroll", ...WINDOW_EVENTS]) {
  Object.defineProperty(exports.HTMLBodyElement.prototype, `on${type}`, {
    configurable: true,
    get: () => globalThis[`on${type}`],
    set(handler) {
      globalThis[`on${type}`] = handler;
    },
  });
}

exports.HTMLTemplateElement = class extends HTMLElement {
  _contents = new DocumentFragment(); // What stands in for its children in markup and in copies.

  get content() {
    return this._contents;
  }

  _childrenChanged() {
    this.content.append(...this._children);
  }
};

exports.HTMLDialogElement = class extends HTMLElement {
  returnValue = "";

  show() {
    this.open = true;
  }

  showModal() {
    this.show();
  }

  close(result = this.returnValue) {
    if (!this.open) return;
    [this.open, this.returnValue] = [false, String(result)];
    queueTask(() => fire(this, "close"));
  }
};
reflect(exports.HTMLDialogElement, { open: "boolean" });

// Old code parses a URL by giving it to one of these.
exports.HTMLAnchorElement = class extends HTMLElement {};
reflect(exports.HTMLAnchorElement, { href: "url", target: "string", download: "string" });
for (const part of ["origin", "protocol", "host", "hostname", "port", "pathname", "search", "hash"]) {
  Object.defineProperty(exports.HTMLAnchorElement.prototype, part, {
    get() {
      return require("net/url").URL.parse(this.href)?.[part] ?? "";
    },
  });
}

class Control extends HTMLElement {
  #value = null;

  get value() {
    return this.#value ?? this._initialValue();
  }

  set value(text) {
    this.#value = String(text ?? "");
  }

  get form() {
    return this.closest("form");
  }

  _reset() {
    this.#value = null;
  }

  _initialValue() {
    return this.getAttribute("value") ?? (this._tag === "input" ? "" : this.textContent);
  }
}
reflect(Control, { name: "string", type: "string", disabled: "boolean" });

class TextControl extends Control {
  checked = false;

  get valueAsNumber() {
    return Number.parseFloat(this.value);
  }

  select() {}

  setSelectionRange() {}

  _attributeChanged(name, value) {
    if (name === "checked") this.checked = value !== null;
  }

  _reset() {
    super._reset();
    this.checked = this.hasAttribute("checked");
  }

  _activate() {
    if (this.type !== "checkbox" && this.type !== "radio") return;
    const group =
      this.type === "radio" && this.name ? this.getRootNode()._search((each) => each.name === this.name) : [];
    for (const each of group) if (each.form === this.form) each.checked = false;
    this.checked = this.type === "radio" || !this.checked;
    for (const type of ["input", "change"]) fire(this, type, { bubbles: true });
  }

  _typed(key) {
    if (key === "Backspace") this.value = [...this.value].slice(0, -1).join("");
    else if ([...key].length === 1) this.value += key;
    else return;
    fire(this, "input", { bubbles: true, data: key }, require("dom/ui_events").InputEvent);
  }
}
reflect(TextControl, { placeholder: "string", min: "string", max: "string", step: "string" });

exports.HTMLInputElement = class extends TextControl {};
exports.HTMLTextAreaElement = class extends TextControl {};
exports.HTMLButtonElement = class extends Control {};
exports.HTMLOptionElement = class extends Control {};
exports.HTMLSelectElement = class extends Control {
  get options() {
    return Object.defineProperty(this.getElementsByTagName("option"), "add", { value: (option) => this.add(option) });
  }

  get selectedIndex() {
    return this.options.findIndex((option) => option.value === this.value);
  }

  set selectedIndex(index) {
    this.value = this.options[index]?.value;
  }

  add(option) {
    this.append(option);
  }

  _initialValue() {
    return (this.options.find((option) => option.hasAttribute("selected")) ?? this.options[0])?.value ?? "";
  }
};

// The controls of a form that share a name.
class RadioNodeList extends NodeList {
  get value() {
    return this.find((each) => each.checked)?.value ?? "";
  }
}

exports.HTMLFormElement = class extends HTMLElement {
  get elements() {
    const controls = this.querySelectorAll("button, input, select, textarea");
    return controls._named((group) => (group.length > 1 ? RadioNodeList.from(group) : group[0]));
  }

  reset() {
    if (fire(this, "reset", { bubbles: true, cancelable: true })) for (const each of this.elements) each._reset();
  }
};

exports.Option = function (text = "", value = undefined, selected = false) {
  const option = Object.assign(new exports.HTMLOptionElement("option"), { textContent: text });
  if (value !== undefined) option.setAttribute("value", value);
  option.toggleAttribute("selected", Boolean(selected));
  return option;
};

for (const [name, Class] of Object.entries(exports)) Object.defineProperty(Class, "name", { value: name });
