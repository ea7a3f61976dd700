export default function ({ data }) {
  if (history.pushEntry) return;
  // Streamlit adds an entry to the history for every new address. A change to the quiet parameters
  // alone, such as the player's step, replaces the entry instead.
  const loud = (address) => {
    const url = new URL(address, location.href);
    for (const name of data.quiet) url.searchParams.delete(name);
    url.searchParams.sort();
    return url.href;
  };
  history.pushEntry = history.pushState;
  history.pushState = (state, title, address) =>
    history[loud(address) === loud(location.href) ? "replaceState" : "pushEntry"](state, title, address);
}
