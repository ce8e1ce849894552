// The picture and the ways to handle it: zoom, hover, selection and the keyboard.

/** @import { Mark, Scene } from "./types" */
import { element, find } from "./dom.js";
import { Layout } from "./layout.js";
import { paint } from "./paint.js";

const FIRST_FRAME_MS = 80;
const FRAME_MS = 30;
const ZOOM_STEP = 1.4;

const canvas = find("canvas", "network");
const card = find("div", "card");

export class Stage {
  /** @type {Scene} */
  #scene = { key: "", isMap: false, marks: [], ties: [], legend: [], caption: "" };
  #layout = new Layout(this.#scene, 1);
  #selection = d3.select(canvas);
  /** @type {import("d3-zoom").ZoomBehavior<HTMLCanvasElement, unknown>} */
  #zoom = d3.zoom();
  /** Whether the view keeps all in sight, which it does until the user moves it. */
  #fitted = true;
  #hovered = -1;
  #selected = -1;
  #drawing = false;
  #onPick;

  /** @param {(mark: Mark | undefined, scene: Scene) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
    this.#zoom.scaleExtent([0.02, 20]).on("zoom", () => {
      this.#fitted = false;
      this.#redraw();
    });
    this.#selection.call(this.#zoom);
    canvas.onpointermove = (event) => this.#hover(this.#markAt(event));
    canvas.onpointerleave = () => this.#hover(-1);
    canvas.onclick = (event) => onPick(this.#scene.marks[this.#markAt(event)], this.#scene);
    canvas.onkeydown = (event) => this.#press(event);
    find("button", "zoom-in").onclick = () => this.#zoomBy(ZOOM_STEP);
    find("button", "zoom-out").onclick = () => this.#zoomBy(1 / ZOOM_STEP);
    find("button", "zoom-fit").onclick = () => this.#refit();
    new ResizeObserver(() => this.#redraw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw());
  }

  /** @param {Scene} scene */
  show(scene) {
    if (scene.key !== this.#scene.key) {
      this.#layout = new Layout(scene, canvas.clientWidth / canvas.clientHeight);
      this.#layout.advance(FIRST_FRAME_MS);
      this.#hovered = this.#selected = -1;
      this.#fitted = true;
    }
    this.#scene = scene;
    find("span", "caption").textContent = canvas.ariaLabel = scene.caption;
    find("ul", "legend").replaceChildren(
      ...scene.legend.map(([className, meaning]) => element("li", { className }, meaning)),
    );
    this.#describe();
  }

  /** @param {string | undefined} key @returns {boolean} whether there is such a mark */
  select(key) {
    this.#selectAt(this.#scene.marks.findIndex((mark) => mark.key === key));
    return this.#selected >= 0;
  }

  /** @param {number} position */
  #selectAt(position) {
    this.#selected = position;
    this.#describe();
    if (position < 0 || this.#fitted) return;
    const { x, y } = this.#layout.points[position];
    const [left, top] = d3.zoomTransform(canvas).apply([x, y]);
    if (left < 0 || top < 0 || left > canvas.clientWidth || top > canvas.clientHeight) {
      this.#zoom.translateTo(this.#selection, x, y);
    }
  }

  /** @param {number} position */
  #hover(position) {
    if (position === this.#hovered) return;
    this.#hovered = position;
    canvas.classList.toggle("pointing", position >= 0);
    this.#describe();
  }

  get #active() {
    return this.#hovered >= 0 ? this.#hovered : this.#selected;
  }

  #describe() {
    const mark = this.#scene.marks[this.#active];
    const facts = mark?.facts.map((fact) => element("span", {}, fact));
    card.replaceChildren(...(mark ? [element("strong", {}, mark.label), ...facts] : []));
    this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { marks } = this.#scene;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowRight: () => this.#selectAt(marks.length ? (this.#selected + 1) % marks.length : -1),
      ArrowLeft: () => this.#selectAt((this.#selected > 0 ? this.#selected : marks.length) - 1),
      Enter: () => this.#onPick(marks[this.#selected], this.#scene),
      Escape: () => this.#selectAt(-1),
      "+": () => this.#zoomBy(ZOOM_STEP),
      "-": () => this.#zoomBy(1 / ZOOM_STEP),
      0: () => this.#refit(),
    };
    if (!event.ctrlKey && !event.metaKey && !event.altKey) actions[event.key]?.();
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    this.#zoom.scaleBy(this.#selection, factor);
  }

  #refit() {
    this.#fitted = true;
    this.#redraw();
  }

  #fit() {
    const { points } = this.#layout;
    const [left = 0, right = 0] = d3.extent(points, ({ x }) => x);
    const [top = 0, bottom = 0] = d3.extent(points, ({ y }) => y);
    const { clientWidth: width, clientHeight: height } = canvas;
    const room = 2 * (d3.max(this.#scene.marks, ({ radius }) => radius) ?? 0);
    const scale = Math.min(
      2.5,
      (width - 50) / (right - left + room),
      (height - 40) / (bottom - top + room),
    );
    const transform = d3.zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-(left + right) / 2, -(top + bottom) / 2);
    this.#zoom.transform(this.#selection, transform);
    this.#fitted = true;
  }

  /** Nodes grow more slowly than distances, so zooming in pulls a crowd apart. */
  #view() {
    const transform = d3.zoomTransform(canvas);
    const { k } = transform;
    return {
      points: this.#layout.points.map(({ x, y }) => ({
        x: transform.applyX(x),
        y: transform.applyY(y),
      })),
      scale: this.#scene.isMap ? k : Math.min(k ** 0.6, 1.6),
      active: this.#active,
    };
  }

  /** @param {MouseEvent} event @returns {number} the position of the mark under it, or -1 */
  #markAt({ offsetX, offsetY }) {
    const { points, scale } = this.#view();
    const gaps = points.map(
      ({ x, y }, i) => Math.hypot(x - offsetX, y - offsetY) - this.#scene.marks[i].radius * scale,
    );
    const nearest = d3.minIndex(gaps);
    return gaps[nearest] < 8 ? nearest : -1;
  }

  #redraw() {
    if (this.#drawing) return;
    this.#drawing = true;
    requestAnimationFrame(() => {
      this.#layout.advance(FRAME_MS);
      if (this.#fitted) this.#fit();
      paint(canvas, this.#scene, this.#view());
      canvas.ariaBusy = String(!this.#layout.settled);
      this.#drawing = false;
      if (!this.#layout.settled) this.#redraw();
    });
  }
}
