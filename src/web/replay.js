// "Watch one run": a `dynamics` job with the result's parameters, played over the same picture.

/** @import { Frame, Result, Scene, SolvedJob, Tables, Tie } from "./types" */
/** @import { Stage } from "./stage.js" */
/** @typedef {Pick<Tables, "partition" | "edges" | "trajectory"> & SolvedJob} Run */
import { get, latestOnly, solveOnce } from "./api.js";
import { find } from "./dom.js";
import { counted, decimal } from "./format.js";
import { Plot } from "./plot.js";
import { isLarge } from "./result.js";

const SHARED_PARAMS = ["K", "h", "T", "signal", "n_levels", "epsilon", "R", "rho", "weighted"];
const FRAME_MS = 70;
const MOST_TRIES = 5;
const MOST_LINES = 150;

const opinionColour = d3.piecewise(d3.interpolateLab, ["#2f86c5", "#c9ccd1", "#e69f00"]);
const slider = find("input", "frame");
const playButton = find("button", "play");
const watchButton = find("button", "watch");

/** @param {SolvedJob} job @param {number} seed @param {AbortSignal} signal */
function solveRun(job, seed, signal) {
  const shared = Object.fromEntries(SHARED_PARAMS.map((key) => [key, job.params[key]]));
  const [params, name] = [{ ...shared, seed }, `replay ${seed} of ${job.id}`];
  return solveOnce({ graph_id: job.graph_id, algorithm: "dynamics", params, name }, signal);
}

/** Many runs end with all agreeing, which shows little, so a few seeds are tried for one that splits.
 * @param {SolvedJob} job @param {AbortSignal} signal */
async function firstRun(job, signal) {
  if (job.algorithm === "dynamics") return job;
  for (let tries = 1; ; tries++) {
    const run = await solveRun(job, Number(job.params.seed) + tries - 1, signal);
    if (run.summary.communities > 1 || job.summary.communities < 2 || tries === MOST_TRIES)
      return run;
  }
}

/** The scene's marks are in the order of the partition, as opinions are.
 * @param {Scene} scene @param {Run} run @param {Frame} frame @returns {Scene} */
function sceneAt(scene, run, { step, time, opinions, actions }) {
  const positions = new Map(run.partition.map(({ node }, position) => [node, position]));
  /** @type {Tie[]} */
  const ties = run.edges.map((edge) => {
    const [source, target] = [edge.source, edge.target].map((id) => positions.get(id) ?? 0);
    const tense = Math.abs(actions[source] - actions[target]) >= Number(run.params.epsilon);
    const cut = (edge.cut_step ?? Infinity) <= step;
    return { source, target, style: cut ? "weak" : tense ? "tense" : "between" };
  });
  const marks = scene.marks.map((mark, i) => ({
    ...mark,
    slices: [{ colour: opinionColour((opinions[i] + 1) / 2), share: 1 }],
    ring: undefined,
    facts: [`opinion ${decimal(opinions[i])}`, `action ${decimal(actions[i])}`],
  }));
  /** @type {Scene["legend"]} */
  const legend = [
    ["opinion", "opinion, −1 to 1"],
    ["tense", "in tension"],
  ];
  if (run.params.R !== null) legend.push(["dashed", "cut"]);
  const tension = counted(ties.filter(({ style }) => style === "tense").length, "edge");
  const caption = `Seed ${run.params.seed}, step ${step}, time ${time.toFixed(1)}: ${tension} in tension`;
  return { ...scene, marks, ties, legend, caption, focus: undefined };
}

/** @param {Frame[]} frames */
function opinionPlot(frames) {
  const { opinions: last } = frames[frames.length - 1];
  const plot = new Plot("Opinions, frame by frame", { x: [0, frames.length - 1], y: [-1, 1] });
  for (let node = 0; node < last.length; node += Math.ceil(last.length / MOST_LINES)) {
    const points = frames.map(({ opinions }, x) => ({ x, y: opinions[node] }));
    plot.line(points, opinionColour((last[node] + 1) / 2));
  }
  return plot;
}

export class Replay {
  #stage;
  #next = latestOnly();
  #timer = 0;
  #seed = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    playButton.onclick = () => (this.#timer ? this.#pause() : this.#play());
  }

  /** Ends any replay, and readies the button for this result. @param {Result} result @param {Scene} scene */
  offer({ job, graph }, scene) {
    this.stop();

    watchButton.hidden = job.params.K === undefined || isLarge(graph);
    watchButton.onclick = () => this.#start(scene, (signal) => firstRun(job, signal));
    find("button", "another-run").onclick = () =>
      this.#start(scene, (signal) => solveRun(job, this.#seed + 1, signal));
    find("button", "end-replay").onclick = () => {
      this.stop();
      this.#stage.show(scene);
      watchButton.focus();
    };
  }

  stop() {
    this.#next();
    this.#pause();
    document.body.classList.remove("replaying");
  }

  /** @param {Scene} scene @param {(signal: AbortSignal) => Promise<SolvedJob>} solve */
  async #start(scene, solve) {
    const signal = this.#next();
    const { id } = await solve(signal);
    /** @type {Run} */
    const run = await get(`jobs/${id}`, { include: "partition,edges,trajectory" }, signal);
    this.#seed = Number(run.params.seed);
    const plot = opinionPlot(run.trajectory);
    find("div", "replay-plot").replaceChildren(plot.element);
    const showFrame = () => {
      const frame = run.trajectory[slider.valueAsNumber];
      this.#stage.show(sceneAt(scene, run, frame));
      plot.mark(slider.valueAsNumber);
    };
    Object.assign(slider, { max: run.trajectory.length - 1, value: 0, oninput: showFrame });
    slider.onpointerdown = slider.onkeydown = () => this.#pause();
    document.body.classList.add("replaying");
    playButton.focus();
    showFrame();
    if (!matchMedia("(prefers-reduced-motion)").matches) this.#play();
  }

  #play() {
    this.#pause();
    if (slider.value === slider.max) slider.value = "0";
    playButton.textContent = "Pause";
    this.#timer = setInterval(() => {
      slider.stepUp();
      slider.dispatchEvent(new Event("input"));
      if (slider.value === slider.max) this.#pause();
    }, FRAME_MS);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    playButton.textContent = "Play";
  }
}
