// Replays a run's steps, to find where everything stands after one of them.

const pair = (a, b) => JSON.stringify([a, b].sort());
const isInside = (place) => place === "member" || place === "spouse";

function stateAfter(run, last) {
  const places = new Map(run.cast.map((name) => [name, "candidate"]));
  const state = { places, badges: new Map(), via: new Map(), learnt: null };
  const move = (name, to) => places.delete(name) && places.set(name, to);
  for (const step of run.steps.slice(0, last + 1)) {
    const vars = step.vars ?? [];
    for (const name of step.to ? vars : []) {
      if (places.get(name) !== step.to) move(name, step.to), state.via.delete(name);
      if (step.to === "spouse" && step.via) state.via.set(name, [...(state.via.get(name) ?? []), ...step.via]);
      if (step.badge) state.badges.set(name, step.badge);
    }
    for (const name of step.order ?? []) move(name, places.get(name));
    for (const name of step.added ?? []) places.set(name, "member");
    state.sizes = step.sizes ?? state.sizes;
    state.marks = step.marks && new Map(step.marks);
    learn(state, step, run);
  }
  return state;
}

// A method that learns a graph joins all its nodes, then cuts edges and directs them.
function learn(state, { join, cut, against, vars = [], arcs = [] }, run) {
  if (join) {
    const drawn = run.picture.nodes.map(([name]) => name).filter((name) => join.includes(name));
    state.learnt = new Map(drawn.flatMap((a, i) => drawn.slice(0, i).map((b) => [pair(a, b), [a, b]])));
  }
  for (const name of cut ? vars : []) state.learnt.delete(pair(against, name));
  for (const [a, b] of arcs) if (state.learnt.has(pair(a, b))) state.learnt.set(pair(a, b), [a, b, true]);
}

// The classes of the shared vocabulary that a variable wears.
function dress(name, { run, state, step, test, playback }) {
  if (name === run.target) return "mb-node target";
  const place = state.places.get(name) ?? "discarded";
  const role = { member: playback.role, spouse: "spouse", discarded: "other" }[place] ?? place;
  const marks = state.marks?.get(name) ?? [role, state.badges.get(name) ?? ""];
  const wrong = !test && step.wronged?.includes(name) ? (isInside(place) ? "false_positive" : "false_negative") : "";
  return ["mb-node", ...marks.filter((mark) => !wrong || mark !== "other"), wrong].join(" ");
}
