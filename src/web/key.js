// The API key. It lasts as long as the tab, and goes into no link or copied command.

import { find } from "./dom.js";

const STORAGE_NAME = "faultline-key";
const dialog = find("dialog", "key-dialog");
const input = find("input", "key");
const button = find("button", "change-key");

export const currentKey = () => sessionStorage.getItem(STORAGE_NAME);

/**
 * Requests that are refused together share one prompt.
 * @param {string} reason
 * @returns {Promise<boolean>} whether a key was given
 */
export function askForKey(reason) {
  button.hidden = false;
  if (!dialog.open) {
    find("p", "key-reason").textContent = reason;
    input.value = dialog.returnValue = "";
    dialog.showModal();
  }
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "use"), { once: true });
  });
}

find("form", "key-form").onsubmit = () => sessionStorage.setItem(STORAGE_NAME, input.value.trim());
find("button", "key-cancel").onclick = () => dialog.close();

button.hidden = !currentKey();
button.onclick = async () => {
  if (await askForKey("The key that you enter replaces the one in use.")) location.reload();
};
