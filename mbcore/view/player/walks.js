// SA-DCMB's walks on the map of k: k_or runs across and k_and upwards, a cell for each re-check.

const MAP = { left: 46, top: 8, width: 400, height: 270 };

class Walks {
  constructor(root) {
    this.root = root;
  }

  draw({ playback, run, position }) {
    if (playback.map !== this.map) this.build(playback.map);
    const moves = run.steps.slice(0, position.path[0] + 1).flatMap((step) => (step.walk?.cell ? [step.walk] : []));
    for (const layer of this.layers) layer.replaceChildren();
    for (const move of moves) this.drawMove(move, moves.at(-1).walk ?? move.walk);
    const now = moves.at(-1);
    this.walker.style.display = now ? "" : "none";
    if (now) {
      const [x, y] = this.centre(now.kind === "refuse" ? now.origin : now.cell);
      this.walker.style.translate = `${x}px ${y}px`;
      this.walker.setAttribute("class", `walker ${now.kind}`);
    }
    this.report(moves);
  }

  centre([i, j], walk = 1) {
    const { scores } = this.map;
    const [w, h] = [MAP.width / scores.length, MAP.height / scores[0].length];
    // Each walk keeps to its own lane, so that they can cross the same cell.
    const lane = (walk - 1) * Math.min(9, w / 4, h / 4);
    return [MAP.left + (i + 0.5) * w + lane, MAP.top + MAP.height - (j + 0.5) * h + lane];
  }

  drawMove({ kind, walk, origin, cell }, current) {
    if (kind === "best" || kind === "stop") return;
    const [[x0, y0], [x1, y1]] = [this.centre(origin, walk), this.centre(cell, walk)];
    const look = { class: kind, style: `--walk:${this.map.colours[walk]}`, opacity: walk === current ? 1 : 0.45 };
    const [halo, track, group] = this.layers.map((layer) => addShape(layer, "g", look));
    if (kind === "start") {
      addShape(group, "circle", { cx: x0, cy: y0, r: 8 });
      return (addShape(group, "text", { x: x0, y: y0 + 4 }).textContent = walk + 1);
    }
    addShape(halo, "path", { class: "halo", d: `M${x0} ${y0}L${x1} ${y1}` });
    addShape(track, "path", { class: "track", d: `M${x0} ${y0}L${x1} ${y1}` });
    if (kind !== "move") addShape(group, "path", { class: "peak", d: `M${x0} ${y0 - 8}l7 12h-14z` });
    if (kind === "refuse") addShape(group, "path", { class: "cross", d: `M${x1 - 5} ${y1 - 5}l10 10m0-10l-10 10` });
  }

  build(map) {
    this.map = map;
    this.root.replaceChildren();
    const svg = addShape(this.root, "svg", { viewBox: "0 0 456 322", role: "img", "aria-label": "The map of k" });
    const { scores, summit } = map;
    const all = scores.flat();
    const [low, high] = [all.reduce((a, b) => Math.min(a, b)), scores[summit[0]][summit[1]]];
    const canvas = Object.assign(document.createElement("canvas"), { width: scores.length, height: scores[0].length });
    const ink = canvas.getContext("2d");
    scores.forEach((column, i) => column.forEach((score, j) => {
      ink.fillStyle = map.scale[high > low ? Math.round((3 * (score - low)) / (high - low)) : 1];
      ink.fillRect(i, canvas.height - 1 - j, 1, 1);
    }));
    const box = { x: MAP.left, y: MAP.top, width: MAP.width, height: MAP.height };
    addShape(svg, "image", { ...box, href: canvas.toDataURL(), preserveAspectRatio: "none" });
    this.label(svg, low, high);
    this.layers = [0, 1, 2].map(() => addShape(svg, "g"));
    const [x, y] = this.centre(summit);
    addShape(svg, "text", { class: "summit", x, y: y - Math.min(14, MAP.height / canvas.height / 2 - 8) + 5 }).textContent = "★";
    this.walker = addShape(svg, "circle", { r: 14 });
    this.side = add(this.root, "div", "thermometers");
    this.highest = high;
  }

  label(svg, low, high) {
    const { scores, measure } = this.map;
    const write = (text, x, y, more = {}) => (addShape(svg, "text", { x, y, ...more }).textContent = text);
    const [across, up] = [scores.length, scores[0].length];
    const ticks = (n) => [...Array(n).keys()].filter((i) => n <= 9 || i % Math.ceil(n / 7) === 0);
    const k = (i, n) => (n > 1 ? +(i / (n - 1)).toFixed(2) : "any");
    for (const i of ticks(across)) write(k(i, across), this.centre([i, 0])[0], 293);
    for (const j of ticks(up)) write(k(j, up), 31, this.centre([0, j])[1] + 4);
    const range = high > low ? `darker is better, from ${low} to ${high}` : `${high} in every cell`;
    write(`k_or →     ${measure}: ${range}`, 232, 313);
    write("k_and →", -143, 10, { transform: "rotate(-90)" });
    if (across > 12 || up > 7) return;
    scores.forEach((column, i) => column.forEach((score, j) => {
      const [x, y] = this.centre([i, j]);
      const [width, height] = [MAP.width / across, MAP.height / up];
      addShape(svg, "rect", { x: x - width / 2, y: y - height / 2, width, height });
      write(score, x - width / 2 + 3, y + height / 2 - 4, { class: "score" });
    }));
  }

  report(moves) {
    const { colours, temperatures: [cold, hot] } = this.map;
    this.side.replaceChildren();
    colours.forEach((colour, walk) => {
      const own = moves.filter((move) => move.walk === walk);
      const heat = own.at(-1)?.temperature ?? hot;
      const entry = add(this.side, "section", own.length ? "" : "waiting");
      entry.style.cssText = `--walk:${colour};--heat:${(100 * heat) / hot}%;--cold:${(100 * cold) / hot}%`;
      add(add(entry, "h4", "", `Walk ${walk + 1}`), "span", "", `temperature ${Math.round(heat)}`);
      add(entry, "div", "heat");
      const best = Math.max(...own.filter((move) => move.kind !== "refuse").map((move) => move.score));
      add(entry, "p", "", own.length ? `best J so far ${best.toFixed(1)}` : "not yet started");
    });
    const key = ["━ move, no worse", "┅ worse, accepted", "✕ worse, refused", "▲ local optimum", `★ best of the whole map, ${this.highest}`];
    for (const words of key) add(this.side, "p", "", words);
  }
}
