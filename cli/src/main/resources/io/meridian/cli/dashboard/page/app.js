// Asks the server in a loop, one question at a time, so a slow page only updates less often.

import { ask, Disconnected } from "./api.js";
import { showModel } from "./detail.js";
import { byId, count, fill, html } from "./dom.js";
import { History } from "./history.js";
import { chosen, search, showList } from "./list.js";
import { showRejects } from "./rejects.js";

const PAUSE_MILLIS = 250;
const RETRY_MILLIS = 1500;

/** @type {History | null} */
let history = null;
let lastReading = "";

async function refresh() {
  const { source, reading, loading, models, rejects } = await ask("overview", { search: search.value });
  if (reading !== lastReading) history = null;
  lastReading = reading;
  fill(byId("source"), loading ? `Reading ${source}…` : source);
  fill(
    byId("counts"),
    `${count(models.total, "model")} `,
    models.alarms > 0 && html("span", { class: "badge alarm" }, count(models.alarms, "alarm")),
  );
  showList(models);
  showRejects(byId("all-rejects"), rejects, true);
  byId("all").hidden = rejects.length === 0;
  byId("empty").hidden = models.total > 0 || loading;

  const model = models.total > 0 ? chosen() : "";
  if (model) {
    history = history?.model === model ? history : new History(model);
    await history.update(showModel, loading);
  }
  byId("model").hidden = !model;
}

/** @param {string} trouble */
function showConnection(trouble) {
  document.body.classList.toggle("disconnected", trouble !== "");
  fill(byId("trouble"), trouble && `Disconnected. ${trouble} Trying again…`).hidden = !trouble;
}

let nudged = false;
let wake = () => {};

/** What the user does is answered without the pause. */
function nudge() {
  nudged = true;
  wake();
}

addEventListener("hashchange", nudge);
search.addEventListener("input", nudge);

for (;;) {
  nudged = false;
  try {
    // A page that nobody sees costs the job nothing.
    if (!document.hidden) {
      await refresh();
      showConnection("");
    }
  } catch (error) {
    showConnection(error instanceof Disconnected ? error.message : "");
    if (!(error instanceof Disconnected)) console.error(error);
  }
  await new Promise((resolve) => {
    wake = () => resolve(null);
    setTimeout(wake, nudged ? 0 : byId("trouble").hidden ? PAUSE_MILLIS : RETRY_MILLIS);
  });
}
