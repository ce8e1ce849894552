// Choosing the algorithm and its parameters, with the papers' settings as presets.

/** @import { Algorithm, Graph, Job, Params, Sample, Setting } from "./types" */
import { CriticalGain } from "./critical_gain.js";
import { element, find } from "./dom.js";
import { showFields } from "./fields.js";

const picker = find("select", "algorithm");
const presets = find("select", "preset");
const fields = find("div", "method-fields");
const truth = find("select", "truth");

export class MethodForm {
  #algorithms;
  #settings;
  #criticalGain = new CriticalGain();
  /** @type {Graph | undefined} */
  #graph;
  /** @type {() => Params} */
  #readParams = () => ({});

  /** @param {Algorithm[]} algorithms @param {Sample[]} samples */
  constructor(algorithms, samples) {
    this.#algorithms = algorithms;
    this.#settings = samples.flatMap(({ settings }) => settings);
    picker.append(...algorithms.map(({ name }) => new Option(name)));
    picker.onchange = () => this.fill({ algorithm: picker.value, params: {} });
    for (const { name, settings } of samples) {
      const options = settings.map((setting) => new Option(setting.name));
      presets.append(element("optgroup", { label: name }, ...options));
    }
    presets.onchange = () => this.fill(this.#settings[presets.selectedIndex - 1]);
    fields.oninput = () => {
      presets.selectedIndex = 0;
      this.#showCriticalGain();
    };
    this.fill({ algorithm: picker.value, params: {} });
  }

  read() {
    return { algorithm: picker.value, params: this.#readParams(), truth: truth.value || undefined };
  }

  /** @param {Pick<Setting | Job, "algorithm" | "params">} setting */
  fill(setting) {
    picker.value = setting.algorithm;
    presets.selectedIndex = this.#settings.findIndex((each) => each === setting) + 1;
    const { description, params } = this.#algorithms[picker.selectedIndex];
    find("p", "method-about").textContent = description;
    this.#readParams = showFields(fields, params, setting.params);
    fields.querySelector(".field:has([name=K])")?.after(this.#criticalGain.element);
    this.#showCriticalGain();
  }

  /** @param {Graph} graph @param {Pick<Setting | Job, "algorithm" | "params">} [setting] */
  useGraph(graph, setting) {
    if (graph.id !== this.#graph?.id) {
      const { attributes } = graph;
      const none = attributes.includes("truth") ? [] : [new Option("none", "")];
      truth.replaceChildren(...none, ...attributes.map((name) => new Option(name, name)));
      if (none.length === 0) truth.value = "truth";
      find("div", "truth-field").hidden = truth.length < 2;
    }
    this.#graph = graph;
    if (setting) this.fill(setting);
    else this.#showCriticalGain();
  }

  #showCriticalGain() {
    const gain = fields.querySelector("[name=K]");
    if (!this.#graph || !(gain instanceof HTMLInputElement)) return;
    const weighted = fields.querySelector("[name=weighted]:checked") !== null;
    this.#criticalGain.show(this.#graph, Number(gain.value || gain.placeholder), weighted);
  }
}
