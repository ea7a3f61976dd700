// One picture. vis-network draws the edges and handles the pointer; each node is a real button laid
// over its canvas, so that it has sharp text, keyboard focus and a spoken name.

const PHONE = matchMedia("(max-width: 600px)");
const PHONE_WIDTH = 340;

function element(tag, className, parent, text = "") {
  const made = Object.assign(document.createElement(tag), { className, textContent: text });
  return parent.appendChild(made);
}

class GraphPanel {
  constructor(parent, group) {
    this.group = group;
    this.figure = element("figure", "mb-panel", parent);
    const caption = element("figcaption", "", this.figure);
    this.title = element("b", "", caption);
    this.subtitle = element("span", "", caption);
    const tools = element("div", "mb-tools", caption);
    for (const [path, label, onclick] of [
      ["M2 7h10", "Zoom out", () => this.zoom(1 / 1.3)],
      ["M2 7h10M7 2v10", "Zoom in", () => this.zoom(1.3)],
      ["M2 3.5h10v7H2z", "Fit the picture", () => group.panels.forEach((panel) => panel.fit())],
      ["M2 5V2h3M9 2h3v3M12 9v3H9M5 12H2V9", "Full screen", () => group.toggleFullScreen()],
    ]) {
      const innerHTML = `<svg viewBox="0 0 14 14"><path d="${path}"/></svg>`;
      Object.assign(element("button", "", tools), { title: label, ariaLabel: label, onclick, innerHTML });
    }
    this.stage = element("div", "mb-stage", this.figure);
    this.canvas = element("div", "mb-canvas", this.stage);
    this.layer = element("div", "mb-layer", this.stage);
    this.buttons = new Map();
    // The wheel scrolls the page; with Ctrl, or as a pinch, it zooms.
    this.stage.addEventListener("wheel", (e) => e.ctrlKey || e.stopPropagation(), true);
    this.leaveSwipes();
    this.network = new vis.Network(this.canvas, {}, {
      physics: false,
      autoResize: false,
      layout: { improvedLayout: false },
      interaction: { hover: true, selectConnectedEdges: false },
      nodes: { shape: "box", label: " ", margin: 1, borderWidth: 0, color: "transparent", chosen: false },
    });
    this.canvas.firstChild.tabIndex = -1; // The keyboard goes to the nodes.
    this.listen();
    this.observer = new ResizeObserver(() => (this.narrow === PHONE.matches ? this.fit() : this.arrange()));
    this.observer.observe(this.stage);
  }

  // A finger scrolls the page, and a tap picks a node. Only a picture that was zoomed takes drags.
  leaveSwipes() {
    const { stage } = this;
    let tapping = false;
    stage.addEventListener("pointerdown", (event) => {
      tapping = event.pointerType === "touch" && !stage.classList.contains("zoomed");
      if (tapping) event.stopPropagation();
    }, true);
    stage.addEventListener("click", (event) => {
      if (!tapping || !event.detail) return;
      const node = this.data.nodes[this.network.getNodeAt({ x: event.offsetX, y: event.offsetY })];
      this.point(node);
      if (node) this.group.act(node.name, false);
    });
  }

  listen() {
    const { network, group } = this;
    network.on("afterDrawing", (pen) => (this.follow(), this.drawCircles(pen)));
    network.on("click", ({ nodes, event }) => {
      if (nodes.length) group.act(this.data.nodes[nodes[0]].name, event.srcEvent.shiftKey);
    });
    network.on("oncontext", ({ pointer, event }) => {
      const node = this.data.nodes[network.getNodeAt(pointer.DOM)];
      if (!node || !group.actions.ask) return;
      event.preventDefault();
      group.act(node.name, true);
    });
    network.on("hoverNode", ({ node }) => this.point(this.data.nodes[node]));
    network.on("blurNode", () => this.point(null));
    network.on("hoverEdge", ({ edge }) => group.say(this.data.edges[edge].note));
    network.on("blurEdge", () => group.say(""));
    network.on("zoom", () => this.lead());
    network.on("dragging", () => this.lead());
    this.layer.onkeydown = (event) => this.walk(event);
  }

  draw(data, height) {
    Object.assign(this, { data, height });
    this.title.textContent = data.title;
    this.subtitle.textContent = this.subtitle.title = data.subtitle;
    const ids = (this.ids = new Map(data.nodes.map((node, id) => [node.name, id])));
    for (const [name, button] of this.buttons) {
      if (!ids.has(name)) button.remove(), this.buttons.delete(name);
    }
    const focused = this.layer.querySelector(":focus")?.dataset.name;
    const entry = data.nodes.find((n) => (ids.has(focused) ? n.name === focused : n.marks.includes("target")));
    data.nodes.forEach((node) => this.dress(node, node === (entry ?? data.nodes[0])));
    this.arrange();
  }

  // On a phone the narrow layout is used, and the panel is as tall as its picture.
  arrange() {
    if (!this.data) return;
    const { data, ids } = this;
    this.narrow = PHONE.matches;
    const { at, bends, frame } = this.narrow ? data.narrow : data.wide;
    const [left, top, right, bottom] = (this.frame = frame);
    const tall = (bottom - top + 16) * Math.min(1, PHONE_WIDTH / (right - left)) + 12;
    this.stage.style.height = `${this.narrow ? tall : this.height}px`;
    this.network.setData({
      nodes: data.nodes.map(({ width }, id) => ({
        id, x: at[id][0], y: at[id][1], widthConstraint: width + 2, heightConstraint: 30,
      })),
      edges: data.edges.map((edge, id) => ({
        id, from: ids.get(edge.source), to: ids.get(edge.target), ...this.stroke(edge, bends[id]),
      })),
    });
    this.fit();
  }

