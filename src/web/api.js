// All talk with the server. It uses nothing but the public API.

/** @import { Job, JobRequest, Query, Tables } from "./types" */
import { askForKey, currentKey } from "./key.js";

/** A failure whose message is meant for the user, most often in the server's own words. */
export class Problem extends Error {
  /** @override */
  name = "Problem";

  /** @param {string} detail @param {number} [status] */
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }
}

/** Relative to this file, so that a proxy may put the service under a prefix.
 * @param {string} path @param {Query} [query] */
export function urlOf(path, query = {}) {
  const url = new URL(`../v1/${path}`, import.meta.url);
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined) url.searchParams.set(key, String(value));
  }
  return url;
}

/** @param {Response} response */
async function problemOf(response) {
  // A proxy's refusal is not JSON.
  const { detail } = await response.json().catch(() => ({}));
  return new Problem(detail ?? `The server answered ${response.status}.`, response.status);
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function send(path, query, options = {}) {
  const key = currentKey();
  const headers = new Headers(key ? { Authorization: `Bearer ${key}` } : {});
  const response = await fetch(urlOf(path, query), { ...options, headers }).catch(() => {
    options.signal?.throwIfAborted();
    throw new Problem("The server cannot be reached.");
  });
  if (response.ok) return response;

  const problem = await problemOf(response);
  const reason = key ? "The server refused that key." : "This server needs a key.";
  if (response.status === 401 && (key !== currentKey() || (await askForKey(reason)))) {
    return send(path, query, options);
  }
  throw problem;
}

/** @param {string} path @param {Query} [query] @param {AbortSignal} [signal] */
export async function get(path, query, signal) {
  return (await send(path, query, { signal })).json();
}

/** @param {string} path @param {object} content a file, or what becomes JSON @param {Query} [query] */
export async function post(path, content, query) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  return (await send(path, query, { method: "POST", body })).json();
}

/**
 * The rows of a table, or none if the job's algorithm lacks it.
 * @template {keyof Tables} Name
 * @param {Job} job
 * @param {Name} name
 * @param {Query} [query]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Tables[Name]>}
 */
export async function table(job, name, query, signal) {
  return job.links[name] ? (await get(`jobs/${job.id}/${name}`, query, signal))[name] : [];
}

/** @param {Job} job */
export const hasEnded = (job) => job.status !== "queued" && job.status !== "running";

/**
 * Each new state of a job. EventSource cannot send a key, so this reads the stream itself.
 * @param {string} id
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Job>}
 */
async function* events(id, signal) {
  const { body } = await send("events", { job: id }, { signal });
  const reader = /** @type {ReadableStream} */ (body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unfinished = "";
  for (;;) {
    // A stream that breaks is one that has ended.
    const read = await reader.read().catch(() => signal?.throwIfAborted());
    if (!read || read.done) return;
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
  }
}

/**
 * Waits for a job to end, joining the stream again if it closes first.
 * @param {Job} job
 * @param {AbortSignal} [signal]
 * @param {(job: Job) => void} [onChange]
 */
export async function follow(job, signal, onChange) {
  while (!hasEnded(job)) {
    onChange?.(job);
    for await (job of events(job.id, signal)) onChange?.(job);
    if (!hasEnded(job)) await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  return job;
}

/** @param {Job} job @returns {asserts job is import("./types").SolvedJob} */
export function requireSuccess(job) {
  if (job.status === "cancelled") throw new Problem("The job was cancelled.");
  if (job.error) throw new Problem(job.error.detail);
}

/** @param {Query} filter @returns {Promise<Job | undefined>} the newest that has not come to nothing */
export async function findJob(filter) {
  /** @type {{jobs: Job[]}} */
  const { jobs } = await get("jobs", { ...filter, limit: 5 });
  return jobs.find((job) => job.status === "succeeded" || !hasEnded(job));
}

/**
 * For the jobs that the page starts of its own accord. Their names stand for their parameters, so
 * each is stored once, and from then on a key that can only read finds it too.
 * @param {JobRequest & {name: string}} request
 * @param {AbortSignal} [signal]
 */
export async function solveOnce(request, signal) {
  const { graph_id, algorithm, name } = request;
  const found = await findJob({ graph_id, algorithm, name });
  const job = await follow(found ?? (await post("jobs", request)), signal);
  signal?.throwIfAborted();
  requireSuccess(job);
  return job;
}

/** Each call of the function returned gives a new signal and aborts the one before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
