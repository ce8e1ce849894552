// A form from the server's description of some parameters. The server alone judges the values.

/** @import { Parameter, Params } from "./types" */
import { element, inline } from "./dom.js";

/** The useful part of the generators' ranges, as least, most and step. The box takes any value.
 * @type {Record<string, string[] | undefined>} */
const SLIDERS = {
  groups: ["2", "8", "1"],
  blocks: ["2", "12", "1"],
  size: ["5", "120", "1"],
  p_in: ["0", "1", "0.01"],
  p_group: ["0", "0.2", "0.005"],
  p_out: ["0", "0.2", "0.001"],
  mixing: ["0", "1", "0.01"],
};

/** @param {Parameter} parameter */
const isNumeric = ({ type }) => type === "number" || type === "integer";

/** @param {Parameter} parameter @param {unknown} value */
function controlFor(parameter, value) {
  if (parameter.type === "boolean") return element("input", { type: "checkbox", checked: !!value });
  const text = value && typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  if (parameter.choices) {
    const blank = parameter.default ? [] : [new Option("automatic", "")];
    const options = parameter.choices.map((choice) => new Option(choice));
    return element("select", { value: text }, ...blank, ...options);
  }
  const type = isNumeric(parameter) ? "number" : "text";
  const placeholder = String(parameter.default ?? "default");
  return element("input", { type, step: "any", value: text, placeholder });
}

/** @param {HTMLInputElement | HTMLSelectElement} box @param {string[]} range */
function sliderFor(box, [min, max, step]) {
  const ariaLabel = `${box.name} slider`;
  const slider = element("input", { type: "range", min, max, step, value: box.value, ariaLabel });
  slider.oninput = () => (box.value = slider.value);
  box.oninput = () => (slider.value = box.value);
  return slider;
}

/** @param {Parameter} parameter @param {HTMLInputElement | HTMLSelectElement} control */
function valueOf(parameter, control) {
  if (parameter.type === "boolean") return control.matches(":checked");
  if (control.value === "") return undefined;
  if (isNumeric(parameter)) return Number(control.value);
  return control.value.startsWith("{") ? JSON.parse(control.value) : control.value;
}

/**
 * @param {HTMLElement} parent whose content is replaced
 * @param {Parameter[]} parameters
 * @param {Params} [values] instead of the defaults
 * @returns {() => Params} reads the form; an empty box gives undefined
 */
export function showFields(parent, parameters, values = {}) {
  const open = parent.querySelector("details")?.open ?? false;
  const more = element("details", { open }, element("summary", {}, "More parameters"));
  parent.replaceChildren();
  const readers = parameters.map((parameter) => {
    const { name, description } = parameter;
    const id = `${parent.id}-${name}`;
    const control = controlFor(parameter, values[name] ?? parameter.default);
    Object.assign(control, { id, name }).setAttribute("aria-describedby", `${id}-help`);
    const range = SLIDERS[name];
    const field = element(
      "div",
      { className: "field" },
      element("label", { htmlFor: id, title: description }, name),
      ...(range ? [sliderFor(control, range)] : []),
      control,
      element("small", { id: `${id}-help`, role: "tooltip" }, ...inline(description)),
    );
    (parameter.advanced ? more : parent).append(field);
    return () => [name, valueOf(parameter, control)];
  });
  if (more.childElementCount > 1) parent.append(more);
  return () => Object.fromEntries(readers.map((read) => read()));
}
