// Ties the parts together. `host.need(key)` asks a server for a detail, which arrives in a later
// `update`; `host.moved(step, zoom)` hears where the viewer has settled. Both may be absent.

const STEP_MS = { phases: 3200, decisions: 2200, tests: 1300, practice: 2200 };
const GLIDE_MS = 520;
const SETTLE_MS = 400;
const DESIGN = { width: 1000, height: 600 };

class Player {
  constructor(root) {
    const part = (name) => root.querySelector(`.${name}`);
    Object.assign(this, { root, part, speed: part("speed"), follow: part("follow"), position: at([0]), told: [] });
    this.stage = new Stage(part("stage"), part("legend"));
    this.trays = new Trays(part("trays"));
    this.code = new Code(part("code"));
    this.tests = new Tests(part("tests"));
    this.walks = new Walks(part("walks"));
    this.practice = new Practice(part("choices"), part("score"));
    this.timeline = new Timeline(part("timeline"), (i) => (this.pause(), this.move(() => at([i]))));
    new ResizeObserver(() => this.magnify()).observe(root);
    listen(this);
  }

  update(data, host) {
    const [earlier, before, position] = [this.data, this.cursor, this.position];
    Object.assign(this, { data, host });
    this.root.classList.toggle("compact", Boolean(data.compact));
    this.root.style.setProperty("--height", data.height ?? "100vh");
    const led = this.ledBy(data, earlier);
    if (led) this.zoom = Object.hasOwn(STEP_MS, data.zoom) ? data.zoom : "decisions";
    const fresh = data.playback.id !== earlier?.playback.id;
    if (fresh) this.load(data.playback);
    for (const [key, detail] of data.more ?? []) this.cursor.details.set(key, detail);

    const main = (given) => `${given.playback.title} ${given.playback.main.target}`;
    if (led || (fresh && (main(data) !== main(earlier) || (!host.moved && data.start !== "0")))) {
      this.move((cursor) => cursor.read(data.start ?? "0") ?? this.stale(), false);
    } else if (fresh) {
      this.move((cursor) => cursor.carry(position, before));
    } else if (this.waiting) {
      this.attempt(this.waiting);
    }
  }

  // Whether the host names a new place, as after Back, rather than echoing one that it was told.
  ledBy(data, earlier) {
    if (earlier && placeOf(data) === placeOf(earlier)) return false;
    const echo = this.told.indexOf(placeOf(data));
    this.told = echo < 0 ? [] : this.told.slice(echo + 1);
    return echo < 0;
  }

  load(playback) {
    this.cursor = new Cursor(playback, Boolean(this.host.need));
    this.position = at([0]);
    this.practice.marks.clear();
    const followed = this.follow.value;
    this.follow.replaceChildren(new Option("Follow…", ""), ...playback.main.cast.map((name) => new Option(name, name)));
    this.follow.value = playback.main.cast.includes(followed) ? followed : "";
    this.part("jumps").children[0].disabled = !playback.main.steps.some(isCorrection);
    this.part("jumps").children[1].disabled = !playback.main.steps.some(isMistake);
    this.part("zoom").lastChild.disabled = !playback.main.steps.some((step) => step.quiz);
    this.retime();
    this.draw();
  }

  retime() {
    this.timeline.build(this.cursor.playback.main.steps, this.follow.value);
    this.follow.nextElementSibling.disabled = !this.follow.value;
  }

  stale() {
    this.notice = "The link names a step that this run does not have, so it opens at the start.";
    return at([0]);
  }

  // Do something that may need a detail from the server, now or when that has come.
  attempt(action) {
    const asked = this.waiting === action && this.asked;
    this.waiting = null;
    try {
      action();
    } catch (error) {
      if (!(error instanceof Missing)) throw error;
      Object.assign(this, { waiting: action, asked: error.key });
      if (asked !== error.key) this.host.need(error.key);
    }
    this.root.ariaBusy = Boolean(this.waiting);
  }

  move(find, tell = true) {
    this.attempt(() => {
      const position = find(this.cursor);
      if (!position) return this.pause();
      this.position = position;
      this.uncover();
      this.draw();
      clearTimeout(this.settling);
      if (tell && this.host.moved) this.settling = setTimeout(() => this.tell(), SETTLE_MS);
    });
  }

  tell() {
    const step = Cursor.write(this.position);
    if (`${step} ${this.zoom}` === (this.told.at(-1) ?? placeOf(this.data))) return;
    this.told.push(`${step} ${this.zoom}`);
    this.host.moved(step, this.zoom);
  }

  ahead() {
    const { cursor, position, zoom } = this;
    return zoom === "practice" ? this.practice.next(cursor, position) : cursor.next(position, zoom);
  }

  answer(choice) {
    this.root.focus({ preventScroll: true });
    this.move(() => this.practice.answer(this.position, choice));
  }

  play() {
    if (this.view.step.key === "end" && this.position.path.length === 1) this.position = at([0]);
    const tick = () => {
      this.timer = setTimeout(tick, STEP_MS[this.zoom] / this.speed.value);
      if (!this.root.isConnected) this.pause();
      else if (!this.waiting && !this.position.quiz) this.move(() => this.ahead());
    };
    tick();
    this.showPlaying();
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    this.showPlaying();
  }

