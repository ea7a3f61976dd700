// The scrubber: a band for each phase, with flags at corrections, mistakes and one variable's steps.

class Timeline {
  constructor(root, go) {
    this.range = root.querySelector("input");
    this.flags = root.querySelector(".flags");
    this.phases = root.querySelector(".phases");
    this.root = root;
    this.range.oninput = () => go(+this.range.value);
    // A finger would move the slider as a swipe begins, so it only taps the bands beneath.
    this.phases.onclick = ({ clientX }) => {
      const { left, width } = this.phases.getBoundingClientRect();
      go(Math.min(+this.range.max, Math.floor(((clientX - left) / width) * (+this.range.max + 1))));
    };
    this.flags.onclick = ({ target }) => target.dataset.step && go(+target.dataset.step);
  }

  build(steps, followed) {
    this.range.max = steps.length - 1;
    this.root.style.setProperty("--steps", steps.length);
    this.phases.replaceChildren();
    this.flags.replaceChildren();
    let band;
    steps.forEach((step, i) => {
      if (step.phase !== band?.title) {
        band = add(this.phases, "div");
        add(band, "span", "", step.line ? step.phase : "");
        band.title = step.phase;
      }
      band.style.flexGrow = +band.style.flexGrow + 1;
      const kinds = [step.badge, isMistake(step) && "mistake", isAbout(followed)(step) && "followed"].filter(Boolean);
      if (!kinds.length) return;
      const flag = add(this.flags, "span");
      flag.style.left = `${(100 * (i + 0.5)) / steps.length}%`;
      for (const kind of kinds) add(flag, "i", kind).dataset.step = i;
      flag.title = step.text.replace(/[\x02\x03]/g, "");
    });
  }

  draw({ playback, position: { path } }) {
    const { steps } = playback.main;
    this.range.value = path[0];
    this.range.ariaValueText = `Step ${path[0]} of ${steps.length - 1}: ${steps[path[0]].phase}`;
    this.root.style.setProperty("--at", `${(100 * (path[0] + 0.5)) / steps.length}%`);
  }
}
