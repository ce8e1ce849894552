// Taking a result away: a link, a curl command, or a file.

/** @import { Query, Result } from "./types" */
import { cutOf } from "./address.js";
import { send, urlOf } from "./api.js";
import { element, find } from "./dom.js";
import { currentKey } from "./key.js";

const DOWNLOADS = [
  ["Partition, CSV", "partition", "csv"],
  ["Communities, CSV", "communities", "csv"],
  ["Edges, CSV", "edges", "csv"],
  ["D3 and NetworkX", "export", "json"],
  ["Cytoscape.js", "export", "cytoscape"],
  ["GraphML", "export", "graphml"],
];

/** @param {string | URL} text */
const shellQuoted = (text) => `'${String(text).replaceAll("'", "'\\''")}'`;

/** The command that runs the job again. @param {Result} result @param {string} [truth] */
function curlCommand({ job: { graph_id, algorithm, params }, address }, truth) {
  const recut = address.tau ? { tau: Number(address.tau) } : {};
  const body = { graph_id, algorithm, params: { ...params, ...recut }, truth };
  return [
    `curl ${shellQuoted(urlOf("jobs", { wait: 30 }))}`,
    ...(currentKey() ? ['-H "Authorization: Bearer $FAULTLINE_KEY"'] : []),
    `-d ${shellQuoted(JSON.stringify(body))}`,
  ].join(" \\\n  ");
}

/** @param {HTMLButtonElement} button @param {() => string} textOf */
function copyOnClick(button, textOf) {
  button.onclick = async () => {
    // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
    if (!isSecureContext) return void prompt("Copy this:", textOf().replaceAll("\\\n", ""));
    await navigator.clipboard.writeText(textOf());
    find("span", "copied").textContent = "Copied";
    setTimeout(() => find("span", "copied").replaceChildren(), 2000);
  };
}

/** A plain link could not carry the key. @param {string} path @param {Query} query */
async function download(path, query) {
  const response = await send(path, query);
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.*)"/)?.[1];
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name ?? `result.${query.format}` }).click();
  URL.revokeObjectURL(href);
}

/** @param {Result} result @param {string} [truth] */
export function offerSharing(result, truth) {
  copyOnClick(find("button", "copy-link"), () => location.href);
  copyOnClick(find("button", "copy-curl"), () => curlCommand(result, truth));
  find("div", "downloads").replaceChildren(
    ...DOWNLOADS.map(([label, table, format]) => {
      const query = { ...cutOf(result.address), format };
      const onclick = () => download(`jobs/${result.job.id}/${table}`, query);
      return element("button", { onclick }, label);
    }),
  );
}
