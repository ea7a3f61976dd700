// Draws the payload of drawing.py: panels side by side, over one legend and one line of text.

class GraphGroup {
  constructor(root) {
    this.root = root;
    root.classList.add("mb-graphs");
    this.grid = element("div", "mb-panels", root);
    this.legend = element("div", "mb-legend", root);
    this.note = element("p", "mb-note", root);
    this.probe = element("i", "", root);
    this.ruler = document.createElement("canvas").getContext("2d");
    this.panels = [];
  }

  draw(data, actions) {
    Object.assign(this, { data, actions, colours: {}, font: getComputedStyle(this.probe).fontFamily });
    const drawn = JSON.stringify([data, this.colour("other")]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    this.grid.style.gridTemplateColumns = `repeat(${data.columns}, 1fr)`;
    while (this.panels.length > data.panels.length) this.panels.pop().destroy();
    while (this.panels.length < data.panels.length) this.panels.push(new GraphPanel(this.grid, this));
    this.panels.forEach((panel, i) => panel.draw(data.panels[i], data.height));
    this.drawLegend();
    this.say("");
  }

  drawLegend() {
    const { marks, legend, edgeLegend } = this.data;
    this.legend.replaceChildren();
    for (const key of legend) {
      const base = { removed: "other", recovered: "selected", unverified: "selected" }[key] ?? "";
      const chip = element("span", `mb-node ${base} ${key}`, this.legend, marks[key].label);
      chip.title = marks[key].meaning;
    }
    for (const [key, words] of edgeLegend) {
      element("span", "", this.legend, words).insertAdjacentHTML(
        "afterbegin",
        `<svg width="28" height="6"><path d="M0 3H28" stroke-width="2" stroke="${this.colour(key)}"
          stroke-dasharray="${marks[key].dashes}"/></svg>`,
      );
    }
  }

  // A canvas cannot read light-dark(), so ask the browser what it came to.
  colour(mark) {
    if (!this.colours[mark]) {
      this.probe.style.color = `var(--mb-${mark})`;
      this.colours[mark] = getComputedStyle(this.probe).color;
    }
    return this.colours[mark];
  }

  // Widths are planned for the app's font; a wider one is set smaller before a name is cut.
  fontSize({ name, width }) {
    this.ruler.font = `600 14px ${this.font}`;
    return Math.max(10.5, Math.min(14, (14 * (width - 17)) / this.ruler.measureText(name).width));
  }

  describe({ name, marks, note }) {
    const labels = marks.map((key) => this.data.marks[key].label).join(", ");
    return `${name}${labels && ": "}${labels}. ${note}`.trim();
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
  }

  say(text) {
    this.note.textContent = text || this.data.hint;
    this.note.classList.toggle("about", Boolean(text));
  }

  act(name, asking) {
    (asking ? this.actions.ask : this.actions.pick)?.(name);
  }
}

// `actions.pick` hears of a click or Enter on a node; `actions.ask` of a right click, or Shift.
function drawGraphs(root, data, actions = {}) {
  (root.group ??= new GraphGroup(root)).draw(data, actions);
}
