// The one place where errors appear.

import { find } from "./dom.js";

const notice = find("div", "notice");

export function clearNotice() {
  notice.hidden = true;
}

/** @param {string} message */
export function showNotice(message) {
  find("p", "notice-text").textContent = message;
  notice.hidden = false;
}

find("button", "notice-close").onclick = clearNotice;

// Handlers just throw. Work that was aborted has been replaced by newer work, and is no error.
addEventListener("unhandledrejection", (event) => {
  const { name, message } = event.reason;
  if (name === "AbortError" || name === "Problem") event.preventDefault();
  if (name !== "AbortError") showNotice(message);
});
