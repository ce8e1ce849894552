// Where the marks go: a force layout that settles a few milliseconds at a time.

/** @import { Point, Scene } from "./types" */

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MOST_SPRINGS = 8000;

/** The nth seed of a sunflower. @param {number} n @param {number} spacing */
function spiral(n, spacing) {
  const [radius, angle] = [spacing * Math.sqrt(n + 0.5), n * GOLDEN_ANGLE];
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
}

/** Each community starts together, so that none is left in two tangled halves. @param {Scene} scene */
function startingPoints({ marks }) {
  const spacing = 25 * Math.sqrt(marks.length / new Set(marks.map((m) => m.community)).size);
  const first = d3.min(marks, ({ community }) => community) ?? 0;
  /** @type {number[]} */
  const placed = [];
  return marks.map(({ community }) => {
    placed[community] = (placed[community] ?? 0) + 1;
    const [centre, offset] = [spiral(community - first, spacing), spiral(placed[community], 10)];
    return { x: centre.x + offset.x, y: centre.y + offset.y };
  });
}

/** Edges between communities are slack, which draws the communities apart. @param {Scene} scene */
function springs({ marks, ties, isMap }) {
  const stride = Math.ceil(ties.length / MOST_SPRINGS);
  const used = ties.filter((_, i) => i % stride === 0).map((tie) => ({ ...tie }));
  const degrees = marks.map(() => 0);
  for (const { source, target } of used) for (const end of [source, target]) degrees[end]++;
  const slack = isMap ? 0.1 : Math.min(0.4, 15 / marks.length + 0.02);
  const strengths = used.map(
    ({ source, target }) =>
      (marks[source].community === marks[target].community ? 1 : slack) /
      Math.min(degrees[source], degrees[target]),
  );
  return d3
    .forceLink(used)
    .distance(isMap ? 70 : 50)
    .strength((_, i) => strengths[i]);
}

export class Layout {
  /** By position of the mark. @type {(Point & import("d3-force").SimulationNodeDatum)[]} */
  points;
  #simulation;

  /** @param {Scene} scene @param {number} aspect width over height of the place to fill */
  constructor(scene, aspect) {
    const { marks, isMap } = scene;
    const room = d3.forceCollide((_, i) => marks[i].radius + 6);
    this.points = startingPoints(scene);
    this.#simulation = d3
      .forceSimulation(this.points)
      .stop()
      .alphaDecay(marks.length > 400 ? 0.05 : 0.02)
      .force("springs", springs(scene))
      .force("charge", d3.forceManyBody().strength(isMap ? -40 : -130))
      .force("room", room)
      .force("x", d3.forceX().strength(0.07 / Math.sqrt(aspect)))
      .force("y", d3.forceY().strength(0.07 * Math.sqrt(aspect)));
  }

  get settled() {
    return this.#simulation.alpha() < this.#simulation.alphaMin();
  }

  /** @param {number} milliseconds */
  advance(milliseconds) {
    const end = performance.now() + milliseconds;
    while (!this.settled && performance.now() < end) this.#simulation.tick();
  }
}
