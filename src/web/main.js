// Wires the page together. The forms start jobs and change the address; the viewer follows it.

/** @import { Algorithm, Job, Sample } from "./types" */
import { go, readAddress } from "./address.js";
import { findJob, get, post, Problem, solveOnce } from "./api.js";
import { find } from "./dom.js";
import { GraphForm } from "./graph_form.js";
import { showJobs } from "./job_list.js";
import { MethodForm } from "./method_form.js";
import { clearNotice } from "./notice.js";
import { Viewer } from "./viewer.js";

const MOST_EDGES_UNASKED = 200_000;

/** @param {Sample[]} samples @returns {Promise<Job>} */
async function openingJob(samples) {
  const [name, algorithm] = ["karate", "ser"];
  const found = await findJob({ name, algorithm });
  if (found) return found;
  try {
    const graph = await post(`samples/${name}`, {});
    const params = samples.find((sample) => sample.name === name)?.settings[0].params ?? {};
    return await solveOnce({ graph_id: graph.id, algorithm, params, name });
  } catch (problem) {
    // A key that can only read, or a full disk, still lets one look at what is there.
    const newest = await findJob({ status: "succeeded" });
    if (!newest) throw problem;
    return newest;
  }
}

async function start() {
  /** @type {{algorithms: Algorithm[]}} */
  const { algorithms } = await get("algorithms");
  /** @type {{samples: Sample[]}} */
  const { samples } = await get("samples");

  /** The form is left as it is for a job that it started. */
  let ownJob = "";
  const method = new MethodForm(algorithms, samples);
  const graphs = new GraphForm(samples, (graph, setting) => {
    method.useGraph(graph, setting);
    if (graph.edges <= MOST_EDGES_UNASKED) run();
  });
  const viewer = new Viewer((job, graph) => {
    if (job.id === ownJob) return;
    ownJob = "";
    graphs.adopt(graph, job.name ?? graph.id);
    method.useGraph(graph, job);
  });

  async function run() {
    clearNotice();
    if (!graphs.chosen) throw new Problem("There is no graph yet: pick a sample or open a file.");
    const { graph, name } = graphs.chosen;
    ownJob = (await post("jobs", { graph_id: graph.id, name, ...method.read() })).id;
    go({ job: ownJob });
  }

  async function showAddress() {
    clearNotice();
    const address = readAddress();
    if (address.job) await viewer.show(address);
    else go({ job: (await openingJob(samples)).id }, { replace: true });
  }

  find("form", "method-form").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  addEventListener("hashchange", showAddress);
  await showAddress();
}

find("button", "show-jobs").onclick = showJobs;
start();
