// A figure is made on the server, which hears of a new theme or width only when the page runs.
export default function ({ parentElement, data, setTriggerValue }) {
  const scheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
  if ((parentElement.scheme ?? scheme) !== scheme) setTriggerValue("theme", scheme);
  parentElement.scheme = scheme;
  const narrow = (parentElement.narrow ??= matchMedia("(max-width: 640px)"));
  narrow.onchange = () => {
    if (narrow.matches !== data.narrow) setTriggerValue("narrow", [narrow.matches]);
  };
  narrow.onchange();
  // Plotly would take a swipe for a drag. Without its touches the page scrolls, and a tap is a click.
  const spare = (event) => event.target.closest(".js-plotly-plot") && event.stopPropagation();
  for (const touch of ["touchstart", "touchmove"]) {
    document.body.addEventListener(touch, (window.mbSpare ??= spare), { capture: true, passive: true });
  }
  return () => (narrow.onchange = null);
}
