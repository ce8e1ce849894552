// Small bar and line plots in SVG.

/** @import { Point } from "./types" */
import { element } from "./dom.js";

const [WIDTH, HEIGHT] = [280, 120];
const [LEFT, RIGHT, TOP, BOTTOM] = [34, WIDTH - 12, 8, HEIGHT - 20];

const tickText = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number[]} domain @param {number} from @param {number} to @param {boolean} whole */
function axis([low, high], from, to, whole) {
  return {
    /** @param {number} value */
    place: (value) => from + ((value - low) / (high - low || 1)) * (to - from),
    ticks: d3.ticks(low, high, 3).filter((tick) => !whole || Number.isInteger(tick)),
  };
}

export class Plot {
  #svg = d3.create("svg").attr("viewBox", `0 0 ${WIDTH} ${HEIGHT}`).attr("role", "img");
  #x;
  #y;

  /**
   * @param {string} title
   * @param {{x: number[], y: number[], wholeX?: boolean, wholeY?: boolean}} axes their ranges
   */
  constructor(title, { x, y, wholeX = false, wholeY = false }) {
    this.#x = axis(x, LEFT, RIGHT, wholeX);
    this.#y = axis(y, BOTTOM, TOP, wholeY);
    const picture = /** @type {SVGSVGElement} */ (this.#svg.attr("aria-label", title).node());
    this.element = element("figure", {}, element("figcaption", {}, title), picture);
    for (const tick of this.#y.ticks) {
      const level = this.#y.place(tick);
      this.#add("path", { class: "grid", d: `M${LEFT},${level}H${RIGHT}` });
      this.#add("text", { class: "y", x: LEFT - 6, y: level + 3 }).text(tickText.format(tick));
    }
    for (const tick of this.#x.ticks) {
      this.#add("text", { x: this.#x.place(tick), y: HEIGHT - 5 }).text(tickText.format(tick));
    }
  }

  /** @param {string} tag @param {Record<string, string | number>} attributes */
  #add(tag, attributes) {
    const added = this.#svg.append(tag);
    for (const [name, value] of Object.entries(attributes)) added.attr(name, value);
    return added;
  }

  /** @param {{from: number, to: number, value: number, title: string, colour?: string}[]} bars */
  bars(bars) {
    for (const { from, to, value, title, colour = "currentColor" } of bars) {
      const [x, right] = [from, to].map(this.#x.place);
      const height = value > 0 ? Math.max(1, BOTTOM - this.#y.place(value)) : 0;
      this.#add("rect", { x, y: BOTTOM - height, width: 0.88 * (right - x), height, fill: colour })
        .append("title")
        .text(title);
    }
    return this;
  }

  /** @param {Point[]} points @param {string} [colour] */
  line(points, colour = "currentColor") {
    const d = points.map(
      ({ x, y }, i) => `${i ? "L" : "M"}${this.#x.place(x)},${this.#y.place(y)}`,
    );
    this.#add("path", { class: "line", d: d.join(""), stroke: colour });
    return this;
  }

  /** Puts the one upright marker at x. @param {number} x */
  mark(x) {
    this.#svg.select(".marker").remove();
    const at = Math.max(LEFT, this.#x.place(x));
    this.#add("path", { class: "marker", d: `M${at},${TOP}V${BOTTOM}` });
    return this;
  }
}
