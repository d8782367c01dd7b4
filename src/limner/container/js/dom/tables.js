// Tables, whose rows and cells scripts make and find by number.
const { DOMException } = require("core/exception");
const { HTMLElement } = require("dom/element");
const { NodeList } = require("dom/node");
const { createElement } = require("dom/registry");

const childrenOf = (element, tags) => NodeList.from(element.children.filter((each) => tags.test(each._tag)));

function checked(index, most) {
  if (index < -1 || index > most) throw new DOMException(`The index ${index} is out of range.`, "IndexSizeError");
  return index | 0;
}

// `holder` gives the parent for the first of the list.
function insertAt(list, index, tag, holder) {
  const [next, made] = [list[checked(index, list.length)], createElement(tag)];
  return (next?._parent ?? list.at(-1)?._parent ?? holder()).insertBefore(made, next);
}

const deleteAt = (list, index) => list.at(checked(index, list.length - 1))?.remove();

class HTMLTableSectionElement extends HTMLElement {
  get rows() {
    return childrenOf(this, /^tr$/);
  }

  insertRow(index = -1) {
    return insertAt(this.rows, index, "tr", () => this._rowHolder?.() ?? this);
  }

  deleteRow(index) {
    deleteAt(this.rows, index);
  }
}

class HTMLTableElement extends HTMLTableSectionElement {
  get tBodies() {
    return childrenOf(this, /^tbody$/);
  }

  get rows() {
    const parts = [/^thead$/, /^(tbody|tr)$/, /^tfoot$/].flatMap((tags) => [...childrenOf(this, tags)]);
    return NodeList.from(parts.flatMap((each) => each.rows ?? each));
  }

  createTBody() {
    return this.appendChild(createElement("tbody"));
  }

  _rowHolder() {
    return this.tBodies.at(-1) ?? this.createTBody();
  }
}

class HTMLTableRowElement extends HTMLElement {
  get cells() {
    return childrenOf(this, /^t[dh]$/);
  }

  get rowIndex() {
    return this.closest("table")?.rows.indexOf(this) ?? -1;
  }

  insertCell(index = -1) {
    return insertAt(this.cells, index, "td", () => this);
  }

  deleteCell(index) {
    deleteAt(this.cells, index);
  }
}

class HTMLTableCellElement extends HTMLElement {
  get cellIndex() {
    return this._parent?.cells?.indexOf(this) ?? -1;
  }
}

module.exports = { HTMLTableElement, HTMLTableSectionElement, HTMLTableRowElement, HTMLTableCellElement };
