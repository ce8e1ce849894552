// The line under K that says whether the graph can split at that gain.

/** @import { Graph } from "./types" */
import { latestOnly, solveOnce } from "./api.js";
import { element } from "./dom.js";
import { isQuick } from "./result.js";

export class CriticalGain {
  element = element("p", { id: "critical-gain", className: "hint" });
  #next = latestOnly();
  #subject = "";
  #gain = 0;
  /** Null where the graph has none. @type {number | null | undefined} */
  #critical;

  /** @param {Graph} graph @param {number} gain @param {boolean} weighted */
  show(graph, gain, weighted) {
    const name = weighted ? "critical gain" : "critical gain, unweighted";
    this.#gain = gain;
    if (graph.id + name === this.#subject) return this.#describe();
    this.#subject = graph.id + name;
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
    if (isQuick(graph)) compute();
  }

  #describe() {
    const critical = this.#critical;
    if (critical === undefined) return;
    const splits = critical !== null && this.#gain > critical;
    const verdict = splits ? "the graph can split" : "all nodes will agree";
    const value =
      critical === null ? "No K*" : `${splits ? "Above" : "Not above"} K* = ${critical.toFixed(2)}`;
    this.element.replaceChildren(
      element("span", { className: splits ? "" : "warning" }, `${value}: ${verdict}.`),
    );
  }
}
