// The line under K that says whether the graph can split at that gain.

/** @import { Graph } from "./types" */
import { latestOnly, solveOnce } from "./api.js";
import { element } from "./dom.js";

const MOST_EDGES_UNASKED = 200_000;

export class CriticalGain {
  element = element("p", { id: "critical-gain", className: "hint" });
  #next = latestOnly();
  #name = "";
  #gain = 0;
  /** Null where the graph has none. @type {number | null | undefined} */
  #critical;

  /** @param {Graph} graph @param {number} gain @param {boolean} weighted */
  show(graph, gain, weighted) {
    const name = `K* of ${graph.id}${weighted ? "" : ", unweighted"}`;
    this.#gain = gain;
    if (name === this.#name) return this.#describe();
    this.#name = name;
    this.#critical = undefined;

    const signal = this.#next();
    const compute = async () => {
      this.element.textContent = "Finding K*…";
      const request = { graph_id: graph.id, algorithm: "spectrum", params: { weighted }, name };
      try {
        this.#critical = (await solveOnce(request, signal)).summary.critical_gain;
        this.#describe();
      } catch (problem) {
        if (signal.aborted) return;
        this.element.textContent = `K* is unknown. ${/** @type {Error} */ (problem).message}`;
      }
    };
    this.element.replaceChildren(
      element("button", { type: "button", onclick: compute }, "Find K*"),
    );
    if (graph.edges <= MOST_EDGES_UNASKED) compute();
  }

  #describe() {
    const critical = this.#critical;
    if (critical === undefined) return;
    const splits = critical !== null && this.#gain > critical;
    const verdict = splits ? "K is above it: the graph can split." : "At this K, all nodes agree.";
    const value = critical === null ? "No K*." : `K* = ${critical.toFixed(2)}.`;
    this.element.replaceChildren(
      element("span", { className: splits ? "" : "warning" }, `${value} ${verdict}`),
    );
  }
}
