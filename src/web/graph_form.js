// Choosing the graph: a sample, a generator with its sliders, or a file.

/** @import { Graph, Query, Sample, Setting } from "./types" */
import { latestOnly, post } from "./api.js";
import { element, find, inline } from "./dom.js";
import { showFields } from "./fields.js";
import { counted } from "./format.js";
import { clearNotice } from "./notice.js";

/** The options that the server names when a file can be read in two ways. */
const READING_OPTIONS = [
  { name: "source", description: "The column of an edge's first end, by name or number." },
  { name: "target", description: "The column of an edge's second end." },
  { name: "weight", description: "The column of the weights, or none." },
  { name: "header", description: "Whether the first row is a header.", choices: ["true", "false"] },
  { name: "duplicates", description: "What a repeated pair weighs.", choices: ["sum", "max"] },
  { name: "format", description: "The file's format, such as csv or gml." },
  { name: "charset", description: "The file's encoding, unless it is UTF-8." },
].map((option) => ({ ...option, type: "string", advanced: true }));

const picker = find("select", "sample");
const fields = find("div", "graph-fields");
const facts = find("p", "graph-facts");

export class GraphForm {
  /** The graph that the next job runs on. @type {{graph: Graph, name: string} | undefined} */
  chosen;
  #samples;
  #onChosen;
  #nextLoad = latestOnly();
  #other = new Option("", "");

  /**
   * @param {Sample[]} samples
   * @param {(graph: Graph, setting?: Setting) => void} onChosen a new source suggests a setting
   */
  constructor(samples, onChosen) {
    this.#samples = samples;
    this.#onChosen = onChosen;
    this.#other.hidden = true;
    picker.append(this.#other, ...samples.map(({ name }) => new Option(name)));
    picker.onchange = () => this.#useSample(samples[picker.selectedIndex - 1]);

    const chooser = find("input", "file");
    find("button", "choose-file").onclick = () => chooser.click();
    chooser.onchange = () => {
      this.#useFile(chooser.files?.[0]);
      chooser.value = "";
    };
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.#useFile(event.dataTransfer?.files[0]);
    });
  }

  /** Follows a job that came from a link or the list. @param {Graph} graph @param {string} name */
  adopt(graph, name) {
    if (graph.id === this.chosen?.graph.id) return;
    // What a generator was given is not stored, so its sliders cannot be shown.
    const sample = this.#samples.find((each) => each.name === name && each.params.length === 0);
    this.#showSource(name, sample);
    fields.replaceChildren();
    this.#choose(graph, name);
  }

  /** @param {string} name @param {Sample} [sample] */
  #showSource(name, sample) {
    this.#other.text = name;
    picker.value = sample?.name ?? "";
    find("p", "graph-about").replaceChildren(...inline(sample?.description ?? ""));
    find("p", "credit").textContent = sample?.credit ? `Data: ${sample.credit}` : "";
  }

  /** @param {Graph} graph @param {string} name */
  #choose(graph, name) {
    this.chosen = { graph, name };
    const size = `${counted(graph.nodes, "node")}, ${counted(graph.edges, "edge")}`;
    facts.replaceChildren(
      graph.weighted ? `${size}, weighted` : size,
      ...(graph.warnings ?? []).map(({ message }) =>
        element("span", { className: "warning" }, message),
      ),
    );
  }

  /** @param {Sample} sample */
  #useSample(sample) {
    this.#showSource(sample.name, sample);
    const read = showFields(fields, sample.params);
    this.#load(sample.name, () => post(`samples/${sample.name}`, read()), sample.settings[0]);
  }

  /** @param {File} [file] */
  #useFile(file) {
    if (!file) return;
    this.#showSource(file.name);
    const read = showFields(fields, READING_OPTIONS);
    const upload = () =>
      post("graphs", file, /** @type {Query} */ (read())).catch((problem) => {
        fields.querySelector("details")?.setAttribute("open", "");
        throw problem;
      });
    this.#load(file.name, upload, { name: "", algorithm: "auto", params: {} });
  }

  /**
   * Stores the graph, now and whenever one of its fields changes.
   * @param {string} name @param {() => Promise<Graph>} store @param {Setting} [setting]
   */
  async #load(name, store, setting) {
    fields.onchange = () => this.#load(name, store, this.chosen ? undefined : setting);
    const signal = this.#nextLoad();
    clearNotice();
    this.chosen = undefined;
    facts.textContent = "Loading…";
    const graph = await store().finally(() => signal.aborted || facts.replaceChildren());
    signal.throwIfAborted();
    this.#choose(graph, name);
    this.#onChosen(graph, setting);
  }
}
