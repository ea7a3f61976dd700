// What the buttons and keys do.

const KEYS = {
  ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back", " ": "play",
  Home: "first", End: "last", ArrowDown: "enter", ArrowUp: "leave", Escape: "close",
  1: "phases", 2: "decisions", 3: "tests", 4: "practice", c: "correction", m: "mistake", v: "variable", w: "why",
  f: "screen", "?": "help", "+": "faster", "=": "faster", "-": "slower",
};

function actions(player) {
  const { root, speed, follow } = player;
  const move = (find) => () => (player.pause(), player.move((cursor) => find(cursor, player.position)));
  const zoom = (level) => () => ((player.zoom = level), player.move(() => at(player.position.path, player.position.test)));
  const pace = (by) => () => (speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by)));
  return {
    next: move(() => player.ahead()),
    back: move((cursor, here) => (here.quiz ? at(here.path) : cursor.back(here, player.zoom))),
    first: move(() => at([0])),
    last: move((cursor) => cursor.read("end")),
    enter: move((cursor, { path }) => cursor.inner(path) && at([...path, 0])),
    leave: move((_, { path }) => path.length > 1 && at(path.slice(0, -1))),
    correction: move((cursor, here) => cursor.jump(here, isCorrection)),
    mistake: move((cursor, here) => cursor.jump(here, isMistake)),
    variable: move((cursor, here) => cursor.jump(here, isAbout(follow.value))),
    fetch: move((cursor, here) => cursor.tests(here.path) && here),
    phases: zoom("phases"),
    decisions: zoom("decisions"),
    tests: zoom("tests"),
    practice: zoom("practice"),
    hint: move((_, here) => ({ ...here, hinted: true })),
    faster: pace(1),
    slower: pace(-1),
    play: () => (player.timer ? player.pause() : player.play()),
    why: () => {
      const { active, run } = player.view;
      player.explain(active.includes(follow.value) ? follow.value : (active[0] ?? (follow.value || run.target)));
    },
    help: () => player.cover(""),
    close: () => (player.part("sheet-over").hidden ? root.focus({ preventScroll: true }) : player.uncover()),
    screen: () => (root.matches(":fullscreen") ? document.exitFullscreen() : root.requestFullscreen()),
  };
}

function listen(player) {
  const { root, follow } = player;
  const act = actions(player);
  root.onclick = (event) => {
    const { do: action, name, test, step, choice } = event.target.closest("[data-do], [data-name], [data-choice], [data-test], li[data-step]")?.dataset ?? {};
    // After a click, the keys should drive the player rather than the thing that was clicked.
    if (event.detail && (action || name !== undefined)) root.focus({ preventScroll: true });
    const chosen = choice ?? player.position.quiz?.choices.indexOf(marked(name));
    if (action) act[action]();
    else if (chosen >= 0) player.answer(+chosen);
    else if (name !== undefined) player.explain(name);
    else if (test) player.move(() => at(player.position.path, +test));
    else if (step) player.move(() => at([+step + 1]));
  };
  let pointed = false;
  root.onpointerdown = () => (pointed = true);
  root.onchange = () => pointed && root.focus({ preventScroll: true });
  follow.onchange = () => (player.retime(), act.variable());

  const press = (event) => {
    pointed = false;
    const target = event.composedPath()[0];
    const answers = player.position.quiz?.choices[event.key - 1];
    const action = answers ? "answer" : KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const native = target.matches("select") ? !event.key.startsWith("Page") : target.matches("button") && action === "play";
    const scrolls = target.closest(".sheet-over") && ["enter", "leave"].includes(action);
    if (!action || native || scrolls || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (answers) player.answer(event.key - 1);
    else act[action]();
  };
  root.onkeydown = press;

  // A player that is the whole page answers a presenter's remote without being clicked first.
  const anywhere = (event) => {
    if (!root.isConnected) return document.removeEventListener("keydown", anywhere);
    if (player.data?.fills && event.target.matches("body, section")) press(event);
  };
  document.addEventListener("keydown", anywhere);
}
