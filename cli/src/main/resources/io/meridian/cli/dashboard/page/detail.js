// The chosen model.

import { showScores, showSettling } from "./charts.js";
import { byId, count, fill, html, short } from "./dom.js";
import { figuresOf } from "./draw/figures.js";
import { numbers } from "./draw/points.js";
import { showRejects } from "./rejects.js";

/** @import { Estimate, Incident } from "./answers" */

/** @type {Estimate[] | null} */
let drawn = null;

/** @param {import("./history.js").History} history */
export function showModel({ model, missing, estimates, scores, rejects }) {
  const latest = estimates.at(-1);
  const { status, alarm, warning, armed, incident } = latest?.fields ?? {};
  byId("model").hidden = false;
  fill(byId("name"), model);
  fill(
    byId("badges"),
    status && html("span", { class: status === "stopped" ? "badge alarm" : "badge" }, `${status}`),
    armed === false && html("span", { class: "badge" }, "not armed yet"),
    (incident || alarm === true) && html("span", { class: "badge alarm" }, incident ? "incident" : "alarm"),
  );
  fill(byId("incident"), incident && describe(incident)).hidden = !incident;
  const notice = missing ? "There is no such model, or it has been dropped." : (warning ?? latest?.truth?.remark);
  fill(byId("notice"), `${notice}`).hidden = !notice;
  fill(byId("facts"), ...(latest ? facts(latest) : []));
  if (drawn?.length !== estimates.length || drawn.at(-1) !== latest) {
    drawn = [...estimates];
    showFigures(model, estimates);
    showSettling(estimates);
  }
  showScores(scores);
  showRejects(byId("rejects"), rejects, false);
}

/** @param {Incident} incident */
function describe({ kind, since, since_n, channels, channel_names }) {
  const start = typeof since === "number" ? new Date(since).toLocaleString() : `sample ${count(Number(since_n))}`;
  const sensors = Array.isArray(channel_names) ? channel_names : numbers(channels).map((j) => `channel ${j}`);
  return `Open incident (${kind}) since ${start}${sensors.length > 0 ? `: ${sensors.join(", ")}` : ""}`;
}

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {Estimate} estimate */
function facts({ fields, truth }) {
  /** @type {[string, unknown, (x: number) => string][]} */
  const all = [
    ["task", fields.task, String],
    ["manifold", fields.manifold, String],
    ["samples", fields.n, count],
    ["rejected", fields.rejected, count],
    ["accuracy", fields.accuracy, (share) => `${percent(share)} of ${count(Number(fields.tested))} tested`],
    ["balanced", fields.balanced_accuracy, (share) => `${percent(share)}, chance ${percent(Number(fields.chance))}`],
    ["spread", fields.spread, short],
    ["step", fields.step, short],
    ["distance from the truth", truth?.error, short],
    ["last sample", fields.t, (t) => new Date(t).toLocaleString()],
  ];
  return all
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value, format]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, typeof value === "number" ? format(value) : `${value}`)),
    );
}

/** The server leaves a list out only if it is large; a null stays. @param {Estimate["fields"] | undefined} fields */
function whyNoPoint(fields) {
  if (!fields || fields.status === "too-large") return "";
  if (fields.status === "warming-up") return "Warming up: there is no point yet.";
  if (fields.status === "stopped" && fields.point === null) return "It has stopped, and its last point is not known.";
  return fields.point === null
    ? "There is no point yet."
    : "This estimate is too large to draw; meridian watch prints it.";
}

/** @param {string} model @param {Estimate[]} estimates */
function showFigures(model, estimates) {
  const latest = estimates.at(-1);
  const known = Array.isArray(latest?.fields.point);
  const figures = known ? figuresOf(model, estimates) : [html("p", { class: "quiet" }, whyNoPoint(latest?.fields))];
  byId("figures").replaceChildren(...figures);
  const marked = byId("figures").querySelector(".truth") !== null;
  fill(
    byId("key"),
    marked && html("span", { class: "key-estimate" }, "estimate"),
    marked && html("span", { class: "key-truth" }, "truth"),
  );
}
