// Draws the report's charts for the width and type size at hand: a projector, a phone or paper.
const charts = [...document.querySelectorAll(".chart")];
const DRAWN_FOR = 13; // the type size that the figures' heights assume
const PAPER = { width: 660, size: 12 }; // fits A4 and Letter inside the margins
const NARROW = 560;

function draw(chart, width, size) {
  const { data, layout } = JSON.parse(chart.dataset.figure);
  const bars = data.filter((trace) => trace.orientation === "h");
  const font = { size, family: getComputedStyle(chart).fontFamily };
  Object.assign(layout, { width, font, paper_bgcolor: "transparent", plot_bgcolor: "transparent" });
  layout.height *= size / DRAWN_FOR;
  layout.hoverlabel = { font };
  layout.margin = { l: 2, r: 2, t: 4, b: 4, pad: 8 };
  for (const name of ["xaxis", "yaxis", "yaxis2"].filter((name) => layout[name])) {
    Object.assign(layout[name], { tickfont: { size }, automargin: true, zeroline: false });
    if (layout[name].title) Object.assign(layout[name].title, { font, standoff: size });
  }
  for (const trace of data) {
    if (trace.textfont) trace.textfont.size = size * 0.9;
    if (trace.marker?.size) trace.marker = { ...trace.marker, size, line: { width: 2, color: trace.marker.color } };
  }
  if (!bars.length) layout.yaxis.showgrid = true; // leads the eye from a label to its dot
  // A label too small to read is left to the legend and the tooltip.
  layout.uniformtext = { mode: "hide", minsize: size * 0.85 };
  if (width < NARROW && layout.yaxis?.ticktext) labelsAbove(layout, bars, size);
  Plotly.newPlot(chart, data, layout, {
    modeBarButtons: [["toImage"]],
    displaylogo: false,
    toImageButtonOptions: { filename: chart.ariaLabel, scale: 2, setBackground: "opaque" },
  });
}

// Beside the rows, labels would leave a phone no room for the bars.
function labelsAbove(layout, bars, size) {
  const { tickvals, ticktext, range } = layout.yaxis;
  const lines = ticktext.some((text) => text.includes("<br>")) ? 2 : 1;
  const row = size * (2.4 + 1.3 * lines);
  const place = { xref: "paper", x: 0, xanchor: "left", yanchor: "bottom", align: "left", showarrow: false };
  layout.annotations = ticktext.map((text, i) => ({ ...place, text, y: tickvals[i], yshift: size * 0.8 }));
  for (const axis of [layout.yaxis, layout.yaxis2].filter(Boolean)) axis.range = [range[0] - 0.2, -0.8];
  for (const trace of bars) trace.width = (size * 1.7) / row;
  layout.yaxis.showticklabels = false;
  layout.height = (range[0] + 0.6) * row + size * (bars.length ? 2.5 : 4.5);
}

let drawnAt = 0;
function drawForScreen() {
  if (!window.Plotly || matchMedia("print").matches || innerWidth === drawnAt) return;
  drawnAt = innerWidth;
  for (const chart of charts) draw(chart, chart.clientWidth, parseFloat(getComputedStyle(chart).fontSize));
}
const linked = document.querySelector("#plotly")?.dataset;
if (linked) {
  // In the dashboard the text is painted first, and does not wait for the charts further down.
  const script = Object.assign(document.createElement("script"), { ...linked, onload: drawForScreen });
  requestAnimationFrame(() => setTimeout(() => document.body.append(script), 50));
}
drawForScreen();
addEventListener("resize", () => requestAnimationFrame(drawForScreen));

let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("details:not([open])")];
  for (const details of opened) details.open = true;
  if (window.Plotly) for (const chart of charts) draw(chart, PAPER.width, PAPER.size);
});
addEventListener("afterprint", () => {
  for (const details of opened) details.open = false;
  drawnAt = 0;
  requestAnimationFrame(drawForScreen);
});

// Inside the dashboard, following the link would load the dashboard into the frame.
document.querySelector(".standing a").onclick = (event) => {
  event.preventDefault();
  document.querySelector("#trust").scrollIntoView({ behavior: "smooth" });
};

const fullScreen = document.querySelector("#full-screen");
fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.onclick = () => document.documentElement.requestFullscreen();
