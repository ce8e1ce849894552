// The tau slider and the level picker. Both only change the address; the server cuts again.

/** @import { Address, SolvedJob, Tables } from "./types" */
import { go } from "./address.js";
import { find } from "./dom.js";
import { counted } from "./format.js";

const slider = find("input", "tau");
const picker = find("select", "level");

/** @param {SolvedJob} job @param {Address} address */
export function showTau(job, address) {
  const tau = String(address.tau ?? job.params.tau);
  find("label", "tau-control").hidden = job.params.tau === undefined;
  find("output", "tau-value").value = Number(tau).toFixed(3);
  slider.value = tau;
  slider.oninput = () => go({ job: job.id, tau: slider.value }, { replace: true });
}

/** @param {SolvedJob} job @param {Address} address @param {Tables["levels"]} levels */
export function showLevels(job, address, levels) {
  find("label", "level-control").hidden = levels.length < (job.summary.level === null ? 1 : 2);
  picker.replaceChildren(
    ...(job.summary.level === null ? [new Option("the result", "")] : []),
    ...levels.map(({ level, communities }) => {
      const count = counted(communities, "community", "communities");
      return new Option(`${level}: ${count}`, `${level}`);
    }),
  );
  picker.value = String(address.level ?? job.summary.level ?? "");
  picker.onchange = () => go({ job: job.id, level: picker.value || undefined });
}
