// Plotly reads markup in its labels, so it is given numbers and dates only; names stay in the HTML.
"use strict";

(() => {
  const style = getComputedStyle(document.documentElement);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const percent = (share) => `${Math.round(share * 100)}%`;
  const count = (number) => number.toLocaleString("en");

  async function draw(node, traces, layout, filterOf) {
    const shared = {
      showlegend: false,
      dragmode: false,
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      font: { family: style.fontFamily, size: 12, color: colour("muted") },
      hoverlabel: { bgcolor: colour("ink"), bordercolor: colour("ink"), font: { color: "white" } },
    };
    await Plotly.newPlot(node, traces, { ...shared, ...layout }, { displayModeBar: false, responsive: true });
    node.on("plotly_click", ({ points }) => showQuotes(filterOf(points[0])));
  }

  // A chart that fills a table's column, with one band for each of the table's rows.
  function besideRows(rows, xaxis) {
    return {
      margin: { l: 12, r: 12, t: 0, b: 0 },
      xaxis: { visible: false, fixedrange: true, ...xaxis },
      yaxis: { visible: false, fixedrange: true, range: [rows.length - 0.5, -0.5] },
    };
  }

  function drawRanking(node, rows) {
    const sides = ["negative", "positive"];
    const traces = sides.map((side) => ({
      type: "bar",
      orientation: "h",
      width: 0.42,
      x: rows.map((row) => (side === "negative" ? -row[side] : row[side])),
      marker: { color: colour(side === "negative" ? "negative" : "positive-soft"), cornerradius: 3 },
      hoverinfo: "text",
      hovertext: rows.map((row) => `${count(row[side])} ${side === "negative" ? "complain" : "praise"}`),
    }));
    draw(node, traces, { ...besideRows(rows), barmode: "relative" }, (point) => ({
      aspect: rows[point.pointIndex].aspect,
      sentiment: sides[point.curveNumber],
    }));
  }

  function drawRatings(node, rows) {
    const dots = (key, name) => ({
      mode: "markers",
      x: rows.map((row) => row[key]),
      marker: { color: colour(name), size: 13 },
      hovertemplate: "%{x:.2f}<extra></extra>",
    });
    const shapes = rows.map((row, y) => ({
      type: "line", layer: "below", x0: row.rating_with, x1: row.rating_without, y0: y, y1: y,
      line: { color: colour("line-strong"), width: 3 },
    }));
    const traces = [dots("rating_with", "negative"), dots("rating_without", "faint")];
    draw(node, traces, { ...besideRows(rows), shapes }, (point) => ({
      aspect: rows[point.pointIndex].aspect,
      sentiment: point.curveNumber ? "" : "negative",
    }));
  }

  const STEP = { week: 7, month: 30.44, year: 365.25 }[DATA.period] * 864e5;
  const shifted = (day, steps) => new Date(Date.parse(day) + steps * STEP).toISOString();

  const worthALine = (row) => row.reviews >= 5;

  // Unbroken runs of periods: a line across a gap would invent what lies in it.
  function runsOf(rows) {
    const runs = [];
    for (const row of rows.filter(worthALine)) {
      const last = runs.at(-1)?.at(-1);
      if (last && Date.parse(row.period) - Date.parse(last.period) < 1.5 * STEP) runs.at(-1).push(row);
      else runs.push([row]);
    }
    return runs;
  }

  function timeAxis() {
    const days = DATA.trends.map((row) => row.period).sort();
    const months = (Date.parse(days.at(-1)) - Date.parse(days[0])) / (30.44 * 864e5);
    const every = [1, 2, 3, 6, 12, 24, 60, 120, 600].find(
      (step) => months / step <= 5 && (DATA.period !== "year" || step >= 12),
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

  function drawTrend(node, ceiling) {
    const aspect = node.dataset.aspect;
    const rows = DATA.trends.filter((row) => row.aspect === aspect);
    const ink = (row) => colour(row.thin ? "faint" : "accent");
    const background = runsOf(rows).flatMap((run) => {
      const x = run.map((row) => row.period);
      const band = {
        x: [...x, ...x.toReversed()],
        y: [...run.map((row) => row.high), ...run.map((row) => row.low).reverse()],
        fill: "toself", fillcolor: colour("accent-soft"), line: { width: 0 },
      };
      const line = { x, y: run.map((row) => row.negative_share), line: { color: colour("accent"), width: rows.length <= 40 ? 1.75 : 1.25 } };
      return [band, line].map((trace) => ({ ...trace, mode: "lines", hoverinfo: "skip" }));
    });
    const points = {
      mode: "markers",
      cliponaxis: false,
      x: rows.map((row) => row.period),
      y: rows.map((row) => Math.min(row.negative_share, ceiling)),
      marker: {
        size: rows.map((row) => (row.incomplete || rows.length <= 40 ? 7 : 3)),
        symbol: rows.map((row) => (row.negative_share > ceiling ? "triangle-up" : "circle")),
        color: rows.map((row) => (row.incomplete ? "white" : ink(row))),
        opacity: 1,
        line: { color: rows.map(ink), width: rows.map((row) => (row.incomplete ? 1.5 : 0)) },
      },
      hoverinfo: "text",
      hovertext: rows.map(
        (row) =>
          `${periodLabel(row.period)}${row.incomplete ? " (may be incomplete)" : ""}<br>` +
          `${count(row.negative)} of ${count(row.reviews)} complain<br>` +
          `${percent(row.negative_share)} (${percent(row.low)}–${percent(row.high)})`,
      ),
    };
    const shapes = DATA.changes
      .filter((change) => change.aspect === aspect)
      .map((change) => ({
        type: "rect", layer: "below", yref: "paper", y0: 0, y1: 1,
        x0: shifted(change.start, -0.5), x1: shifted(change.end, 0.5),
        fillcolor: colour(change.direction === "worse" ? "negative" : "positive"),
        opacity: 0.14, line: { width: 0 },
      }));
    const yaxis = { range: [0, ceiling], tickformat: ".0%", ticklabelstandoff: 4, nticks: 6, fixedrange: true, gridcolor: colour("line"), zerolinecolor: colour("line-strong") };
    const layout = { margin: { l: 46, r: 14, t: 8, b: 46 }, hovermode: "x", xaxis: timeAxis(), yaxis, shapes };
    draw(node, [...background, points], layout, ({ pointIndex }) => {
      const { period, negative } = rows[pointIndex];
      return { aspect, sentiment: negative ? "negative" : "", start: period, end: period };
    });
  }

  const ranking = document.getElementById("ranking-chart");
  if (ranking) drawRanking(ranking, DATA.aspects);
  const ratings = document.getElementById("rating-chart");
  if (ratings) drawRatings(ratings, DATA.ratings);
  if (DATA.trends.length) {
    // One scale for all aspects, which a few thin periods must not stretch.
    const solid = DATA.trends.filter((row) => !row.thin);
    const highest = solid.reduce((most, row) => Math.max(most, row.negative_share), 0) + 0.05;
    const ceiling = solid.length * 2 < DATA.trends.length ? 1 : Math.min(1, Math.ceil(highest * 10) / 10);
    for (const node of document.querySelectorAll(".trend")) drawTrend(node, ceiling);
  }
})();