  // Out of sight it does nothing, and it starts afresh when it is next shown.
  retire() {
    this.pause();
    clearTimeout(this.settling);
    Object.assign(this, { data: null, waiting: null });
  }

  showPlaying() {
    this.part("play").ariaLabel = this.timer ? "Pause" : "Play";
  }

  // All that the parts need to draw the present position.
  look() {
    const { cursor, position, position: { path } } = this;
    const [run, step] = [cursor.run(path), cursor.step(path)];
    const tests = cursor.details.get(`tests:${path.join(".")}`);
    const test = tests?.rows[position.test];
    const { quiz } = position;
    const summary = this.zoom === "phases" && !test && step.summary;
    return {
      playback: cursor.playback, canFetch: cursor.canFetch, position, run, step, tests, test, summary,
      state: stateAfter(run, path.at(-1) - (test ? 1 : 0)),
      outer: path.slice(0, -1).map((_, i) => cursor.step(path.slice(0, i + 1))),
      active: quiz?.about ?? (test ? [test[0]] : summary ? [] : (step.vars ?? [])),
      given: quiz?.given ?? (test ? test[1] : summary ? [] : (step.given ?? [])),
      against: quiz ? run.target : (step.against ?? (step.nested && run.target)),
    };
  }

  draw() {
    const { part, root } = this;
    const view = (this.view = this.look());
    const walking = Boolean(view.step.walk);
    root.dataset.at = Cursor.write(this.position);
    root.classList.toggle("nested", view.outer.length > 0);
    root.classList.toggle("walking", walking);
    root.classList.toggle("practising", this.zoom === "practice");
    root.classList.toggle("asking", Boolean(this.position.quiz));
    for (const button of part("zoom").children) button.ariaPressed = button.dataset.do === this.zoom;
    for (const piece of [this.code, this.tests, this.timeline, this.practice, walking ? this.walks : this.stage]) piece.draw(view);
    this.trays.draw(view, GLIDE_MS / Math.sqrt(this.speed.value));
    this.caption(view);
    this.trail(view);
  }

  caption(view) {
    const [sentence, aside, tone] = this.words(view);
    say(this.part("sentence"), sentence);
    this.part("sentence").classList.toggle("long", sentence.length > (tone ? 130 : 220));
    say(this.part("aside"), this.notice ?? aside);
    this.part("aside").className = `aside ${tone ?? ""}`;
    this.notice = null;
  }

  words({ playback, step, test, summary, position: { quiz, hinted, judged } }) {
    if (quiz) return [quiz.ask, hinted || quiz.open ? quiz.hint : ""];
    if (judged) return [step.text, judged.text, judged.right ? "right" : "wrong"];
    const [sentence, figures] = test ? tell(playback, step.against, test) : [summary || step.text, ""];
    const objection = test ? test[6] : !summary && step.mistake;
    return [sentence, `${figures} ${objection || ""}`.trim(), objection ? "wrong" : null];
  }

  trail({ playback, run, step, outer, tests, position: { path, test, quiz }, canFetch }) {
    const { phase } = quiz ? run.steps[path[0] + 1] : step;
    const runs = outer.map((step) => `${step.phase} › run of ${marked(step.vars[0])} › `);
    const count = test === null ? `${path.at(-1)} of ${run.steps.length - 1}` : `test ${test + 1} of ${tests.rows.length}`;
    say(this.part("where"), `${runs.join("") || `${playback.title} › `}${outer.length ? "" : `${marked(phase)} · `}${count}`);
    const [drawn, total] = [run.picture.nodes.length, run.steps[0].sizes.candidate + 1];
    this.part("drawn").textContent = drawn < total && !step.walk ? `${drawn} of ${total.toLocaleString("en")} drawn` : "";
    const door = this.part("trail .door");
    const opens = step.nested && !quiz && (canFetch || this.cursor.inner(path));
    door.hidden = !opens && !outer.length;
    door.dataset.do = opens ? "enter" : "leave";
    door.textContent = opens ? "Open its own run ↓" : "Return ↑";
  }

  explain(name) {
    this.pause();
    this.attempt(() => this.cover(this.cursor.detail(`why:${name}`) ?? "<p>This file leaves that variable out.</p>"));
  }

  // Lay an explanation, which Python has written and escaped, or else the keys, over the scene.
  cover(explanation) {
    const sheet = this.part("sheet-over");
    if (sheet.hidden) this.opener = this.root.querySelector(":focus-visible");
    this.part("why").innerHTML = explanation;
    this.part("help").hidden = Boolean(explanation);
    Object.assign(sheet, { hidden: false, scrollTop: 0 }).focus({ preventScroll: true });
    if (sheet.getBoundingClientRect().top < 0) sheet.scrollIntoView();
  }

  uncover() {
    const sheet = this.part("sheet-over");
    if (sheet.matches(":focus-within")) (this.opener ?? this.root).focus({ preventScroll: true });
    sheet.hidden = true;
  }

  // On a projector, everything grows together.
  magnify() {
    const { clientWidth, clientHeight } = this.root;
    this.part("sheet").style.zoom = Math.max(1, Math.min(clientWidth / DESIGN.width, clientHeight / DESIGN.height));
  }
}

const placeOf = (data) => `${data.start ?? "0"} ${data.zoom ?? "decisions"}`;

function play(root, data, host) {
  (root.player ??= new Player(root)).update(data, host);
}
