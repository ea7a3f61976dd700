// Moving through a playback. A position is a path of step numbers, from the main run inwards, and
// perhaps the number of a single test. A step's tests, or its nested run, come before the step.

class Missing {
  constructor(key) {
    this.key = key;
  }
}

const at = (path, test = null) => ({ path, test });

class Cursor {
  constructor(playback, canFetch) {
    Object.assign(this, { playback, canFetch, details: new Map(Object.entries(playback.details)) });
  }

  // With a server to ask, an absent detail interrupts the move. Without one, it is passed over.
  detail(key) {
    if (this.canFetch && !this.details.has(key)) throw new Missing(key);
    return this.details.get(key);
  }

  inner(path) {
    return this.step(path).nested && this.detail(`run:${path.join(".")}`);
  }

  tests(path) {
    return (this.step(path).against !== undefined && this.detail(`tests:${path.join(".")}`)?.rows) || [];
  }

  run(path) {
    return path.length === 1 ? this.playback.main : this.inner(path.slice(0, -1));
  }

  step(path) {
    return this.run(path).steps[path.at(-1)];
  }

  // Stepping by decisions opens only the re-checks that change something.
  opens(path, zoom) {
    return (zoom === "tests" || (zoom === "decisions" && this.step(path).badge)) && this.inner(path);
  }

  next({ path, test }, zoom) {
    const outer = path.slice(0, -1);
    if (zoom === "phases") {
      return this.seek(path[0] - (outer.length || test !== null ? 0 : -1), 1, endsPhase);
    }
    if (test !== null) return at(path, zoom === "tests" && test + 1 < this.tests(path).length ? test + 1 : null);
    if (path.at(-1) + 1 === this.run(path).steps.length) return outer.length ? at(outer) : null;
    const ahead = [...outer, path.at(-1) + 1];
    if (this.opens(ahead, zoom)) return at([...ahead, 0]);
    return at(ahead, zoom === "tests" && this.tests(ahead).length ? 0 : null);
  }

  back({ path, test }, zoom) {
    if (zoom === "phases") return this.seek(path[0] - 1, -1, endsPhase);
    const count = zoom === "tests" ? (test ?? this.tests(path).length) : 0;
    if (count) return at(path, count - 1);
    const inner = test === null && this.opens(path, zoom);
    if (inner) return at([...path, inner.steps.length - 1]);
    while (path.at(-1) === 0) path = path.slice(0, -1);
    return path.length ? at([...path.slice(0, -1), path.at(-1) - 1]) : null;
  }

  seek(from, by, fits) {
    const { steps } = this.playback.main;
    for (let i = from; steps[i]; i += by) if (fits(steps[i])) return at([i]);
    return null;
  }

  // The next step that fits, going round to the start if need be.
  jump({ path }, fits) {
    return this.seek(path[0] + (path.length === 1), 1, fits) ?? this.seek(0, 1, fits);
  }

  // A position is written "12", "12.3" or "12.3t4". A link may hold anything.
  static write({ path, test }) {
    return path.join(".") + (test === null ? "" : `t${test}`);
  }

  read(text) {
    const fits = { correction: isCorrection, mistake: isMistake, end: (step) => step.key === "end" };
    if (Object.hasOwn(fits, text)) return this.seek(0, 1, fits[text]) ?? at([0]);
    const [, steps, test] = /^(\d+(?:\.\d+)*)(?:t(\d+))?$/.exec(text) ?? [];
    const path = [];
    for (const i of steps?.split(".") ?? []) {
      if (!this.run([...path, 0])?.steps?.[+i]) return null;
      path.push(+i);
    }
    if (!path.length || (test && !this.tests(path)[+test])) return null;
    return at(path, test ? +test : null);
  }

  // The same step in another playback or, if it has gone, the last before it that is still there.
  carry({ path, test }, before) {
    const found = [];
    for (let depth = 1; depth <= path.length; depth++) {
      const run = this.run([...found, 0]);
      if (!run) return at(found);
      const places = new Map(run.steps.map((step, i) => [step.key, i]));
      const passed = before.run(path.slice(0, depth)).steps.slice(0, path[depth - 1] + 1);
      const last = passed.findLast((step) => places.has(step.key));
      found.push(places.get(last.key));
      if (last !== passed.at(-1)) return at(found);
    }
    return at(found, test !== null && this.tests(found)[test] ? test : null);
  }
}

const endsPhase = (step) => step.summary || !step.line;
const isCorrection = (step) => step.badge;
const isMistake = (step) => step.mistake;
const isAbout = (name) => (step) => !step.order && step.vars?.includes(name);
