// Turns a result into marks and ties: a network of nodes, or a map of communities.

/** @import { Edge, ExportedNode, Mark, Network, Result, Rows, Scene, Tie } from "./types" */
/** @import { Colours } from "./colours.js" */
import { NEUTRAL } from "./colours.js";
import { counted, decimal, percent, whole } from "./format.js";
import { attributeOf } from "./result.js";

const WEAK_BELOW = 0.5;
const MOST_ATTRIBUTES = 6;

/** @param {Edge} edge @param {number} threshold of reliability */
function isWeak({ kept = true, reliability = 1, reliability_reverse = 0 }, threshold) {
  return !kept || Math.max(reliability, reliability_reverse) < threshold;
}

/** @param {Network} network @param {number} threshold @returns {Tie[]} */
function tiesOf({ nodes, links }, threshold) {
  const positions = new Map(nodes.map(({ id }, position) => [id, position]));
  return links
    .filter((edge) => edge.source !== edge.target)
    .map((edge) => {
      const [source, target] = [edge.source, edge.target].map((id) => positions.get(id) ?? 0);
      const inside = nodes[source].community === nodes[target].community;
      return {
        source,
        target,
        style: isWeak(edge, threshold) ? "weak" : inside ? "inside" : "between",
      };
    });
}

/** @param {ExportedNode} node @param {Rows["memberships"][]} shares @param {Colours} colours */
function slicesOf(node, shares, colours) {
  if (shares.length === 0) return [{ colour: colours.ofCommunity(node.community), share: 1 }];
  const slices = shares.map((row) => ({ ...row, colour: colours.ofCommunity(row.community) }));
  // In an opened community, the other communities' shares are not fetched.
  const rest = 1 - d3.sum(shares, ({ share }) => share);
  return rest > 0.01 ? [...slices, { colour: NEUTRAL, share: rest }] : slices;
}

/** @param {ExportedNode} node @param {Rows["memberships"][]} shares @param {string[]} attributes */
function factsOf(node, shares, attributes) {
  const { community, confidence } = node;
  return [
    `community ${community}`,
    ...(typeof confidence === "number" ? [`confidence ${decimal(confidence)}`] : []),
    ...shares
      .filter(({ share }) => share < 1)
      .map((row) => `${percent(row.share)} in community ${row.community}`),
    ...attributes
      .filter((name) => attributeOf(node, name) !== null)
      .slice(0, MOST_ATTRIBUTES)
      .map((name) => `${name}: ${attributeOf(node, name)}`),
  ];
}

/** @param {Result} result */
function captionOf({ graph, communityCount, opened, network }) {
  if (!opened) {
    const found = counted(communityCount, "community", "communities");
    return `${counted(graph.nodes, "node")} in ${found}`;
  }
  const shown = network?.nodes.length ?? 0;
  const part = shown < opened.size ? `the ${whole(shown)} best connected of ` : "";
  return `Community ${opened.community}: ${part}${counted(opened.size, "node")}`;
}

/** @param {Result} result @param {Network} network @param {Colours} colours @returns {Scene} */
function networkScene(result, network, colours) {
  const { job, graph, address, opened } = result;
  const memberships = d3.group(result.memberships, ({ node }) => node);
  /** @type {Mark[]} */
  const marks = network.nodes.map((node) => {
    const shares = memberships.get(node.id) ?? [];
    return {
      key: String(node.id),
      label: String(node.label ?? node.id),
      community: node.community,
      radius: 7,
      slices: slicesOf(node, shares, colours),
      ring: colours.ringOf(node),
      facts: factsOf(node, shares, graph.attributes),
    };
  });
  const ties = tiesOf(network, Number(address.tau ?? job.params.tau ?? WEAK_BELOW));

  /** @type {Scene["legend"]} */
  const legend = [["fill", "community found"]];
  if (colours.truth) legend.push(["ring", `${colours.truth}, bold where it differs`]);
  if (marks.some(({ slices }) => slices.length > 1)) legend.push(["split", "overlapping"]);
  if (result.communities.some(({ size }) => size === 1) && !opened) legend.push(["alone", "alone"]);
  if (ties.some(({ style }) => style === "weak")) legend.push(["dashed", "weak or cut edge"]);
  return {
    key: opened ? [job.id, address.tau, address.level, opened.community].join() : job.id,
    isMap: false,
    focus: opened || !address.community ? undefined : Number(address.community),
    marks,
    ties,
    legend,
    caption: captionOf(result),
  };
}

/** @param {Result} result @param {Colours} colours @returns {Scene} */
function mapScene(result, colours) {
  const { job, address, communities, communityCount, links } = result;
  const shown = communities.length;
  return {
    key: ["map", job.id, address.tau, address.level].join(),
    isMap: true,
    marks: communities.map(({ community, size, conductance, top_nodes }) => ({
      key: String(community),
      label: `Community ${community}`,
      community,
      radius: Math.max(3, 30 * Math.sqrt(size / communities[0].size)),
      slices: [{ colour: colours.ofCommunity(community), share: 1 }],
      facts: [
        counted(size, "node"),
        `conductance ${decimal(conductance)}`,
        `around ${top_nodes.join(", ")}`,
      ],
    })),
    // Communities are numbered by size, so a number is also a position.
    ties: links
      .filter(({ target }) => target < shown)
      .map(({ source, target }) => ({ source, target, style: "between" })),
    legend: [
      ["fill", "community, by size; click to open"],
      ["line", "heaviest links"],
    ],
    caption: captionOf(result) + (shown < communityCount ? `; the ${shown} largest are shown` : ""),
  };
}

/** @param {Result} result @param {Colours} colours */
export function sceneOf(result, colours) {
  return result.network ? networkScene(result, result.network, colours) : mapScene(result, colours);
}
