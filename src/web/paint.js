// Draws a scene on a canvas. Colours that follow the theme come from the style sheet.

/** @import { Mark, Point, Scene, Tie, TieStyle } from "./types" */

/**
 * @typedef {object} View
 * @property {Point[]} points where each mark is, in pixels
 * @property {number} scale of the marks' radii
 * @property {number} active the position of the mark pointed at or selected, or -1
 */

const TURN = 2 * Math.PI;
const FADED = 0.14;
const MOST_LABELS = 120;

/** @type {Record<TieStyle, {colour: string, alpha: number, width: number, dash: number[]}>} */
const TIES = {
  between: { colour: "--muted", alpha: 0.3, width: 1, dash: [] },
  weak: { colour: "--muted", alpha: 0.5, width: 1, dash: [3, 4] },
  inside: { colour: "--muted", alpha: 0.55, width: 1, dash: [] },
  tense: { colour: "--tension", alpha: 1, width: 2, dash: [] },
};

/** @param {string} name */
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

/** One stroke each: a path of thousands of crossing lines is far slower to fill.
 * @param {CanvasRenderingContext2D} pen @param {Tie[]} ties @param {Point[]} points */
function strokeTies(pen, ties, points) {
  for (const { source, target } of ties) {
    pen.beginPath();
    pen.moveTo(points[source].x, points[source].y);
    pen.lineTo(points[target].x, points[target].y);
    pen.stroke();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {View} view */
function paintTies(pen, { ties, marks, focus }, { points, active }) {
  const crowding = Math.max(0.2, Math.min(1, Math.sqrt(500 / ties.length)));
  /** @param {number} end */
  const inFocus = (end) => focus === undefined || marks[end].community === focus;
  const shown = ties.filter(({ source, target }) => inFocus(source) || inFocus(target));
  const byStyle = d3.group(shown, ({ style }) => String(style));
  for (const [style, { colour, alpha, width, dash }] of Object.entries(TIES)) {
    Object.assign(pen, {
      strokeStyle: themed(colour),
      lineWidth: crowding < 1 ? width : 1.3 * width,
    });
    pen.globalAlpha = alpha * crowding;
    pen.setLineDash(dash);
    const group = byStyle.get(style) ?? [];
    strokeTies(pen, group, points);

    Object.assign(pen, { strokeStyle: themed("--text"), globalAlpha: 0.85 });
    const touching = group.filter(({ source, target }) => source === active || target === active);
    strokeTies(pen, touching, points);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Point} point @param {number} radius */
function circle(pen, { x, y }, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Mark} mark @param {Point} point
 * @param {number} scale @param {string} paper
 */
function paintMark(pen, { radius, slices, ring }, point, scale, paper) {
  const size = radius * scale * (slices.length > 1 ? 1.25 : 1);
  if (ring) {
    circle(pen, point, size + (ring.differs ? 4.5 : 2.5) * scale);
    pen.fillStyle = ring.colour;
    pen.fill();
  }
  circle(pen, point, size + 1.2 * scale);
  pen.fillStyle = paper;
  pen.fill();

  let angle = -TURN / 4;
  for (const { colour, share } of slices) {
    pen.beginPath();
    pen.moveTo(point.x, point.y);
    pen.arc(point.x, point.y, size, angle, (angle += share * TURN));
    pen.closePath();
    pen.fillStyle = colour;
    pen.fill();
    if (slices.length > 1) pen.stroke();
  }
}

/** Labels nodes once few enough are in sight, leaving out any that would cover another.
 * @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {View} view */
function paintLabels(pen, { marks, focus }, { points, scale }) {
  const { clientWidth, clientHeight } = pen.canvas;
  const inSight = marks
    .map((mark, i) => ({ ...mark, ...points[i] }))
    .filter(({ x, y }) => x > 0 && y > 0 && x < clientWidth && y < clientHeight)
    .filter(({ community }) => focus === undefined || community === focus);
  if (inSight.length > MOST_LABELS) return;

  Object.assign(pen, { fillStyle: themed("--text"), lineJoin: "round", lineWidth: 3 });
  const taken = inSight.map(({ x, y, radius }) => ({ x, y, half: radius * scale }));
  for (const { x, y: centre, radius, ring, label } of inSight) {
    const text = label.length > 24 ? `${label.slice(0, 23)}…` : label;
    const y = centre + (radius + (ring?.differs ? 4.5 : 2.5)) * scale + 8;
    const half = pen.measureText(text).width / 2 + 2;
    if (taken.some((at) => Math.abs(at.x - x) < at.half + half && Math.abs(at.y - y) < 11))
      continue;
    taken.push({ x, y, half });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}

/** Writes each community's number in its circle, where it fits.
 * @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {View} view */
function paintNumbers(pen, { marks }, { points, scale }) {
  marks.forEach(({ key, radius, slices }, i) => {
    if (radius * scale < 3.5 * key.length + 4) return;
    pen.fillStyle = d3.lab(slices[0].colour).l > 58 ? "#000" : "#fff";
    pen.fillText(key, points[i].x, points[i].y);
  });
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {View} view */
export function paint(canvas, scene, view) {
  const { points, scale, active } = view;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  paintTies(pen, scene, view);

  const paper = themed("--surface");
  Object.assign(pen, { strokeStyle: paper, lineWidth: 1 });
  scene.marks.forEach((mark, i) => {
    pen.globalAlpha = scene.focus === undefined || mark.community === scene.focus ? 1 : FADED;
    paintMark(pen, mark, points[i], scale, paper);
  });
  pen.globalAlpha = 1;
  Object.assign(pen, { font: "11px system-ui", textAlign: "center", textBaseline: "middle" });
  if (scene.isMap) paintNumbers(pen, scene, view);
  else paintLabels(pen, scene, view);

  if (active < 0) return;
  Object.assign(pen, { strokeStyle: themed("--text"), lineWidth: 2 });
  circle(pen, points[active], (scene.marks[active].radius + 5) * scale + 2);
  pen.stroke();
}
