// The graph: true edges in grey, what the method believes in colour, and the test under way.

const MOST_PROBES = 6;
const TIGHTEST = 0.78;
const MARGIN = 56;

class Stage {
  constructor(root, legend) {
    Object.assign(this, { root, legend, spots: new Map() });
    this.layer = add(root, "div", "layer");
    const svg = addShape(this.layer, "svg");
    this.lines = addShape(svg, "g");
    new ResizeObserver(() => this.view && this.resize()).observe(root);
    this.layer.onkeydown = (event) => this.walk(event);
  }

  // Only a new picture glides into place. A new size, the first included, is taken at once.
  resize() {
    this.place(this.view.run.picture);
    this.drawLines(this.view);
    for (const glide of this.layer.getAnimations({ subtree: true })) glide.finish();
  }

  draw(view) {
    const { run, state, active, given } = view;
    if (run.picture !== this.view?.run.picture) this.place(run.picture);
    this.view = view;
    const entry = active.find((name) => this.spots.has(name)) ?? run.target;
    for (const [name, spot] of this.spots) {
      const chip = spot.firstChild;
      chip.className = dress(name, view);
      chip.tabIndex = name === entry ? 0 : -1;
      chip.ariaLabel = `${name}: ${name === run.target ? "target" : (state.places.get(name) ?? "other")}. Why?`;
      spot.classList.toggle("active", active.includes(name));
      spot.dataset.tag = given.includes(name) ? "known" : name === run.watched ? "first target" : "";
    }
    this.drawLines(view);
    this.drawLegend(view);
  }

  place(picture) {
    const { at, bends, frame } = onPhone.matches ? picture.narrow : picture.wide;
    const squeeze = this.fit(frame);
    const ruler = new OffscreenCanvas(1, 1).getContext("2d");
    ruler.font = `600 14px ${getComputedStyle(this.root).fontFamily}`;
    this.at = new Map(picture.nodes.map(([name, width], i) => [name, { x: at[i][0], y: at[i][1] * squeeze, width }]));
    this.bends = new Map(bends.map(([a, b, x, y]) => [pair(a, b), { x, y: y * squeeze }]));
    for (const [name, spot] of this.spots) if (!this.at.has(name)) spot.remove(), this.spots.delete(name);
    for (const [name, { x, y, width }] of this.at) {
      if (!this.spots.has(name)) addChip(this.spots.set(name, add(this.layer, "div", "spot")).get(name), name);
      // Widths are planned for the app's font. Another is set smaller before a name is cut.
      const size = Math.max(10.5, Math.min(14, (14 * (width - 15)) / ruler.measureText(name).width));
      this.spots.get(name).style.cssText = `left:${x}px;top:${y}px;width:${width}px;font-size:${size}px`;
    }
  }

  // A tall picture first has its rows drawn closer, and only then its names smaller.
  fit([left, top, right, bottom]) {
    const { clientWidth: width, clientHeight: height } = this.root;
    const room = onPhone.matches ? 40 : 16; // For lines that bend round the outside.
    const [across, rows] = [Math.min(1.15, (width - 12) / (right - left + room)), Math.max(1, bottom - top - 28)];
    const squeeze = Math.max(TIGHTEST, Math.min(1, (height / across - MARGIN) / rows));
    const scale = Math.max(0, Math.min(across, height / (rows * squeeze + MARGIN)));
    const [x, y] = [(width - scale * (left + right)) / 2, (height - scale * squeeze * (top + bottom)) / 2];
    this.layer.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    return squeeze;
  }

  drawLines({ run, state, test, active, against }) {
    this.lines.replaceChildren();
    const { learnt } = state;
    for (const [name, place] of learnt ? [] : state.places) {
      const kind = state.marks?.get(name)?.includes("false_positive") ? "false_positive" : state.badges.get(name);
      const ends = { member: [run.target], spouse: state.via.get(name) }[place] ?? [];
      for (const end of ends) this.line(name, end, `found ${kind === "removed" ? "" : (kind ?? "")}`);
    }
    for (const [a, b] of run.picture.edges) this.line(a, b, learnt ? "beneath" : "true", !learnt);
    for (const [a, b, directed] of learnt?.values() ?? []) this.line(a, b, directed ? "directed" : "learnt", directed);
    if (active.length <= MOST_PROBES) for (const name of active) this.line(name, against, `probe ${test?.[5] ?? ""}`);
  }

  line(a, b, kind, arrow = false) {
    const [from, to] = [this.at.get(a), this.at.get(b)];
    if (!from || !to || a === b) return;
    const bow = kind.startsWith("probe") ? Math.max(0.2, 34 / Math.hypot(to.x - from.x, to.y - from.y)) : 0;
    const via = this.bends.get(pair(a, b)) ?? {
      x: (from.x + to.x) / 2 + bow * (to.y - from.y),
      y: (from.y + to.y) / 2 - bow * (to.x - from.x),
    };
    const [start, end] = [rim(from, via), rim(to, via)];
    const group = addShape(this.lines, "g", { class: kind });
    addShape(group, "path", { d: `M${start.x} ${start.y}Q${via.x} ${via.y} ${end.x} ${end.y}` });
    const turn = (Math.atan2(end.y - via.y, end.x - via.x) * 180) / Math.PI;
    if (arrow) addShape(group, "polygon", { points: "0,0 -9,4 -9,-4", transform: `translate(${end.x} ${end.y}) rotate(${turn})` });
  }

  drawLegend({ playback }) {
    const assumed = this.legend.nextElementSibling;
    assumed.textContent = playback.assumed;
    assumed.style.visibility = this.lines.querySelector(".directed") ? "" : "hidden";
    this.legend.replaceChildren();
    const drawn = { true: "true edge", beneath: "true edge", found: "link found", learnt: "learnt edge", probe: "tested" };
    for (const [kind, words] of Object.entries(drawn)) {
      if (!this.lines.querySelector(`.${kind}`)) continue;
      const entry = add(this.legend, "span");
      addShape(addShape(addShape(entry, "svg"), "g", { class: kind }), "path", { d: "M3 6H21" });
      entry.append(words);
    }
    for (const key of ["correct", "false_positive", "false_negative"]) {
      if (!this.layer.querySelector(`.mb-node.${key}`)) continue;
      const entry = add(this.legend, "span");
      add(entry, "i", "", playback.marks[key].glyph).style.background = `var(--mb-${key})`;
      entry.append(playback.marks[key].label);
    }
  }

  // While a node has the focus, the arrow keys go from node to node.
  walk(event) {
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const names = [...this.at].sort(([, a], [, b]) => a.y - b.y || a.x - b.x).map(([name]) => name);
    const next = names.at((names.indexOf(event.target.dataset.name) + by) % names.length);
    this.spots.get(next).firstChild.focus({ preventScroll: true });
  }
}

// Where the line from a node's centre towards a point leaves its box.
function rim({ x, y, width }, towards) {
  const [dx, dy] = [towards.x - x, towards.y - y];
  const share = Math.min(1, (width / 2 + 3) / Math.abs(dx), 17 / Math.abs(dy));
  return { x: x + share * dx, y: y + share * dy };
}
