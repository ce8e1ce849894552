// Shows what an address names: waits for the job, fetches its result, and hands it to each part.

/** @import { Address, Graph, Job, Result, SolvedJob } from "./types" */
import { go, linkTo, readAddress } from "./address.js";
import { get, latestOnly, requireSuccess } from "./api.js";
import { Colours } from "./colours.js";
import { showLevels, showTau } from "./cut_controls.js";
import { find } from "./dom.js";
import { showNotice } from "./notice.js";
import { watchProgress } from "./progress.js";
import { Replay } from "./replay.js";
import { loadCurves, showReport } from "./report.js";
import { loadResult } from "./result.js";
import { sceneOf } from "./scene.js";
import { offerSearch } from "./search.js";
import { offerSharing } from "./share.js";
import { Stage } from "./stage.js";

const panel = find("main", "result");

export class Viewer {
  #stage = new Stage((mark, scene) => {
    if (!scene.isMap) go({ ...readAddress(), node: mark?.key }, { replace: true });
    else if (mark) go({ ...readAddress(), community: mark.key });
  });
  #replay = new Replay(this.#stage);
  #next = latestOnly();
  #onJob;
  /** @type {{job: SolvedJob, graph: Graph, curves: ReturnType<typeof loadCurves>} | undefined} */
  #solved;
  /** The address on show, but for its node. */
  #shown = "";

  /** @param {(job: Job, graph: Graph) => void} onJob told of each job that is opened */
  constructor(onJob) {
    this.#onJob = onJob;
  }

  /** @param {Address} address */
  async show(address) {
    const signal = this.#next();
    const wanted = linkTo({ ...address, node: undefined });
    try {
      if (wanted !== this.#shown) await this.#load(address, signal);
      this.#shown = wanted;
    } catch (problem) {
      if (!signal.aborted) this.#clear();
      throw problem;
    } finally {
      if (!signal.aborted) panel.ariaBusy = "false";
    }
    if (!this.#stage.select(address.node) && address.node !== undefined) {
      showNotice(`Node ${address.node} is not among those drawn.`);
    }
  }

  /** An earlier result must not pass for that of a job which has none. */
  #clear() {
    this.#solved = undefined;
    panel.classList.add("empty");
  }

  /** @param {string} id @param {AbortSignal} signal */
  async #open(id, signal) {
    /** @type {Job} */
    const found = await get(`jobs/${encodeURIComponent(id)}`, {}, signal);
    /** @type {Graph} */
    const graph = await get(`graphs/${found.graph_id}`, {}, signal);
    this.#onJob(found, graph);
    const job = await watchProgress(found, signal);
    requireSuccess(job);
    showLevels(job, {}, []);
    return { job, graph, curves: loadCurves(job) };
  }

  /** @param {Address} address @param {AbortSignal} signal */
  async #load(address, signal) {
    this.#shown = "";
    this.#replay.stop();
    panel.ariaBusy = "true";
    if (!this.#solved || this.#solved.job.id !== address.job) {
      this.#solved = undefined;
      this.#solved = await this.#open(address.job ?? "", signal);
    }
    const { job, graph, curves } = this.#solved;
    showTau(job, address);
    const result = await loadResult(job, graph, address, signal);
    const colours = new Colours(result);
    this.#present(result, colours);

    // On a large graph the curves take longer than the picture, which does not wait for them.
    const shown = linkTo({ ...address, node: undefined });
    curves.then((loaded) => {
      if (linkTo({ ...readAddress(), node: undefined }) !== shown) return;
      showReport(result, colours, loaded);
      showLevels(job, address, loaded.levels);
    });
  }

  /** @param {Result} result @param {Colours} colours */
  #present(result, colours) {
    const { job, address, opened } = result;
    const scene = sceneOf(result, colours);
    panel.classList.remove("empty");
    find("h1", "title").textContent = `${job.name ?? "Untitled"} · ${job.algorithm}`;
    Object.assign(find("a", "back"), {
      hidden: !address.community,
      href: linkTo({ ...address, community: undefined, node: undefined }),
      textContent: opened ? "Back to the map" : "Show all",
    });
    showReport(result, colours);
    this.#stage.show(scene);
    this.#replay.offer(result, scene);
    offerSearch(result, scene);
    offerSharing(result, colours.truth);
  }
}
