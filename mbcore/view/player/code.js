// The pseudocode. The procedure at work is open, under the lines that called it.

class Code {
  constructor(root) {
    this.root = root;
  }

  draw({ playback, step, outer, position: { path, quiz } }) {
    // Which line comes next would answer the question, so only its procedure is shown.
    if (quiz) step = { line: playback.main.steps[path[0] + 1].line.slice(0, 1) };
    const callers = outer.map((step) => step.asks);
    const [outermost] = callers[0] ?? step.line ?? [0];
    const called = playback.code[0][1].findIndex((text) => text.includes(playback.code[outermost][0]));
    if (outermost && called >= 0) callers.unshift([0, called]);
    this.root.replaceChildren();
    const [open, line] = step.line ?? callers.pop() ?? [];
    for (const [i, j] of callers) this.list(playback.code[i], j, "caller", true);
    if (open !== undefined) this.list(playback.code[open], line, "now");
    else playback.code.forEach((listing) => this.list(listing));
    const now = this.root.querySelector(".now");
    this.root.scrollTop = now ? now.offsetTop + 2 * now.offsetHeight - this.root.clientHeight : 0;
  }

  list([title, lines], marked, mark, only = false) {
    const listing = add(this.root, "section");
    add(listing, "h4", "", title);
    lines.forEach((text, j) => {
      if (only && j !== marked) return;
      const row = add(listing, "p", j === marked ? mark : "", text.trim());
      row.style.setProperty("--depth", only ? 0 : text.search(/\S/) / 2);
      if (row.className === "now") row.ariaCurrent = "step";
    });
  }
}
