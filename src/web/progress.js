// The progress bar and the cancel button.

/** @import { Job } from "./types" */
import { follow, post } from "./api.js";
import { find } from "./dom.js";
import { percent } from "./format.js";

const panel = find("div", "running");

/** @param {Job} job */
function showProgress(job) {
  find("progress", "progress").value = job.progress;
  find("span", "progress-text").textContent =
    job.status === "queued" ? "Waiting for a worker" : `${job.algorithm}, ${percent(job.progress)}`;
  panel.hidden = false;
}

/** Resolves with the job once it has ended. @param {Job} job @param {AbortSignal} signal */
export function watchProgress(job, signal) {
  find("button", "cancel").onclick = () => post(`jobs/${job.id}/cancel`, new Blob());
  return follow(job, signal, showProgress).finally(() => (panel.hidden = true));
}
