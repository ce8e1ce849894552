// What is on show lives in the URL's fragment, so links can be shared and Back works.

/** @import { Address } from "./types" */

/** @returns {Address} */
export const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Address} address */
export function linkTo(address) {
  const given = Object.entries(address).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given)}`;
}

/** @param {Address} address @param {{replace?: boolean}} [options] whether Back skips what is left */
export function go(address, { replace = false } = {}) {
  if (replace) location.replace(linkTo(address));
  else location.assign(linkTo(address));
}

/** The keys that choose among a job's partitions. @param {Address} address */
export const cutOf = ({ tau, level }) => ({ tau, level });
