// Making elements. Names only ever reach the page as text.

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function addShape(parent, tag, attributes = {}) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

// A sentence encloses each name in two control characters: see wording/phrases.py.
const marked = (name) => `\x02${name}\x03`;

function say(element, sentence = "") {
  element.replaceChildren();
  sentence.replaceAll("(p = ", "(p\u00a0=\u00a0").split(/[\x02\x03]/).forEach((part, i) => add(element, i % 2 ? "b" : "span", "", part));
}

function addChip(parent, name) {
  const chip = add(parent, "button");
  add(chip, "span", "", name);
  Object.assign(chip, { title: name, tabIndex: -1 }).dataset.name = name;
  return chip;
}

const onPhone = matchMedia("(max-width: 600px)");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