  dress(node, isEntry) {
    if (!this.buttons.has(node.name)) {
      const made = element("button", "", this.layer);
      element("span", "", made, node.name);
      made.dataset.name = node.name;
      this.buttons.set(node.name, made);
    }
    const button = this.buttons.get(node.name);
    button.className = ["mb-node", ...node.marks, node.weight === null ? "" : "weighted"].join(" ");
    button.style.width = `${node.width}px`;
    button.style.fontSize = `${this.group.fontSize(node)}px`;
    button.style.setProperty("--weight", `${100 * node.weight}%`);
    button.tabIndex = isEntry ? 0 : -1;
    button.ariaLabel = this.group.describe(node);
    button.onclick = (event) => this.group.act(node.name, event.shiftKey);
    button.onfocus = () => this.point(node);
    button.onblur = () => this.point(null);
  }

  stroke({ mark, ends, weight }, bend) {
    const { dashes } = this.group.data.marks[mark];
    const faint = mark === "other";
    const head = (end) => ({ enabled: end === "arrow", scaleFactor: 0.6 });
    return {
      color: { color: this.group.colour(mark), opacity: weight === null ? (faint ? 0.7 : 1) : 0.3 + 0.7 * weight },
      width: weight === null ? (faint ? 1.2 : 2) : 0.6 + 3 * weight,
      dashes: dashes.length ? dashes : false,
      arrows: { from: head(ends[0]), to: head(ends[1]) },
      arrowStrikethrough: false,
      smooth: bend ? { type: bend > 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(bend) } : false,
      chosen: false,
    };
  }

  // vis-network's own circles are filled, and these must be hollow.
  drawCircles(pen) {
    this.data?.edges.forEach(({ ends, mark }, id) => {
      const edge = this.network.body.edges[id];
      ends.forEach((end, i) => {
        if (end !== "circle" || !edge) return;
        const node = i ? edge.to : edge.from;
        const { x, y } = edge.edgeType.findBorderPosition(node, pen);
        const out = 4 / Math.hypot(x - node.x, y - node.y);
        const ring = new Path2D();
        ring.arc(x + out * (x - node.x), y + out * (y - node.y), 4.5, 0, 2 * Math.PI);
        Object.assign(pen, { fillStyle: this.group.colour("paper"), strokeStyle: this.group.colour(mark), lineWidth: 2 });
        pen.setLineDash([]);
        pen.fill(ring);
        pen.stroke(ring);
      });
    });
  }

  fit() {
    const { clientWidth: width, clientHeight: height } = this.stage;
    if (!width || !this.data) return;
    const [left, top, right, bottom] = this.frame;
    this.stage.classList.remove("zoomed");
    this.network.setSize(`${width}px`, `${height}px`);
    this.network.moveTo({
      position: { x: (left + right) / 2, y: (top + bottom) / 2 - 2 },
      scale: Math.min(this.narrow ? 1 : Math.max(1.25, height / 400), (width - 16) / (right - left + 12), (height - 12) / (bottom - top + 16)),
    });
    this.network.redraw();
  }

  zoom(by) {
    this.stage.classList.add("zoomed");
    this.network.moveTo({ scale: this.network.getScale() * by });
    this.lead();
  }

  // Bring the panels that share this layout to the same view.
  lead() {
    const view = { position: this.network.getViewPosition(), scale: this.network.getScale() };
    for (const other of this.group.panels) {
      if (other !== this && `${other.frame}` === `${this.frame}`) other.network.moveTo(view);
    }
  }

  follow() {
    const origin = this.network.canvasToDOM({ x: 0, y: 0 });
    this.layer.style.transform = `translate(${origin.x}px, ${origin.y}px) scale(${this.network.getScale()})`;
    for (const [id, { x, y }] of Object.entries(this.network.getPositions())) {
      const button = this.buttons.get(this.data.nodes[id].name);
      if (button) Object.assign(button.style, { left: `${x}px`, top: `${y}px` });
    }
  }

  point(node) {
    this.canvas.style.cursor = node && this.group.actions.pick ? "pointer" : "";
    for (const panel of this.group.panels) {
      panel.buttons.forEach((button, name) => button.classList.toggle("hover", name === node?.name));
    }
    this.group.say(node ? this.group.describe(node) : "");
  }

  // Arrow keys go through the nodes in reading order.
  walk(event) {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const { nodes } = this.data;
    const now = nodes.findIndex((node) => node.name === event.target.dataset.name);
    const next = nodes.at((now + step) % nodes.length);
    event.target.tabIndex = -1;
    Object.assign(this.buttons.get(next.name), { tabIndex: 0 }).focus({ preventScroll: true });
    const position = this.network.getPosition(this.ids.get(next.name));
    const { x, y } = this.network.canvasToDOM(position);
    if (x < 0 || y < 0 || x > this.stage.clientWidth || y > this.stage.clientHeight) {
      this.network.moveTo({ position });
      this.lead();
    }
  }

  destroy() {
    this.observer.disconnect();
    this.network.destroy();
    this.figure.remove();
  }
}
