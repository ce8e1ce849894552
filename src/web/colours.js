// Which colour a community or a true group gets. A community takes that of the group matched to it.

/** @import { Community, ExportedNode, Result, Scalar } from "./types" */
import { attributeOf, isLarge } from "./result.js";

/** From the palettes of Okabe and Ito, and of Paul Tol, which stay apart under colour blindness. */
// prettier-ignore
const PALETTE = [
  "#2f86c5", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#88ccee",
  "#6a55c2", "#e6d64a", "#a02f66", "#999933", "#8fd6bd", "#8c5a2b",
];
export const NEUTRAL = "#9aa1ab";

/** On a map of more communities than this, colours would only be noise. */
const MOST_COLOURED = 60;

export class Colours {
  /** The node attribute that holds the true groups. @type {string | undefined} */
  truth;
  /** @type {Map<number, Community>} */
  #communities;
  /** Places in the palette. @type {Map<Scalar, number>} */
  #ofLabel = new Map();
  /** @type {Map<number, number>} */
  #ofCommunity = new Map();
  #uniform;

  /** @param {Result} result */
  constructor({ communities, opened, network, graph, job }) {
    this.#uniform = isLarge(graph) && communities.length > MOST_COLOURED;
    const rows = opened ? [...communities, opened] : communities;
    this.#communities = new Map(rows.map((row) => [row.community, row]));
    const truth = (this.truth = job.summary.truth_attribute ?? undefined);
    if (truth === undefined || !network) return;

    const labels = [...new Set(network.nodes.map((node) => attributeOf(node, truth)))].filter(
      (l) => l !== null,
    );
    if (opened) {
      // The community keeps the colour that it has on the map, and the other groups follow it.
      const others = labels.filter((label) => label !== opened.truth);
      [opened.truth, ...others].forEach((label, i) =>
        this.#ofLabel.set(label, this.#place(opened.community) + i),
      );
      return;
    }
    // Going by the labels keeps the colours still while the partition changes.
    labels.forEach((label, i) => this.#ofLabel.set(label, i));
    let spare = labels.length;
    for (const { community, truth: label } of communities) {
      this.#ofCommunity.set(community, this.#ofLabel.get(label) ?? spare++);
    }
  }

  /** @param {number} community */
  ofCommunity(community) {
    if (this.#communities.get(community)?.size === 1) return NEUTRAL;
    return PALETTE[this.#place(community) % PALETTE.length];
  }

  /** @param {number} community */
  #place(community) {
    return this.#uniform ? 0 : (this.#ofCommunity.get(community) ?? community);
  }

  /** @param {ExportedNode} node */
  ringOf(node) {
    const label = this.truth === undefined ? null : attributeOf(node, this.truth);
    const place = this.#ofLabel.get(label);
    if (place === undefined) return undefined;
    const differs = label !== this.#communities.get(node.community)?.truth;
    return { colour: PALETTE[place % PALETTE.length], differs };
  }
}
