import { count, fill, html } from "./dom.js";

/** @param {HTMLElement} place @param {import("./answers").Rejects[]} kinds @param {boolean} named whether to name the models */
export function showRejects(place, kinds, named) {
  const rows = kinds.map(({ kind, count: n, model, reason, record }) =>
    html(
      "div",
      { class: "reject" },
      html(
        "div",
        {},
        html("b", {}, kind),
        ` ${count(n)}`,
        html("meter", { value: n, max: kinds[0].count, "aria-hidden": "true" }),
      ),
      html(
        "div",
        {},
        named && model && html("b", {}, `${model}: `),
        reason,
        html("div", { class: "quiet" }, html("code", {}, record)),
      ),
    ),
  );
  fill(place, ...rows, rows.length === 0 && html("p", { class: "quiet" }, "None."));
}
