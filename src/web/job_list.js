// The list of jobs, newest first, a page at a time.

/** @import { Job } from "./types" */
import { linkTo } from "./address.js";
import { get } from "./api.js";
import { element, find, tableRow } from "./dom.js";
import { duration, percent, whole } from "./format.js";

const PAGE_JOBS = 25;
const dialog = find("dialog", "jobs-dialog");
const rows = find("tbody", "jobs");
const older = find("button", "older-jobs");

/** @param {Job} job */
function rowOf({ id, name, algorithm, status, progress, summary, timings, created_at }) {
  const link = { href: linkTo({ job: id }), onclick: () => dialog.close() };
  return tableRow("td", [
    element("a", link, name || id),
    algorithm,
    status === "running" ? `running, ${percent(progress)}` : status,
    summary ? whole(summary.nodes) : "–",
    summary ? whole(summary.communities) : "–",
    duration(timings.compute_s),
    new Date(created_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  ]);
}

/** @param {string} [cursor] */
async function showPage(cursor) {
  /** @type {{jobs: Job[], next: string | null}} */
  const { jobs, next } = await get("jobs", { limit: PAGE_JOBS, cursor });
  if (!cursor) rows.replaceChildren();
  rows.append(...jobs.map(rowOf));
  older.hidden = next === null;
  older.onclick = () => showPage(next ?? undefined);
}

export async function showJobs() {
  await showPage();
  dialog.showModal();
}
