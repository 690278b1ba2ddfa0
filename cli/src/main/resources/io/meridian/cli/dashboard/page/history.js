import { ask } from "./api.js";
import { numbers } from "./draw/points.js";

/** @import { Estimate, Rejects, Score } from "./answers" */

const MOST_ESTIMATES = 400;
const MOST_NUMBERS = 1e6;
const MOST_SCORES = 600;

/** What the page has seen of one model, within bounds. */
export class History {
  /** @type {Estimate[]} */
  estimates = [];
  /** @type {Score[]} */
  scores = [];
  /** @type {Rejects[]} */
  rejects = [];
  missing = false;
  #cursor = "";
  #lookedBack = false;

  /** @param {string} model */
  constructor(model) {
    this.model = model;
  }

  /** @param {(history: History) => void} show @param {boolean} loading whether the server has more to read */
  async update(show, loading) {
    const { model } = this;
    const detail = await ask("detail", { model, seen: String(this.estimates.at(-1)?.offset ?? "") });
    this.missing = !detail.exists && !loading;
    this.rejects = detail.rejects;
    if (this.missing || Number(detail.estimate?.fields.n) < Number(this.estimates.at(-1)?.fields.n)) {
      // It has been dropped or reset, and the server knows where its present life began.
      this.estimates = [];
      this.#lookedBack = false;
    }
    if (detail.estimate) this.#add(detail.estimate);
    if (!this.#lookedBack && !loading && this.estimates.length > 0) {
      // Looking back takes a moment.
      show(this);
      this.#lookedBack = true;
      const [latest] = this.estimates.splice(0).slice(-1);
      const past = await ask("past", { model });
      for (const estimate of [...past.filter(({ offset }) => offset < latest.offset), latest]) this.#add(estimate);
    }
    const { scores, cursor } = await ask("scores", { model, after: this.#cursor });
    this.#cursor = Object.entries(cursor)
      .map((pair) => pair.join(":"))
      .join();
    for (const score of scores) append(this.scores, score, ({ n }) => n);
    this.scores = this.missing ? [] : this.scores.slice(-MOST_SCORES);
    show(this);
  }

  /** @param {Estimate} estimate */
  #add(estimate) {
    append(this.estimates, estimate, ({ fields }) => Number(fields.n) || 0);
    const all = this.estimates;
    if (all.length > Math.min(MOST_ESTIMATES, 4 + MOST_NUMBERS / numbers(estimate.fields.point).length)) {
      // The start and the recent past are what there is to see.
      this.estimates = all.filter((_, i) => i < all.length / 8 || i > all.length / 2 || i % 2 === 0);
    }
  }
}

/**
 * A count that goes back is a reset or a restart, which undoes what came after it.
 * @template T @param {T[]} records @param {T} record @param {(record: T) => number} countOf
 */
function append(records, record, countOf) {
  while (records.length > 0 && countOf(records[records.length - 1]) >= countOf(record)) records.pop();
  records.push(record);
}
