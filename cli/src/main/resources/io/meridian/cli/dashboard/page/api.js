/** @import { Answers } from "./answers" */

/** The dashboard or its broker cannot be reached. */
export class Disconnected extends Error {}

/**
 * @template {keyof Answers} Q
 * @param {Q} question @param {Record<string, string>} parameters
 * @returns {Promise<Answers[Q]>}
 */
export async function ask(question, parameters) {
  let refusal = "The dashboard does not answer; has meridian stopped?";
  try {
    const response = await fetch(`api/${question}?${new URLSearchParams(parameters)}`, {
      signal: AbortSignal.timeout(15000),
    });
    if (response.ok) return await response.json();
    refusal = `${(await response.text()).trim()}.`;
  } catch {
    // The browser gives no cause.
  }
  throw new Disconnected(refusal);
}
