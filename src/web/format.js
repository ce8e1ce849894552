// Numbers as people read them.

/** @param {number} value */
export const whole = (value) => value.toLocaleString("en");

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) =>
  `${whole(count)} ${count === 1 ? one : many}`;

/** @param {number | null | undefined} value */
export const decimal = (value) => value?.toFixed(3) ?? "–";

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {number | null} seconds */
export function duration(seconds) {
  if (seconds === null) return "–";
  const [value, unit] = seconds < 1 ? [1000 * seconds, "ms"] : [seconds, "s"];
  return `${value.toLocaleString("en", { maximumSignificantDigits: 2 })} ${unit}`;
}
