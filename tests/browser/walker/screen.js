// Lists every control on the page, with its value, and keeps the elements in `window.walked`.
() => {
  const words = (element) =>
    [...element.querySelectorAll("p")].map((p) => p.textContent).join(" ").replaceAll("\u2060", "") ||
    element.getAttribute("aria-label") || element.textContent;
  const named = (input) => input.getAttribute("aria-label");
  const tags = (input) => [...input.parentElement.querySelectorAll("[data-tag]")].map(named);
  const pressed = (b) => (b.getAttribute("aria-checked") ?? b.getAttribute("aria-pressed")) === "true";
  const none = () => null;
  const kinds = {
    select: ['[data-testid="stSelectbox"] input', named, (input) => input.value],
    multiselect: ['[data-testid="stMultiSelect"] input', named, tags],
    slider: ['[data-testid="stSlider"] input', named, (input) => input.getAttribute("aria-valuetext")],
    number: ['[data-testid="stNumberInput"] input', named, (input) => input.value],
    text: ['[data-testid="stTextInput"] input, [data-testid="stTextArea"] textarea', named, (t) => t.value],
    toggle: ['[data-testid="stCheckbox"] input', named, (input) => input.checked],
    segment: [
      '[data-testid="stButtonGroup"] button[data-variant]',
      (button) => `${named(button.closest("div[aria-label]"))}: ${words(button)}`,
      pressed,
    ],
    tab: ['[role="tab"]', words, (tab) => tab.getAttribute("aria-selected") === "true"],
    button: ['[data-testid="stButton"] button, [data-testid="stFormSubmitButton"] button', words, none],
    download: ['[data-testid="stDownloadButton"] button', words, none],
    opener: ['[data-testid="stPopoverButton"], [data-testid="stExpander"] summary', words, none],
    link: ['[data-testid="stPageLink"] a', words, none],
    upload: ['input[type="file"]', () => "File", none],
    plot: [".js-plotly-plot .nsewdrag", () => "Plot", none],
    grid: ['[data-testid="stDataFrame"] .dvn-scroller', () => "Grid", none],
    node: [".mb-layer .mb-node", (node) => node.textContent, none],
    player: [".mb-player", () => "Player", none],
    own: ["button:not([data-testid], [data-rac], .mb-node)", (b) => named(b) || b.textContent, none],
  };
  const shadows = [...document.querySelectorAll('[data-testid*="stBidiComponent"], [data-testid*="stBidiComponent"] *')]
    .map((element) => element.shadowRoot).filter(Boolean);
  const all = (selector, roots = [document, ...shadows]) => roots.flatMap((r) => [...r.querySelectorAll(selector)]);
  const found = [];
  window.walked = [];
  for (const [kind, [selector, label, value]] of Object.entries(kinds)) {
    for (const element of all(selector, kind === "own" ? shadows : undefined)) {
      if (element.closest("[inert]") || !(kind === "upload" ? element.parentElement : element).checkVisibility()) continue;
      found.push({
        kind,
        label: label(element),
        value: value(element),
        sidebar: Boolean(element.closest('[data-testid="stSidebar"]')),
        form: Boolean(element.closest('[data-testid="stForm"]')),
        floating: Boolean(element.closest('[data-testid="stPopoverBody"]')),
        enabled: !element.disabled && element.getAttribute("aria-disabled") !== "true",
        index: window.walked.push(element) - 1,
      });
    }
  }
  const texts = (selector) => all(selector).map((e) => e.textContent.replaceAll("\u2060", ""));
  const drawn = all(".mb-layer")[0]?.querySelectorAll(".mb-node:is(.correct, .false_positive, .selected, .neighbour, .spouse):not(.false_negative)");
  const listed = all("[data-member]").map((element) => element.dataset.member);
  return {
    controls: found,
    address: location.href,
    entry: navigation.currentEntry.key,
    place: navigation.currentEntry.index,
    entries: navigation.entries().length,
    heading: texts(".mb-heading").join(" "),
    alerts: texts('[data-testid="stAlert"]'),
    crashes: texts('[data-testid="stException"]'),
    dialog: all('[data-testid="stDialog"]').length > 0,
    full: Boolean(document.fullscreenElement),
    members: listed.length ? listed : drawn && [...drawn].map((node) => node.textContent),
  };
}
