// Fetches what an address shows. However large the graph, only a bounded part of it comes over.

/** @import { Address, Community, ExportedNode, Graph, Result, SolvedJob } from "./types" */
import { cutOf } from "./address.js";
import { get, table } from "./api.js";

const WHOLE_GRAPH = { nodes: 1500, edges: 15_000 };
const MAP = { communities: 600, links: 1200 };
const OPENED_NODES = 300;

/** @param {Graph} graph */
export const isLarge = ({ nodes, edges }) => nodes > WHOLE_GRAPH.nodes || edges > WHOLE_GRAPH.edges;

/** Whether jobs on it may start without being asked for. @param {Graph} graph */
export const isQuick = ({ nodes, edges }) => nodes + edges <= 200_000;

/** An export renames the attributes whose names it needs. @param {ExportedNode} node @param {string} name */
export function attributeOf(node, name) {
  const field = name === "id" || name === "community" ? `input_${name}` : name;
  return Object.hasOwn(node, field) ? node[field] : null;
}

/** @param {SolvedJob} job @param {Address} address @param {AbortSignal} signal */
async function loadMap(job, address, signal) {
  const query = { ...cutOf(address), sort: "weight", limit: MAP.links };
  return { links: await table(job, "community_links", query, signal), memberships: [] };
}

/**
 * @param {SolvedJob} job
 * @param {Address} address
 * @param {string | undefined} community the only one wanted
 * @param {AbortSignal} signal
 */
async function loadNetwork(job, address, community, signal) {
  const part = { ...cutOf(address), community };
  const atOwnLevel = address.level === undefined || Number(address.level) === job.summary.level;
  const [network, memberships, [opened]] = await Promise.all([
    get(`jobs/${job.id}/export`, { ...part, top: community && OPENED_NODES }, signal),
    atOwnLevel ? table(job, "memberships", { community }, signal) : [],
    community
      ? table(job, "communities", { ...cutOf(address), offset: community, limit: 1 }, signal)
      : [],
  ]);
  return { network, memberships, opened, links: [] };
}

/**
 * @param {SolvedJob} job @param {Graph} graph @param {Address} address @param {AbortSignal} signal
 * @returns {Promise<Result>}
 */
export async function loadResult(job, graph, address, signal) {
  const large = isLarge(graph);
  const limit = large ? MAP.communities : undefined;
  /** @type {Promise<{communities: Community[], total: number}>} */
  const listing = get(`jobs/${job.id}/communities`, { ...cutOf(address), limit }, signal);
  const [{ communities, total }, picture] = await Promise.all([
    listing,
    large && !address.community
      ? loadMap(job, address, signal)
      : loadNetwork(job, address, large ? address.community : undefined, signal),
  ]);
  return { job, graph, address, communities, communityCount: total, ...picture };
}
