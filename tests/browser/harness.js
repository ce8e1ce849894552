// A real server on a database of its own, and pages in headless Chromium that must stay free of errors.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

function launchBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "Put chromium on PATH, or its path in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

const browser = await launchBrowser();
after(() => browser.close());

/** Stops when the test ends. */
export async function startServer(t, environment = {}) {
  const folder = mkdtempSync(join(tmpdir(), "faultline-browser-"));
  const child = spawn(
    process.env.FAULTLINE_BINARY ?? "build/faultline",
    ["serve", "--listen", "127.0.0.1:0", "--db", join(folder, "faultline.db")],
    { env: environment, stdio: ["ignore", "pipe", "ignore"] },
  );
  const exited = once(child, "exit");
  t.after(async () => {
    // A page that outlived its server would log errors.
    await Promise.all(browser.contexts().map((context) => context.close()));
    child.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  });
  const [greeting] = await Promise.race([once(child.stdout, "data"), exited]);
  const url = String(greeting).match(/http:\S+/)?.[0];
  assert.ok(url, "The server did not start.");

  const headers = { Authorization: `Bearer ${environment.FAULTLINE_API_KEYS}` };
  async function api(path, body) {
    const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
    const response = await fetch(`${url}/v1/${path}`, { ...request, headers });
    const reply = await response.json();
    assert.ok(response.ok, reply.detail);
    return reply;
  }

  async function solve(sample, sampleParams, algorithm, params = {}) {
    const graph_id = (await api(`samples/${sample}`, sampleParams)).id;
    return api("jobs?wait=120&include=", { graph_id, algorithm, params, name: sample });
  }
  return { url, api, solve };
}

/**
 * The test fails on any console error, and so on any breach of the content security policy.
 * Chromium logs each refused request as one, so a test lists the statuses that it provokes.
 */
export async function openPage(t, url, { refusals = [], ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 820 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    const expected = refusals.some((status) => message.text().includes(`status of ${status}`));
    if (message.type() === "error" && !expected) errors.push(message.text());
  });

  t.after(() => assert.deepEqual(errors, []));
  await page.goto(url);
  return page;
}

/** Waits until the element holds the text. */
export async function sees(page, selector, text) {
  await page.locator(selector, { hasText: text }).first().waitFor();
}

export const addressOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1));

export const figure = (page, name) =>
  page.locator("#figures div", { hasText: name }).locator("dd").textContent();

export async function settled(page) {
  await page.locator("#result[aria-busy=false] #network[aria-busy=false]").waitFor();
}
