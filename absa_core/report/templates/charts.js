// The trend charts. Plotly reads markup in its labels, so it is given numbers and dates only; names stay in the HTML.
"use strict";

(() => {
  const style = getComputedStyle(document.documentElement);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const rate = (value) => value.toFixed(value < 9.95 ? 1 : 0);
  const count = (number) => number.toLocaleString("en");

  const STEP = { week: 7, month: 30.44, quarter: 91.31, year: 365.25 }[DATA.period] * 864e5;
  const shifted = (day, steps) => new Date(Date.parse(day) + steps * STEP).toISOString();

  // Unbroken runs of periods: a line across a gap would invent what lies in it.
  function runsOf(rows) {
    // In a long series, a line through the thin periods would hide the rest in its swings.
    const solid = rows.filter((row) => !row.thin);
    const runs = [];
    for (const row of solid.length >= 12 ? solid : rows.filter((it) => it.reviews >= 5)) {
      const last = runs.at(-1)?.at(-1);
      if (last && Date.parse(row.period) - Date.parse(last.period) < 1.5 * STEP) runs.at(-1).push(row);
      else runs.push([row]);
    }
    return runs;
  }

  function timeAxis() {
    const days = Object.keys(DATA.periods);
    const months = (Date.parse(days.at(-1)) - Date.parse(days[0])) / (30.44 * 864e5);
    const every = [1, 2, 3, 6, 12, 24, 60, 120, 600].find(
      (step) => months / step <= 5 && step * 31 * 864e5 >= STEP,
    );
    const ticks = { dtick: `M${every ?? 6000}`, tickformat: every < 12 ? "%b<br>%Y" : "%Y" };
    const weeks = { tick0: days[0], dtick: STEP * Math.ceil(months + 0.1), tickformat: "%-d %b" };
    return {
      type: "date",
      ticklabelstandoff: 6,
      fixedrange: true,
      showgrid: false,
      tickangle: 0,
      range: [shifted(days[0], -0.7), shifted(days.at(-1), 0.7)],
      ...(DATA.period === "week" && months < 4 ? weeks : ticks),
    };
  }

  // A few thin periods must not stretch the scale.
  function ceilingOf(rows) {
    const solid = rows.filter((row) => !row.thin);
    const highest = Math.max(1, ...(solid.length ? solid : rows).map((row) => row.per_100_high));
    return Math.min(100, 1.05 * highest);
  }

  function shapeOf(change) {
    const tone = colour(change.direction === "worse" ? "negative" : "positive");
    if (change.kind !== "gradual") {
      const span = { x0: shifted(change.start, -0.5), x1: shifted(change.end, 0.5), y0: 0, y1: 1 };
      return { type: "rect", layer: "below", yref: "paper", ...span, fillcolor: tone, opacity: 0.14, line: { width: 0 } };
    }
    // Where the reviews of a stretch lie on average.
    const middle = (start, end) => {
      const rows = DATA.rates.filter((row) => row.aspect === change.aspect && row.period >= start && row.period <= end);
      const sum = (term) => rows.reduce((total, row) => total + term(row), 0);
      return new Date(sum((row) => row.reviews * Date.parse(row.period)) / sum((row) => row.reviews)).toISOString();
    };
    return {
      type: "line", line: { color: tone, width: 2.5, dash: "dot" },
      x0: middle(change.baseline_start, change.baseline_end), y0: change.baseline_per_100,
      x1: middle(change.start, change.end), y1: change.per_100,
    };
  }

  async function drawTrend(node) {
    const aspect = node.dataset.aspect;
    const rows = DATA.rates.filter((row) => row.aspect === aspect);
    const ceiling = ceilingOf(rows);
    const ink = (row) => colour(row.thin ? "faint" : "accent");
    const background = runsOf(rows).flatMap((run) => {
      const x = run.map((row) => row.period);
      const band = {
        x: [...x, ...x.toReversed()],
        y: [...run.map((row) => row.per_100_high), ...run.map((row) => row.per_100_low).reverse()],
        fill: "toself", fillcolor: colour("accent-soft"), line: { width: 0 },
      };
      const line = { x, y: run.map((row) => row.per_100), line: { color: colour("accent"), width: rows.length <= 40 ? 1.75 : 1.25 } };
      return [band, line].map((trace) => ({ ...trace, mode: "lines", hoverinfo: "skip" }));
    });
    const points = {
      mode: "markers",
      cliponaxis: false,
      x: rows.map((row) => row.period),
      y: rows.map((row) => Math.min(row.per_100, ceiling)),
      marker: {
        size: rows.map((row) => (row.incomplete || rows.length <= 40 ? 7 : 3)),
        symbol: rows.map((row) => (row.per_100 > ceiling ? "triangle-up" : "circle")),
        color: rows.map((row) => (row.incomplete ? "white" : ink(row))),
        opacity: 1,
        line: { color: rows.map(ink), width: rows.map((row) => (row.incomplete ? 1.5 : 0)) },
      },
      hoverinfo: "text",
      hovertext: rows.map(
        (row) =>
          `${DATA.periods[row.period]}${row.incomplete ? " (may be incomplete)" : ""}<br>` +
          `${count(row.negative)} of ${count(row.reviews)} reviews complain<br>` +
          `${rate(row.per_100)} per 100 (${rate(row.per_100_low)}–${rate(row.per_100_high)})`,
      ),
    };
    const layout = {
      showlegend: false,
      dragmode: false,
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      font: { family: style.fontFamily, size: 12, color: colour("muted") },
      hoverlabel: { bgcolor: colour("ink"), bordercolor: colour("ink"), font: { color: "white" } },
      margin: { l: 36, r: 18, t: 8, b: 46 },
      hovermode: "x",
      xaxis: timeAxis(),
      yaxis: { range: [0, ceiling], ticklabelstandoff: 4, nticks: 6, fixedrange: true, gridcolor: colour("line"), zerolinecolor: colour("line-strong") },
      shapes: DATA.changes.filter((change) => change.aspect === aspect).map(shapeOf),
    };
    await Plotly.newPlot(node, [...background, points], layout, { displayModeBar: false, responsive: true });
    node.on("plotly_click", ({ points: [{ pointIndex }] }) => {
      const { period, negative } = rows[pointIndex];
      showQuotes({ aspect, sentiment: "negative", start: period, end: period, total: negative });
    });
    // Plotly does not redraw for paper. With a view box, the style sheet can scale a chart to fit.
    const makeScalable = () => {
      for (const svg of node.querySelectorAll(".main-svg")) {
        svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
      }
    };
    makeScalable();
    node.on("plotly_afterplot", makeScalable);
  }

  for (const node of document.querySelectorAll(".trend")) drawTrend(node);
})();
