// Numbers as they are: bars for a vector, and a heat map for a matrix.

import { html, short, svg } from "../dom.js";
import { largest } from "./points.js";
import { figure, line, text, tinted } from "./shapes.js";

const MOST_BARS = 256;
const POSITIVE = [47, 111, 237];
const NEGATIVE = [232, 121, 26];

/**
 * @param {number[]} all @param {string} caption
 * @param {{truth?: number[] | null, tint?: number, height?: number}} [options]
 */
export function bars(all, caption, { truth, tint = 0, height = 0.36 } = {}) {
  const values = all.slice(0, MOST_BARS);
  const [low, high] = [Math.min, Math.max].map((extreme) =>
    extreme(0, ...values, ...(truth ?? []).slice(0, MOST_BARS)),
  );
  const y = (/** @type {number} */ value) => (height * (value - high)) / (high - low || 1);
  const width = 2.2 / Math.max(values.length, 6);
  const shapes = values.flatMap((value, i) => [
    svg(
      "rect",
      {
        class: "bar",
        x: 100 * width * (i + 0.1),
        width: 80 * width,
        y: -100 * y(Math.max(value, 0)),
        height: 100 * Math.abs(y(value) - y(0)),
      },
      svg("title", {}, `${i + 1}: ${short(value)}`),
    ),
    truth &&
      line("truth", [
        [width * i, y(truth[i])],
        [width * (i + 1), y(truth[i])],
      ]),
  ]);
  const ticks = [...new Set([low, high])].map((value) => text("tick", [-0.03, y(value)], short(value)));
  const cut = all.length > values.length ? ` (the first ${MOST_BARS} of ${all.length})` : "";
  return figure(
    "bars",
    caption + cut,
    `-28 -4 252 ${100 * height + 8}`,
    line("grid main", [
      [0, y(0)],
      [2.2, y(0)],
    ]),
    ...ticks,
    tinted(tint, ...shapes),
  );
}

/** @param {number[]} values by rows @param {number} rows @param {string} caption @param {number} limit of the colour scale */
export function heatMap(values, rows, caption, limit = largest(values)) {
  const columns = Math.max(1, Math.ceil(values.length / rows));
  const canvas = /** @type {HTMLCanvasElement} */ (
    html("canvas", { class: "heat", width: columns, height: rows, role: "img", "aria-label": caption })
  );
  const image = new ImageData(columns, rows);
  for (const [i, value] of values.entries())
    image.data.set([...(value < 0 ? NEGATIVE : POSITIVE), 255 * Math.sqrt(Math.abs(value) / limit)], 4 * i);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  canvas.style.aspectRatio = String(Math.max(0.8, columns / rows));
  // No tooltip, as a busy model's drawing is replaced before one would show. The new one gets a pointerover.
  const title = html("span", {}, caption);
  canvas.onpointermove = canvas.onpointerover = ({ offsetX, offsetY }) => {
    const [i, j] = [(offsetY / canvas.clientHeight) * rows, (offsetX / canvas.clientWidth) * columns].map(Math.floor);
    title.textContent = `(${i + 1}, ${j + 1}): ${short(values[i * columns + j] ?? 0)}`;
  };
  canvas.onpointerleave = () => title.replaceChildren(caption);
  return html(
    "figure",
    { class: "heat-map" },
    canvas,
    html("figcaption", {}, title, html("br", {}), short(-limit), html("span", { class: "scale" }), short(limit)),
  );
}
