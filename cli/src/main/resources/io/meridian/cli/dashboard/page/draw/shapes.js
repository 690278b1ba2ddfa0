// What the drawings share. A round one has the radius 100 about the origin, and a place on it is [x, y] with y upwards.

import { html, svg } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} Mark One point to draw, in standard numbers.
 * @property {number[]} x
 * @property {number[][]} trail where it has been
 * @property {number[] | null} truth
 * @property {string} label
 * @property {number} tint
 */

export const ROUND = "-106 -106 212 212";

/** @param {string} kind @param {string} caption @param {string} box @param {Child[]} shapes */
export function figure(kind, caption, box, ...shapes) {
  return html(
    "figure",
    { class: kind },
    svg("svg", { viewBox: box, role: "img", "aria-label": caption }, ...shapes),
    html("figcaption", {}, caption),
  );
}

/** @param {number[]} place */
const pixels = ([x, y]) => [100 * x || 0, -100 * y || 0];

/** A line through the places, broken at each null. @param {string} kind @param {(number[] | null)[]} places */
export function line(kind, places) {
  const moves = places.map((place, i) =>
    place ? (places[i - 1] ? "L" : "M") + pixels(place).map((c) => c.toFixed(2)) : "",
  );
  return svg("path", { class: kind, d: moves.join("") });
}

/** @param {string} kind @param {number[]} place @param {number} r */
export function circle(kind, place, r) {
  const [cx, cy] = pixels(place);
  return svg("circle", { class: kind, cx, cy, r });
}

/** @param {string} kind @param {number[]} place @param {string} words */
export function text(kind, place, words) {
  const [x, y] = pixels(place);
  return svg("text", { class: kind, x, y }, words);
}

export const face = () => circle("face", [0, 0], 100);

/** Evenly spaced values from one to another. @param {number} from @param {number} to @param {number} steps */
export const range = (from, to, steps) => Array.from({ length: steps + 1 }, (_, i) => from + ((to - from) * i) / steps);

/** @param {number} tint @param {Child[]} shapes */
export const tinted = (tint, ...shapes) => svg("g", { class: `tint-${tint % 6}` }, ...shapes);

/**
 * A point with its trail, truth and label.
 * @param {Mark} mark @param {(x: number[]) => number[]} project gives a negative third number behind a globe
 */
export function plotted({ x, trail, truth, label, tint }, project) {
  const place = project(x);
  return tinted(
    tint,
    line(
      "trail",
      trail.map(project).map((p) => (p[2] < 0 ? null : p)),
    ),
    truth && circle("truth", project(truth), 5),
    circle(place[2] < 0 ? "mark behind" : "mark", place, 3.2),
    // Towards the middle, where there is room.
    text(place[0] > 0.4 ? "label left" : "label", [place[0] + (place[0] > 0.4 ? -0.05 : 0.05), place[1] + 0.05], label),
  );
}
