// What stands beside the picture: figures, warnings, plots and the list of communities.

/** @import { Point, Result, SolvedJob, Tables } from "./types" */
/** @import { Colours } from "./colours.js" */
/** @typedef {Pick<Tables, "histogram" | "series" | "levels">} Curves */
import { linkTo } from "./address.js";
import { table } from "./api.js";
import { element, find, tableRow } from "./dom.js";
import { counted, decimal, duration, whole } from "./format.js";
import { Plot } from "./plot.js";

const MOST_BARS = 60;
const MOST_ROWS = 30;

/** The tables that no re-cut changes. @param {SolvedJob} job @returns {Promise<Curves>} */
export async function loadCurves(job) {
  const [histogram, series, levels] = await Promise.all([
    table(job, "histogram"),
    table(job, "series"),
    table(job, "levels"),
  ]);
  return { histogram, series, levels };
}

/**
 * The summary holds for the job's own partition only; for another, a row of a table stands in.
 * @param {Result} result @param {Curves} [curves]
 * @returns {{modularity?: number | null, nmi?: number | null} | undefined}
 */
function scoresOf({ job, address: { tau, level } }, curves) {
  if (tau && Number(tau) !== job.params.tau) {
    return curves?.series.find((row) => Math.abs(row.tau - Number(tau)) < 1e-6);
  }
  return level && Number(level) !== job.summary.level ? curves?.levels[Number(level)] : job.summary;
}

/** @param {Result} result @param {Curves} [curves] */
function figures(result, curves) {
  const scores = scoresOf(result, curves);
  const rows = [
    ["Communities", whole(result.communityCount), "A node alone counts as one."],
    ["Modularity", decimal(scores?.modularity), "Weight inside communities, beyond chance."],
    ["NMI", decimal(scores?.nmi), "Agreement with the true groups, from 0 to 1."],
    ["Time", duration(result.job.timings.compute_s), "How long the job computed."],
  ];
  return rows.map(([name, value, title]) =>
    element("div", { title }, element("dt", {}, name), element("dd", {}, value)),
  );
}

/** @param {Result} result @param {Colours} colours */
function sizesPlot({ communities }, colours) {
  const shown = communities.slice(0, MOST_BARS);
  const title = shown.length < communities.length ? `The ${MOST_BARS} largest` : "Community sizes";
  const [x, y] = [
    [-0.5, shown.length - 0.5],
    [0, shown[0]?.size ?? 1],
  ];
  return new Plot(title, { x, y, wholeX: true, wholeY: true }).bars(
    shown.map(({ community, size }) => ({
      from: community - 0.44,
      to: community + 0.56,
      value: size,
      colour: colours.ofCommunity(community),
      title: `Community ${community}: ${counted(size, "node")}`,
    })),
  );
}

/** @param {Tables["histogram"]} bins */
function reliabilityPlot(bins) {
  const y = [0, Math.max(...bins.map(({ edges }) => edges))];
  return new Plot("Edges by reliability", { x: [0, 1], y, wholeY: true }).bars(
    bins.map(({ from, to, edges }) => {
      const title = `${from.toFixed(2)} to ${to.toFixed(2)}: ${counted(edges, "edge")}`;
      return { from, to, value: edges, title };
    }),
  );
}

/** @param {string} title @param {Point[]} points @param {boolean} wholeY */
function linePlot(title, points, wholeY) {
  const x = [points[0].x, points[points.length - 1].x];
  const y = [0, d3.max(points, (point) => point.y) ?? 1];
  return new Plot(title, { x, y, wholeY }).line(points);
}

/** @param {Result} result @param {Curves} curves */
function curvePlots({ job, address }, { histogram, series }) {
  if (job.params.tau !== undefined) {
    const tau = Number(address.tau ?? job.params.tau);
    const points = series.map((row) => ({ x: row.tau, y: row.communities }));
    const plots = [reliabilityPlot(histogram), linePlot("Communities against tau", points, true)];
    return plots.map((plot) => plot.mark(tau));
  }
  const entropies = series.map((row) => ({ x: row.step, y: row.entropy }));
  return [
    ...(histogram.length ? [reliabilityPlot(histogram)] : []),
    ...(series.length ? [linePlot("Entropy against step", entropies, false)] : []),
  ];
}

/** @param {Result} result @param {Colours} colours */
function communityRows({ communities, address }, colours) {
  return communities.slice(0, MOST_ROWS).map(({ community, size, truth, top_nodes }) => {
    const chosen = String(community) === address.community;
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = colours.ofCommunity(community);
    const href = linkTo({
      ...address,
      node: undefined,
      community: chosen ? undefined : `${community}`,
    });
    const id = `community-${community}`;
    const link = element("a", { id, href, ariaCurrent: String(chosen) }, swatch, `${community}`);
    return tableRow("td", [link, whole(size), top_nodes.slice(0, 3).join(", "), `${truth ?? ""}`]);
  });
}

/** @param {Result} result @param {Colours} colours @param {Curves} [curves] once they have come */
export function showReport(result, colours, curves) {
  const plots = [...(curves ? curvePlots(result, curves) : []), sizesPlot(result, colours)];
  find("dl", "figures").replaceChildren(...figures(result, curves));
  find("div", "warnings").replaceChildren(
    ...result.job.warnings.map(({ message }) => element("p", { className: "warning" }, message)),
  );
  find("div", "plots").replaceChildren(...plots.map((plot) => plot.element));

  const focused = document.activeElement?.id ?? "";
  find("tbody", "communities").replaceChildren(...communityRows(result, colours));
  find("th", "truth-heading").textContent = result.job.summary.nmi === null ? "" : "Truth";
  document.getElementById(focused)?.focus({ preventScroll: true });
}
