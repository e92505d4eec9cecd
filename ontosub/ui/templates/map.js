// Updates a Plotly figure in place, so that the zoom persists when the figure changes.
const MAX_LABELED_POINTS = 400;
// The page's legend is HTML, so a downloaded image gets Plotly's own.
const DOWNLOAD_BUTTON = {
  name: "Download as PNG",
  get icon() {
    return Plotly.Icons.camera;
  },
  click: ({ data, layout }) =>
    Plotly.downloadImage(
      {
        data: data.map((trace) => (trace.meta === "terms" ? { ...trace, showlegend: true } : trace)),
        layout: { ...layout, font: { family: "sans-serif" }, legend: { itemsizing: "constant" } },
      },
      { filename: "map", width: 1200, height: 700, scale: 2 },
    ),
};
const CONFIG = {
  responsive: true,
  plotGlPixelRatio: window.devicePixelRatio,
  scrollZoom: true,
  displaylogo: false,
  displayModeBar: true,
  doubleClick: "reset",
  showTips: false,
  modeBarButtons: [["lasso2d", "pan2d"], ["zoomIn2d", "zoomOut2d", "resetScale2d"], [DOWNLOAD_BUTTON]],
};

function buildTemplate(element) {
  const style = getComputedStyle(element);
  const textColor = style.color;
  const backgroundColor = style.getPropertyValue("--st-background-color").trim();
  return {
    data: { scattergl: [{ marker: { color: textColor }, line: { color: textColor }, unselected: { marker: { opacity: 0.6 } } }] },
    layout: {
      font: { family: style.fontFamily, size: 12, color: textColor },
      paper_bgcolor: backgroundColor,
      plot_bgcolor: backgroundColor,
      hoverlabel: { bgcolor: backgroundColor, font: { family: style.fontFamily, color: textColor } },
      annotationdefaults: { showarrow: false, font: { shadow: Array(4).fill(`0 0 3px ${backgroundColor}`).join() } },
      newselection: { line: { color: textColor } },
    },
  };
}

// The selected term's annotation is a callout in inverted theme colors.
function styleAnnotation(annotation, { layout }) {
  const [textColor, backgroundColor] = [layout.font.color, layout.paper_bgcolor];
  const callout = { showarrow: true, ax: 0, ay: -36, standoff: 3, arrowcolor: textColor, arrowwidth: 1.5, arrowhead: 0 };
  const invertedColors = { bgcolor: textColor, borderpad: 3, font: { color: backgroundColor, shadow: "none" } };
  return annotation.name === "selection" ? { ...annotation, ...callout, ...invertedColors } : annotation;
}

const isInRange = (value, { range }) => range[0] < value && value < range[1];

// A term that was selected in a list may be outside the viewport.
function panToPoint(map, { x, y }) {
  const { xaxis, yaxis } = map._fullLayout;
  if (isInRange(x, xaxis) && isInRange(y, yaxis)) return;
  const centerRange = (value, { range }) => range.map((bound) => value + bound - (range[0] + range[1]) / 2);
  return Plotly.relayout(map, { "xaxis.range": centerRange(x, xaxis), "yaxis.range": centerRange(y, yaxis) });
}

// Returns an annotation for each point in the viewport, or none if there are more than MAX_LABELED_POINTS.
function listTermLabels(map) {
  const { xaxis, yaxis } = map._fullLayout;
  const labels = [];
  for (const { meta, x, y, hovertext } of map._fullData) {
    for (let i = 0; meta === "terms" && i < x.length; i++) {
      if (!isInRange(x[i], xaxis) || !isInRange(y[i], yaxis)) continue;
      labels.push({ x: x[i], y: y[i], text: hovertext[i], yshift: -13, opacity: 0.85, font: { size: 11 } });
      if (labels.length > MAX_LABELED_POINTS) return [];
    }
  }
  // Short labels have priority: more of them fit, and they tend to be the general terms.
  return labels.sort((a, b) => a.text.length - b.text.length);
}

