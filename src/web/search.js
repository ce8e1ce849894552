// Finding a node: by part of its name among those drawn, or by its id anywhere in the graph.

/** @import { Result, Scene } from "./types" */
import { cutOf, go } from "./address.js";
import { table } from "./api.js";
import { find } from "./dom.js";
import { clearNotice } from "./notice.js";
import { isLarge } from "./result.js";

const MOST_SUGGESTIONS = 12;
const box = find("input", "search");

/** @param {Result} result @param {Scene} scene */
export function offerSearch({ job, graph, address }, scene) {
  const marks = scene.isMap ? [] : scene.marks;
  const similar = () =>
    marks.filter(({ label }) => label.toLowerCase().includes(box.value.toLowerCase()));

  box.placeholder = isLarge(graph) ? "Find a node by id" : "Find a node";
  box.oninput = () => {
    const options = similar().slice(0, MOST_SUGGESTIONS);
    find("datalist", "names").replaceChildren(...options.map(({ label }) => new Option(label)));
  };
  find("form", "search-form").onsubmit = async (event) => {
    event.preventDefault();
    clearNotice();
    const text = box.value;
    if (!text) return go({ ...address, node: undefined }, { replace: true });
    const exact = marks.find(({ key, label }) => key === text || label === text);
    const drawn = exact ?? (isLarge(graph) ? undefined : similar()[0]);
    if (drawn) return go({ ...address, node: drawn.key }, { replace: true });

    const [row] = await table(job, "partition", { ...cutOf(address), node: text });
    go({ ...address, community: String(row.community), node: String(row.node) });
  };
}
