// Shares the theme with overlays, and preloads Plotly. It runs once in each browser tab.
if (!window.ontosubLoaded) {
  window.ontosubLoaded = true;

  // Dialogs and popovers lie outside the element that carries the theme.
  const app = document.querySelector(".stApp");
  const copyColorScheme = () => (document.body.style.colorScheme = getComputedStyle(app).colorScheme);
  new MutationObserver(copyColorScheme).observe(app, { attributeFilter: ["class"] });
  copyColorScheme();

  // Plotly is fetched at once. Evaluating it blocks the main thread, so that waits for idle time or for the map,
  // and never happens on the Review page.
  const plotlyUrl = new URL("plotly.min.js", document.baseURI).href;
  document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href: plotlyUrl }));
  const isPageUrl = (url, page) => url?.pathname?.endsWith(`/${page}`);
  let idleTimer;
  const resetIdleTimer = () => {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(() => isPageUrl(location, "review") || import(plotlyUrl), 1500);
  };
  for (const eventType of ["keydown", "pointerdown", "pointermove"]) addEventListener(eventType, resetIdleTimer, true);
  addEventListener("pointerover", ({ target }) => isPageUrl(target.closest?.("a"), "map") && import(plotlyUrl));
  isPageUrl(location, "map") ? import(plotlyUrl) : resetIdleTimer();
}
