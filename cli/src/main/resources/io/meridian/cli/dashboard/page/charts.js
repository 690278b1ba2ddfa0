// The two plots against the number of samples.

import { byId, count, html, short } from "./dom.js";
import { chord } from "./draw/points.js";

/** @import { Estimate, Score } from "./answers" */

const HEIGHT = 175;

/** Looked up for each drawing, so that it follows the theme. @param {string} name */
const colour = (name) => () => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** The legend's value: that under the pointer, or else the latest. @param {(x: number) => string} format @returns {uPlot.Series.Value} */
function reading(format) {
  return (plot, _, column, row) => {
    const values = plot.data[column] ?? [];
    const value = values[row ?? values.length - 1];
    return typeof value === "number" ? format(value) : "–";
  };
}

/** @param {string} tint @param {number} size @returns {uPlot.Series} */
const dots = (tint, size) => ({ paths: () => null, points: { show: true, size, width: 0, fill: colour(tint) } });

/** @param {string} label @param {string} tint @param {uPlot.Series} [more] @returns {uPlot.Series} */
function series(label, tint, more) {
  return {
    label,
    stroke: colour(tint),
    width: 1.5,
    points: { show: false },
    value: reading(short),
    ...more,
  };
}

/**
 * The ticks of a logarithmic axis: at most seven powers of ten.
 * @param {uPlot} _plot @param {number} _axis @param {number} min @param {number} max
 */
function decades(_plot, _axis, min, max) {
  const [low, high] = [Math.ceil(Math.log10(min) - 1e-9), Math.floor(Math.log10(max) + 1e-9)];
  const exponents = Array.from({ length: high - low + 1 }, (_, i) => low + i);
  const every = Math.ceil(exponents.length / 7);
  return exponents.filter((exponent) => exponent % every === 0).map((exponent) => Number(`1e${exponent}`));
}

/** uPlot's own range rounds a minimum below 5e-15 to 0, from which the ticks never end. @type {uPlot.Range.Function} */
const wholeDecades = (_, min, max) => (min === null ? [null, null] : uPlot.rangeLog(min, max, 10, true));

/** @param {boolean} logarithmic @param {(x: number) => string} format @param {number} size @returns {uPlot.Axis} */
function axis(logarithmic, format, size) {
  /** uPlot would thin out a logarithmic axis again. @type {uPlot.Axis.Filter} */
  const filter = (_, ticks) => ticks;
  return {
    size,
    filter,
    ...(logarithmic && { splits: decades }),
    stroke: colour("quiet"),
    grid: { stroke: colour("line"), width: 1, filter },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((x) => (x === null ? "" : format(x))),
  };
}

/**
 * Sets a plot up, and returns what draws it. Until there are two values, a hint stands in its place.
 * @param {string} id @param {boolean} logarithmic @param {uPlot.Series[]} lines @param {string} hint
 */
function chart(id, logarithmic, lines, hint) {
  const place = byId(id);
  const empty = place.appendChild(html("p", { class: "quiet" }, hint));
  /** @type {uPlot.Scale} */
  const scale = { time: false, distr: logarithmic ? 3 : 1 };
  const plot = new uPlot(
    {
      width: 300,
      height: HEIGHT,
      padding: [8, 28, 0, 0],
      scales: { x: scale, y: { ...scale, ...(logarithmic && { range: wholeDecades }) } },
      axes: [axis(logarithmic, count, 24), axis(logarithmic, short, 52)],
      series: [{ label: "samples", value: reading(count) }, ...lines],
      cursor: { drag: { x: false }, y: false },
    },
    undefined,
    place,
  );
  new ResizeObserver(() => plot.setSize({ width: place.clientWidth || 300, height: HEIGHT })).observe(place);

  /** @param {number[]} counts @param {(number | null)[][]} columns */
  return (counts, columns) => {
    const used = columns.map((column) => column.some((y) => y !== null));
    empty.hidden = counts.length > 1 && used.includes(true);
    plot.root.hidden = !empty.hidden;
    if (empty.hidden) {
      plot.setData([counts, ...columns]);
      plot.setLegend({});
    }
    for (const [i, row] of [...plot.root.querySelectorAll("tr")].slice(1).entries())
      row.style.display = used[i] ? "" : "none";
  };
}

const drawSettling = chart(
  "settling",
  true,
  [
    series("from the truth", "truth"),
    series("from the latest", "estimate"),
    series("step", "quiet", { dash: [4, 4], width: 1 }),
  ],
  "This fills as more estimates come.",
);

const drawScores = chart(
  "scores",
  false,
  [
    series("distance", "estimate", dots("estimate", 3)),
    series("threshold", "warm", { dash: [5, 4] }),
    series("alarm", "alarm", dots("alarm", 7)),
  ],
  "No recent scores. A model publishes them with scores: true.",
);

/** What a logarithmic axis can show. @param {unknown} y */
const positive = (y) => (typeof y === "number" && y > 1e-18 && y < 1e18 ? y : null);

/** @param {Estimate[]} estimates */
export function showSettling(estimates) {
  const known = estimates.filter(({ fields }) => positive(fields.n) && Array.isArray(fields.point));
  const latest = known.at(-1)?.fields ?? {};
  drawSettling(
    known.map(({ fields }) => Number(fields.n)),
    [
      known.map(({ truth }) => positive(truth?.error)),
      known.map(({ fields, truth }) => (positive(truth?.error) ? null : positive(chord(fields, latest)))),
      known.map(({ fields }) => positive(fields.step)),
    ],
  );
}

/** @param {Score[]} scores */
export function showScores(scores) {
  drawScores(
    scores.map(({ n }) => n),
    [
      scores.map(({ distance }) => distance),
      scores.map(({ threshold }) => threshold),
      scores.map(({ alarm, distance }) => (alarm ? distance : null)),
    ],
  );
}