// Displays, in order of priority, each label that overlaps no earlier one: the selection, clusters, then terms.
function updateAnnotations(map) {
  const { xaxis, yaxis } = map._fullLayout;
  const context = new OffscreenCanvas(0, 0).getContext("2d");
  context.font = `600 12px ${getComputedStyle(map).fontFamily}`;
  const [boxes, annotations] = [[], []];
  const selection = map.baseAnnotations.filter((annotation) => annotation.name === "selection");
  const termLabels = listTermLabels(map).filter(({ text }) => text !== selection[0]?.text);
  for (const label of new Set([...selection, ...map.baseAnnotations, ...termLabels])) {
    const lines = label.text.split("<br>");
    const halfWidth = Math.max(...lines.map((line) => context.measureText(line).width)) / 2 + (label.name ? 4 : 14);
    const halfHeight = 8 * lines.length + (label.name ? 1 : 6);
    const x = xaxis.l2p(label.x);
    const xshift = Math.max(0, halfWidth - x) + Math.min(0, xaxis._length - halfWidth - x);
    const box = { x: x + xshift, y: yaxis.l2p(label.y) + (label.ay ?? 0) - (label.yshift ?? 0), halfWidth, halfHeight };
    const overlaps = (other) =>
      Math.abs(box.x - other.x) < halfWidth + other.halfWidth && Math.abs(box.y - other.y) < halfHeight + other.halfHeight;
    if (!isInRange(label.x, xaxis) || boxes.some(overlaps)) continue;
    boxes.push(box);
    annotations.unshift(label.showarrow ? { ...label, ax: xshift } : { ...label, xshift });
  }
  if (annotations.length || map.layout.annotations?.length) return Plotly.relayout(map, { annotations });
}

function addListeners(map) {
  const getEntityIds = (event) => event.points.map((point) => point.customdata).filter(Number.isInteger);
  // The server's figure displays the selection, so an empty lasso must reset Plotly's own dimming.
  const reportLasso = (entityIds) => {
    map.sendEvent("lassoed", entityIds);
    if (!entityIds.length) renderMap(map);
  };
  map.on("plotly_click", (event) => getEntityIds(event).length && map.sendEvent("clicked", getEntityIds(event)[0]));
  map.on("plotly_selected", (event) => event?.lassoPoints && reportLasso(getEntityIds(event)));
  map.on("plotly_deselect", () => reportLasso([]));
  map.on("plotly_relayout", (change) => "annotations" in change || updateAnnotations(map));
}

async function renderMap(map) {
  const [figure, template, previousLayout] = [JSON.parse(map.figure), buildTemplate(map), map.layout];
  map.baseAnnotations = (figure.layout.annotations ?? []).map((annotation) => styleAnnotation(annotation, template));
  const viewState = previousLayout && { xaxis: previousLayout.xaxis, yaxis: previousLayout.yaxis, dragmode: previousLayout.dragmode };
  await Plotly.react(map, figure.data, { ...figure.layout, ...viewState, template, annotations: [] }, CONFIG);
  if (!previousLayout) addListeners(map);
  const selection = map.baseAnnotations.find((annotation) => annotation.name === "selection");
  if (selection && selection.text !== map.selectedLabel) await panToPoint(map, selection);
  map.selectedLabel = selection?.text;
  await updateAnnotations(map);
  map.dataset.drawn = Number(map.dataset.drawn ?? 0) + 1;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const map =
    parentElement.querySelector(":scope > .os-map") ??
    parentElement.appendChild(Object.assign(document.createElement("div"), { className: "os-map" }));
  map.sendEvent = setTriggerValue;

  import(new URL("plotly.min.js", document.baseURI)).then(() => {
    const [figure, textColor] = [new TextDecoder().decode(data), getComputedStyle(map).color];
    if (map.isConnected && (figure !== map.figure || textColor !== map.textColor)) renderMap(Object.assign(map, { figure, textColor }));
  });

  // A browser allows only a few WebGL contexts, so an unmounted map must release its context.
  return () => setTimeout(() => map.isConnected || window.Plotly?.purge(map));
}
