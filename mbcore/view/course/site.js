// A page of the static course. What the viewer has chosen is kept after the # of its address.

function openPage({ questions, parts, sliders, following }) {
  const root = document.querySelector(".mb-question");
  const unpack = (text) => JSON.parse(text, (_, value) => (value?.$ === undefined ? value : unpack(parts[value.$])));
  const chosen = () => new URLSearchParams(location.hash.slice(1));
  const endless = !sliders.length && questions.length > 1;
  const number = () => Math.max(1, Math.min(questions.length, Math.trunc(chosen().get("number")) || 1));
  const unpacked = new Map();

  // A place in a replay replaces the entry in the history; anything else adds one.
  function choose(changes, quiet) {
    const values = Object.entries({ ...Object.fromEntries(chosen()), ...changes }).filter(([, value]) => value !== null);
    const address = new URL(location.href);
    address.hash = `#${new URLSearchParams(values)}`;
    location[quiet ? "replace" : "assign"](address);
  }

  const host = {
    moved: (step, zoom) => choose({ step, zoom: zoom === "decisions" ? null : zoom }, true),
    guessed: (picked) => choose({ picked, step: null }),
    next: () => (endless ? choose({ number: (number() % questions.length) + 1, picked: null }) : location.assign(following)),
  };

  const inputs = sliders.map(({ name, label, stops }) => {
    const row = add(document.querySelector(".mb-sliders"), "label", "", label);
    const input = Object.assign(add(row, "input"), { type: "range", min: 0, max: stops.length - 1, disabled: stops.length < 2 });
    add(row, "output");
    input.oninput = () => choose({ [name]: stops[input.value] }, true);
    return input;
  });

  function show() {
    const now = chosen();
    let key = endless ? number() - 1 : 0;
    sliders.forEach(({ name, stops, start }, i) => {
      const found = now.has(name) ? stops.indexOf(+now.get(name)) : -1;
      const stop = (inputs[i].value = found < 0 ? start : found);
      inputs[i].nextSibling.value = inputs[i].ariaValueText = +stops[stop].toFixed(2);
      key = key * stops.length + stop;
    });
    if (!unpacked.has(key)) unpacked.set(key, unpack(JSON.stringify(questions[key])));
    if (endless) document.querySelector("nav span").textContent = `Exercise ${key + 1} of ${questions.length}`;
    const question = unpacked.get(key);
    const above = 66 + (sliders.length ? 36 : 0) + (question.choices.length ? 80 : 0);
    ask(root, {
      question, exercise: endless && key + 1, height: `max(500px, 100vh - ${above}px)`,
      guess: now.get("picked"), start: now.get("step"), zoom: now.get("zoom"),
      onward: endless || following,
    }, host);
  }

  addEventListener("hashchange", show);
  show();
}
