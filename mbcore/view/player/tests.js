// The single tests behind a step, as a table.

class Tests {
  constructor(root) {
    this.root = root;
  }

  draw({ playback, step, tests, position, canFetch }) {
    const { root } = this;
    if (!tests || tests !== this.tests) this.fill(playback, step, tests, canFetch);
    this.tests = tests;
    root.querySelector(".now")?.classList.remove("now");
    const now = root.querySelector(`[data-test="${position.test}"]`);
    now?.classList.add("now");
    if (now) now.closest("div").scrollTop = now.offsetTop - 2 * now.offsetHeight;
  }

  fill(playback, step, tests, canFetch) {
    const { root } = this;
    root.replaceChildren();
    if (step.against === undefined || tests?.rows.length === 0 || !(tests || canFetch)) return;
    const heading = add(root, "h4");
    if (!tests) return (add(heading, "button", "door", "Show the tests behind this step").dataset.do = "fetch");
    const { rows, whole } = tests;
    const alone = rows.every(([name]) => name === rows[0][0]);
    const count = `${whole ? "" : "First "}${rows.length} test${rows.length > 1 ? "s" : ""}`;
    say(heading, `${count}${alone ? ` of ${marked(rows[0][0])}` : ` against ${marked(step.against)}`}${rows[0][4] && ", with p"}`);
    const table = add(add(root, "div"), "table");
    rows.forEach(([name, given, , , p, outcome, objection], i) => {
      const row = add(table, "tr", outcome);
      row.dataset.test = i;
      const cell = add(row, "td");
      if (!alone) add(cell, "b", "", `${name} `);
      if (alone || given.length) cell.append(`given ${given.join(", ") || "nothing"}`);
      add(row, "td", "", p).title = "p-value";
      const verdict = add(row, "td", "", outcome);
      if (objection) add(verdict, "i", "mistake").title = "The true graph disagrees";
    });
  }
}

// The sentence and the figures of one test. Python wrote the words; this fills in the names.
function tell(playback, against, [name, given, statistic, df, p, outcome]) {
  const fields = { x: marked(name), target: marked(against), given: given.map(marked).join(", "), p };
  const template = `${playback.questions[given.length ? "given" : "alone"]} ${playback.answers[outcome]}`;
  const sentence = template.replace(/\{(\w+)\}/g, (_, field) => fields[field]);
  return [sentence, statistic && `${playback.symbol} = ${statistic}, df = ${df}.`];
}
