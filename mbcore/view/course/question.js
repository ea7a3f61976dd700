// Shows a question, takes a guess, and reveals the answer. Python wrote and escaped every sentence.
// `host.guessed(text)` hears of a guess, or of null; `host.next()` leads on. The rest is the player's.

class QuestionView {
  constructor(root) {
    const part = (name) => root.querySelector(`.mb-${name}`);
    Object.assign(this, { root, asked: part("asked"), graphs: part("graphs"), still: part("still"), player: part("player") });
    this.marks = new Map();
    this.asked.onclick = ({ target }) => this.press(target.closest("button")?.dataset ?? {});
    const anywhere = (event) => {
      if (!root.isConnected) return document.removeEventListener("keydown", anywhere);
      if (event.target.matches("body, section") || event.composedPath().includes(root)) this.key(event);
    };
    document.addEventListener("keydown", anywhere);
  }

  update(data, host) {
    const earlier = this.data;
    Object.assign(this, { data, host, question: data.question });
    if (data.question.id !== earlier?.question.id || data.guess !== earlier.guess || data.exercise !== earlier.exercise) {
      this.guess = this.read(data.guess);
      this.picked = new Set();
    }
    this.draw();
  }

  // A guess is written "2-0.a1b2c3": the choices, then the question for which they were made.
  read(text) {
    const [, picks, id] = /^(\d+(?:-\d+)*)(?:\.(\w+))?$/.exec(text ?? "") ?? [];
    const guess = picks?.split("-").map(Number);
    return guess?.every((i) => this.question.choices[i]) && (id ?? this.question.id) === this.question.id ? guess : null;
  }

  press({ pick, go }) {
    if (pick !== undefined) this.pick(+pick);
    else if (go === "next") this.host.next();
    else if (go) this.settle(go === "check" ? [...this.picked] : null);
  }

  pick(i) {
    if (!this.question.several) return this.settle([i]);
    if (!this.picked.delete(i)) this.picked.add(i);
    const focused = this.asked.querySelector(":focus");
    this.draw();
    if (focused) this.asked.querySelector(`[data-pick="${i}"]`).focus();
  }

  settle(guess) {
    Object.assign(this, { guess, picked: new Set() });
    if (guess && !this.marks.has(this.data.exercise)) this.marks.set(this.data.exercise, this.isRight());
    this.draw();
    (this.player.hidden ? this.root : this.player).focus({ preventScroll: true });
    this.host.guessed(guess && `${guess.join("-")}.${this.question.id}`);
  }

  // Numbers answer. After that, → steps the player or, where there is none, leads on.
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || !this.player.hidden) return;
    if (!this.guess && this.question.choices[event.key - 1]) this.pick(event.key - 1);
    else if (this.guess && this.data.onward && ["ArrowRight", "PageDown"].includes(event.key)) this.host.next();
    else return;
    event.preventDefault();
  }

  isRight() {
    return `${this.guess.toSorted((a, b) => a - b)}` === `${this.question.answer}`;
  }

  draw() {
    this.asked.replaceChildren();
    if (this.guess) this.reveal();
    else this.ask();
    this.show(this.guess ? this.question.after : this.question.before);
  }

  ask() {
    const { text, choices, several } = this.question;
    if (text) add(this.asked, "p", choices.length ? "" : "mb-absent").innerHTML = text;
    if (!choices.length) return;
    const row = add(this.asked, "div", "mb-choices");
    choices.forEach((innerHTML, i) => {
      const button = Object.assign(add(row, "button"), { innerHTML, ariaPressed: several ? this.picked.has(i) : null });
      button.dataset.pick = i;
    });
    if (several) Object.assign(add(row, "button", "mb-lead", "Check"), { disabled: !this.picked.size }).dataset.go = "check";
  }

  reveal() {
    const { choices, answer, several, reveal } = this.question;
    const named = (picks) => picks.map((i) => choices[i]).join(", ");
    const [missed, extra] = [answer.filter((i) => !this.guess.includes(i)), this.guess.filter((i) => !answer.includes(i))];
    const faults = [missed.length && `You missed ${named(missed)}.`, extra.length && `Leave out ${named(extra)}.`];
    const verdict = this.isRight() ? `<em>✓ Right:</em> <strong>${named(answer)}.</strong>`
      : several ? `<em>✗ Not quite.</em> ${faults.filter(Boolean).join(" ")}`
      : `<em>✗ The answer is:</em> <strong>${named(answer)}.</strong>`;
    const block = add(this.asked, "div", `mb-reveal ${this.isRight() ? "" : "mb-wrong"}`);
    add(block, "p").innerHTML = `${verdict} ${reveal}`;
    const row = add(block, "div", "mb-choices");
    if (this.data.exercise) add(row, "button", "mb-lead", "Next exercise").dataset.go = "next";
    add(row, "button", "mb-quiet", "Ask again").dataset.go = "again";
    const right = [...this.marks.values()].filter(Boolean).length;
    if (this.data.exercise && this.marks.size) add(row, "small", "", `${right} of ${this.marks.size} right`);
  }

  show({ graphs, html, playback, start }) {
    const { data, host, question } = this;
    [this.graphs.hidden, this.still.hidden, this.player.hidden] = [!graphs, !html, !playback];
    this.still.innerHTML = html ?? "";
    if (graphs && question.several && !this.guess) this.showPickable(graphs);
    else if (graphs) drawGraphs(this.graphs, graphs);
    if (playback) {
      const { more, zoom, height } = data;
      play(this.player, { playback, more, zoom, height, start: data.start ?? start, fills: true }, host);
    } else this.player.player?.retire();
  }

  // Where several must be picked, each choice is the name of a node.
  showPickable(graphs) {
    const names = [...this.asked.querySelectorAll("[data-pick]")].map((button) => button.textContent);
    const dressed = (node) => (this.picked.has(names.indexOf(node.name)) ? { ...node, marks: ["picked"] } : node);
    const panels = graphs.panels.map((panel) => ({ ...panel, nodes: panel.nodes.map(dressed) }));
    drawGraphs(this.graphs, { ...graphs, panels }, { pick: (name) => names.includes(name) && this.pick(names.indexOf(name)) });
  }
}

function ask(root, data, host) {
  (root.view ??= new QuestionView(root)).update(data, host);
}
