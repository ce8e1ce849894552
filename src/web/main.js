// Wires the page together. The forms start jobs and change the address; the viewer follows it.

/** @import { Algorithm, Job, Sample } from "./types" */
import { go, readAddress } from "./address.js";
import { findJob, get, post, Problem, solveOnce } from "./api.js";
import { find } from "./dom.js";
import { GraphForm } from "./graph_form.js";
import { showJobs } from "./job_list.js";
import { MethodForm } from "./method_form.js";
import { clearNotice } from "./notice.js";
import { isQuick } from "./result.js";
import { Viewer } from "./viewer.js";

const OPENING = { sample: "karate", algorithm: "ser", name: "The karate club" };

/** @param {Sample[]} samples @returns {Promise<Job>} */
async function openingJob(samples) {
  const { sample, algorithm, name } = OPENING;
  const found = await findJob({ name, algorithm });
  if (found) return found;
  try {
    const graph = await post(`samples/${sample}`, {});
    const params = samples.find((each) => each.name === sample)?.settings[0].params ?? {};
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
    if (isQuick(graph)) run();
  });
  const viewer = new Viewer((job, graph) => {
    if (job.id === ownJob) return;
    ownJob = "";
    graphs.adopt(graph, job.name === OPENING.name ? OPENING.sample : (job.name ?? graph.id));
    method.useGraph(graph, job);
  });

  async function run() {
    clearNotice();
    if (!graphs.chosen) throw new Problem("There is no graph yet: pick a sample or open a file.");
    const { graph, name } = graphs.chosen;
    ownJob = (await post("jobs", { graph_id: graph.id, name, ...method.read() })).id;
    go({ job: ownJob });
    find("section", "stage").scrollIntoView({ block: "nearest" });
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
  find("aside", "setup").inert = false;
  addEventListener("hashchange", showAddress);
  await showAddress();
}

find("button", "show-jobs").onclick = showJobs;
start();
