// Looks a page over as a reader on a phone would. It sees through shadow roots.
() => {
  const scroller = document.querySelector('[data-testid="stMain"]') ?? document.scrollingElement;
  const parentOf = (node) => node.parentElement ?? node.parentNode?.host;
  const ancestry = (node) => (node ? [node, ...ancestry(parentOf(node))] : []);
  const within = (node) => [...(node.shadowRoot ?? node).childNodes].flatMap((child) => [child, ...within(child)]);
  const common = (a, b) => ({
    left: Math.max(a.left, b.left), right: Math.min(a.right, b.right), top: Math.max(a.top, b.top), bottom: Math.min(a.bottom, b.bottom),
  });
  const size = ({ left, right, top, bottom }) => [Math.max(0, right - left), Math.max(0, bottom - top)];
  const faults = [];

  // Each line of text, cut to what its ancestors let be seen.
  function lines(text) {
    const holders = ancestry(parentOf(text));
    const words = text.data.trim().slice(0, 40);
    if (!words || !holders[0].checkVisibility({ opacityProperty: true, visibilityProperty: true })) return [];
    if (holders.some((e) => e.matches("canvas, .vis-network"))) return [];
    const range = new Range();
    range.selectNode(text);
    const frames = holders.filter((e) => !ancestry(scroller).includes(e)).map((e) => [e, getComputedStyle(e)]);
    const slides = frames.some(([, style]) => ["auto", "scroll"].includes(style.overflowX) || style.textOverflow === "ellipsis");
    const floats = frames.some(([, style]) => style.position === "sticky");
    const turned = holders.some((e) => /rotate\((?!0[,)])/.test(e.getAttribute("transform")));
    const block = holders.find((e) => e.offsetWidth > 30);
    const { a, b } = holders[0].getScreenCTM?.() ?? { a: block.getBoundingClientRect().width / block.offsetWidth, b: 0 };
    const printed = parseFloat(getComputedStyle(holders[0]).fontSize) * Math.hypot(a, b);
    return [...range.getClientRects()].flatMap((whole) => {
      const clips = frames.filter(([, style]) => style.overflow !== "visible" && style.display !== "contents");
      const box = clips.reduce((seen, [e]) => common(seen, e.getBoundingClientRect()), whole);
      const [width, height] = size(box);
      if (width < 2 || height < 2) return [];
      if (box.left < -1 || box.right > innerWidth + 1) faults.push(`off the side: ${words}`);
      else if (!slides && (width < whole.width - 3 || height < 0.6 * whole.height)) faults.push(`cut off: ${words}`);
      if (printed < 9.5) faults.push(`too small to read: ${words}`);
      return turned ? [] : [{ words, box, text, floats }];
    });
  }

  scroller.scrollTop = 0;
  const nodes = within(scroller.querySelector("body") ?? scroller);
  const all = nodes.filter((node) => node instanceof Text).flatMap(lines);
  all.forEach((a, i) => all.slice(0, i).forEach((b) => {
    const [width, height] = size(common(a.box, b.box));
    const shared = width > 2 && height > 0.4 * Math.min(size(a.box)[1], size(b.box)[1]);
    if (shared && a.text !== b.text && a.floats === b.floats) faults.push(`overlap: ${b.words} / ${a.words}`);
  }));
  if (scroller.scrollWidth > scroller.clientWidth) faults.push("the page is wider than the screen");

  // One place to put a finger for each kind of thing that could keep a swipe to itself.
  const kinds = new Map();
  const greedy = "canvas, iframe, input, svg.main-svg, [role=slider], .mb-node, .stage, .trays, .walks, h1";
  for (const element of nodes.filter((node) => node instanceof Element)) {
    const style = getComputedStyle(element);
    const scrolls = ["auto", "scroll"].includes(style.overflowY) && element.scrollHeight > element.clientHeight + 2;
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const suspect = scrolls || element.matches(greedy) || !/auto|manipulation|pan-y/.test(style.touchAction);
    if (!suspect || width < 8 || height < 8 || left > innerWidth - 8 || right < 8 || !element.checkVisibility()) continue;
    const kind = `${element.tagName} in ${ancestry(element).slice(1, 4).map((e) => e.classList[0] ?? e.tagName).join(" ")}`;
    const x = (Math.max(0, left) + Math.min(innerWidth, right)) / 2;
    if (!kinds.has(kind)) kinds.set(kind, { kind, x, y: (top + bottom) / 2 });
  }
  window.scroller = scroller;
  return { faults: [...new Set(faults)], spots: [...kinds.values()] };
}
