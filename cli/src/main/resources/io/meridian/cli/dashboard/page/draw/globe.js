// Directions on a globe, and rotations as a frame within one.

import { short } from "../dom.js";
import { AXES, combine, cross, DEGREE, dot, onGlobe, unit } from "./points.js";
import { circle, face, figure, line, plotted, ROUND, range, text, tinted } from "./shapes.js";

/** @import { Mark } from "./shapes.js" */

/** Where each of the model's globes is seen from. It turns only when its point nears the edge. @type {Map<string, number[]>} */
const cameras = new Map();

/** To [right, up, towards the viewer]. @param {number[]} camera */
function projection(camera) {
  const right = unit(cross(AXES[2], camera));
  const axes = [right, cross(camera, right), camera];
  return (/** @type {number[]} */ x) => axes.map((axis) => dot(axis, x));
}

/** @param {string} kind @param {number[][]} curve @param {(x: number[]) => number[]} project */
const inFront = (kind, curve, project) =>
  line(
    kind,
    curve.map(project).map((p) => (p[2] < -0.02 ? null : p)),
  );

/** @param {(x: number[]) => number[]} project */
function graticule(project) {
  /** @param {number} degrees @param {number[][]} curve */
  const draw = (degrees, curve) => inFront(degrees === 0 ? "grid main" : "grid", curve, project);
  return [
    ...range(-60, 60, 4).map((latitude) =>
      draw(
        latitude,
        range(0, 360, 120).map((longitude) => onGlobe(latitude, longitude)),
      ),
    ),
    ...range(0, 330, 11).map((longitude) =>
      draw(
        longitude,
        range(-90, 90, 60).map((latitude) => onGlobe(latitude, longitude)),
      ),
    ),
  ];
}

/** The great arcs from each point to the next. @param {number[][]} points */
const arcs = (points) =>
  points.flatMap((to, i) =>
    i > 0 && dot(points[i - 1], to) < 0.995
      ? range(0, 1, 12).map((t) => unit(combine(1 - t, points[i - 1], t, to)))
      : [to],
  );

/** The circle at an angle from x. @param {number[]} x @param {number} angle */
function ring(x, angle) {
  const u = unit(cross(x, AXES[Math.abs(x[2]) < 0.9 ? 2 : 0]));
  return range(0, 2 * Math.PI, 90).map((t) =>
    combine(Math.cos(angle), x, Math.sin(angle), combine(Math.cos(t), u, Math.sin(t), cross(x, u))),
  );
}

/** @param {Mark[]} marks @param {string} id tells this globe from others @param {number | undefined} spread */
export function globe(marks, id, spread) {
  const { x } = marks[0];
  const [latitude, longitude] = [Math.atan2(x[2], Math.hypot(x[0], x[1])) / DEGREE, Math.atan2(x[1], x[0]) / DEGREE];
  const before = cameras.get(id);
  const camera = before && dot(before, x) > 0.55 ? before : onGlobe(0.6 * latitude + 14, longitude - 14);
  if (cameras.size > 100) cameras.clear();
  cameras.set(id, camera);
  const project = projection(camera);
  const caption =
    marks.length > 1
      ? "Faint centres lie on the far side."
      : `Latitude ${short(latitude)}°, longitude ${short(longitude)}°. ${spread ? "The dotted ring is the spread." : ""}`;
  return figure(
    "globe",
    caption,
    ROUND,
    face(),
    ...graticule(project),
    !!spread && inFront("spread", ring(x, spread), project),
    ...marks.map((mark) => plotted({ ...mark, trail: arcs(mark.trail) }, project)),
  );
}

/** The body's three axes, with the paths of their tips. @param {Mark} mark */
export function frame({ x, trail, truth, label }) {
  const project = projection(onGlobe(24, 35));
  const origin = [0, 0];
  /** @param {number[]} rotation @param {number} i */
  const axis = (rotation, i) => rotation.slice(3 * i, 3 * i + 3);
  const body = [0, 1, 2]
    .map((i) => ({ i, tip: project(axis(x, i)) }))
    .sort((a, b) => a.tip[2] - b.tip[2])
    .map(({ i, tip }) =>
      tinted(
        i,
        line("trail", arcs(trail.map((rotation) => axis(rotation, i))).map(project)),
        truth && circle("truth", project(axis(truth, i)), 5),
        line("hand", [origin, tip]),
        circle("mark", tip, tip[2] < 0 ? 2.2 : 3.2),
        text("label", [tip[0] + 0.06, tip[1] + 0.06], "xyz"[i]),
      ),
    );
  const world = AXES.flatMap((e, i) => [
    line("grid main", [origin, project(e)]),
    text(
      "",
      project(e).map((c) => 1.07 * c),
      "XYZ"[i],
    ),
  ]);
  const angle = Math.acos(Math.max(-1, Math.min(1, (x[0] + x[4] + x[8] - 1) / 2))) / DEGREE;
  return figure(
    "frame",
    label || `The body's axes x, y, z among the world's X, Y, Z: a turn of ${short(angle)}°.`,
    ROUND,
    face(),
    ...graticule(project),
    ...world,
    ...body,
  );
}
