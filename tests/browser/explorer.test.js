// The explorer as a user meets it. What it shows is checked against the API's own answers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { addressOf, figure, openPage, sees, settled, startServer } from "./harness.js";

const KEYS = {
  FAULTLINE_API_KEYS: "key-that-writes-0123",
  FAULTLINE_READ_KEYS: "key-that-reads-0123",
};
const TRIANGLES = "a,b,2\nb,c,2\nc,a,2\nc,d,1\nd,e,2\ne,f,2\nf,d,2\n";

/** A new server's page, once the karate club is on it. */
async function visit(t, options) {
  const server = await startServer(t);
  const page = await openPage(t, server.url, options);
  await sees(page, "#caption", "34 nodes");
  return { ...server, page, job: () => server.api(`jobs/${addressOf(page).get("job")}`) };
}

const upload = (page, name, text) =>
  page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function enter(page, selector, text) {
  await page.fill(selector, text);
  await page.press(selector, "Enter");
}

test("it opens on the karate club, and another visit stores nothing", async (t) => {
  const { page, api, url } = await visit(t);
  // The paper's setting gives five communities, and the weighted graph has K* = 1.12.
  assert.equal(await figure(page, "Communities"), "5");
  assert.equal(await figure(page, "NMI"), "0.580");
  await sees(page, "#legend", "weak or cut edge");
  await sees(page, "#critical-gain", "K* = 1.12: the graph can split");
  await page.fill("[name=K]", "1");
  await sees(page, "#critical-gain", "all nodes will agree");

  const before = await api("jobs");
  await page.goto(url);
  await sees(page, "#critical-gain", "K* = 1.12");
  assert.deepEqual(await api("jobs"), before);
});

test("a sample runs with its paper's setting, and tau re-cuts it without a new job", async (t) => {
  const { page, api, job } = await visit(t);
  await page.selectOption("#sample", "football");
  await sees(page, "#caption", "115 nodes");
  const { id, params } = await job();
  assert.deepEqual([params.K, params.epsilon], [6, 0.25]);

  const { series } = await api(`jobs/${id}/series`);
  const row = series.find(({ tau }) => tau.toFixed(3) === "0.800");
  assert.notEqual(row.communities, series.at(-1).communities);
  await page.fill("#tau", "0.8");
  await sees(page, "#caption", `in ${row.communities} communities`);
  await sees(page, "#figures", row.nmi.toFixed(3));
  assert.equal(addressOf(page).get("job"), id);

  await enter(page, "#search", "navy");
  await sees(page, "#card", "Independents");
  await page.click("#copy-link");
  await sees(page, "#copied", "Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.goto("about:blank");
  await page.goto(link);
  await sees(page, "#caption", `in ${row.communities} communities`);
  await sees(page, "#card", "Navy");
});

test("sliders make a new graph, and the form makes a new job", async (t) => {
  const { page, job } = await visit(t, { refusals: [422] });
  await page.selectOption("#sample", "sbm");
  await sees(page, "#caption", "120 nodes");
  await page.getByLabel("blocks slider").fill("4");
  await sees(page, "#caption", "160 nodes");

  await page.selectOption("#algorithm", "rnp");
  await enter(page, "[name=K]", "5");
  await sees(page, "#title", "rnp");
  await sees(page, "#legend", "weak or cut edge");

  await page.selectOption("#algorithm", "leiden");
  await enter(page, "[name=resolution]", "-1");
  await sees(page, "#notice", /resolution.*-1/);
  await enter(page, "[name=resolution]", "0.9");
  await sees(page, "#title", "leiden");
  assert.equal((await job()).params.resolution, 0.9);
  assert.equal(await figure(page, "Communities"), "4");

  await page.click("#show-jobs");
  await page.click("#jobs >> text=The karate club");
  await sees(page, "#caption", "34 nodes");
  assert.equal(await page.inputValue("#algorithm"), "ser");
});

test("a file that can be read in two ways is settled in the form, and its result taken away", async (t) => {
  const { page } = await visit(t, { refusals: [422] });
  await upload(page, "payments.csv", `payer,payee,amount\n${TRIANGLES}`);
  await sees(page, "#notice", '"payer", "payee", "amount"');
  await page.fill("[name=source]", "payer");
  await page.fill("[name=target]", "payee");
  await enter(page, "[name=weight]", "amount");
  await sees(page, "#graph-facts", "6 nodes, 7 edges, weighted");
  await sees(page, "#caption", "6 nodes in 2 communities");

  await page.click("summary:text('Download')");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.click("text=Partition, CSV"),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /^node,community.*\na,0.*\nf,1/s);

  await page.click("#copy-curl");
  await sees(page, "#copied", "Copied");
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const { partition } = JSON.parse(execFileSync("sh", ["-c", command], { stdio: "pipe" }));
  assert.equal(partition.map(({ community }) => community).join(""), "000111");
});

test("names that hold HTML stay text, in a file that is dropped", async (t) => {
  const { page, url } = await visit(t);
  const markup = '<img class=injected src=x onerror="document.title=1">';
  const nodes = [{ id: markup, truth: markup, [markup]: markup, community: "theirs" }];
  const text = JSON.stringify({ nodes, edges: [[markup, "b"]] });
  const dataTransfer = await page.evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [markup, text],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await sees(page, "#title", markup);
  await enter(page, "#search", "<img");
  await page.click("#show-jobs");
  for (const place of ["#card strong", "#communities", "#truth", "#jobs"]) {
    await page.locator(place, { hasText: markup }).waitFor({ state: "attached" });
  }
  await sees(page, "#card", "community: theirs");
  assert.equal(await page.locator(".injected").count(), 0);

  const policy = (await fetch(url)).headers.get("Content-Security-Policy");
  assert.match(policy, /^default-src 'none'; script-src 'self';.*require-trusted-types-for/);
  assert.doesNotMatch(policy, /unsafe/);
});

test("one run is replayed, with the edges in tension", async (t) => {
  const { page, api } = await visit(t);
  await page.click("#watch");
  await sees(page, "#caption", /step [1-9]/);
  await page.press("#frame", "End");

  const [{ id, params }] = (await api("jobs?algorithm=dynamics")).jobs;
  const { trajectory, edges } = await api(`jobs/${id}?include=trajectory,edges`);
  const { step, actions } = trajectory.at(-1);
  const tense = edges.filter(
    (edge) => Math.abs(actions[edge.source] - actions[edge.target]) >= 0.2,
  );
  assert.ok(params.K === 5 && tense.length > 0);
  await sees(page, "#caption", new RegExp(`step ${step},.* ${tense.length} edges in tension`));

  await page.click("#another-run");
  await sees(page, "#caption", `Seed ${params.seed + 1},`);
  await page.click("#end-replay");
  await sees(page, "#caption", "34 nodes in 5 communities");
});

test("a long job shows its progress, and is cancelled", async (t) => {
  const { page, api, url, job } = await visit(t);
  const graph_id = (await api("samples/planted", { nodes: 20000 })).id;
  const { id } = await api("jobs", { graph_id, algorithm: "ser", params: { n_runs: 100000 } });
  await page.goto(`${url}/#job=${id}`);
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  await page.click("#cancel");
  await sees(page, "#notice", "cancelled");
  assert.equal((await job()).status, "cancelled");
  await sees(page, ".placeholder", "Pick a sample");
});

test("information dynamics shows overlap, entropy and levels", async (t) => {
  const { page } = await visit(t);
  await page.selectOption("#sample", "two_hubs");
  await sees(page, "#legend", "overlapping");
  await sees(page, "#plots", "Entropy against step");
  for (let node = 1; node <= 4; node++) await page.press("#network", "ArrowRight");
  await sees(page, "#card", /^4.*% in community 0.*% in community 1/);

  await page.selectOption("#sample", "hierarchical");
  await sees(page, "#caption", "512 nodes in 16 communities");
  await page.selectOption("#level", "1");
  await sees(page, "#caption", "512 nodes in 4 communities");
});

test("graphs without edges or nodes are shown, on a phone", async (t) => {
  const { page } = await visit(t, { viewport: { width: 360, height: 700 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await upload(page, "one.json", '{"nodes":[{"id":0}],"edges":[[0,0]]}');
  await sees(page, "#caption", "1 node in 1 community");
  await settled(page);
  await upload(page, "none.json", '{"nodes":[],"edges":[]}');
  await sees(page, "#caption", "0 nodes in 0 communities");
  assert.equal(await figure(page, "Modularity"), "–");
});

test("a million edges open as a map, and a click opens a community", async (t) => {
  const { url, api, solve } = await startServer(t);
  const { id, summary } = await solve("planted", { nodes: 105000, min_degree: 11 }, "leiden");
  assert.ok(summary.edges > 1e6);
  const page = await openPage(t, `${url}/#job=${id}`);
  await sees(page, "#legend", "click to open");
  await settled(page);
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").reduce((sum, each) => sum + each.decodedBodySize, 0),
  );
  assert.ok(fetched < 1e6, `${fetched} bytes`);

  // The circles are packed, so one lies near the middle.
  const { x, y, width, height } = await page.locator("#network").boundingBox();
  for (let shift = 0; !(await page.textContent("#card")); shift += 5) {
    assert.ok(shift < 100);
    await page.mouse.move(x + width / 2 + shift, y + height / 2);
  }
  const pointedAt = await page.textContent("#card strong");
  await page.mouse.down();
  await page.mouse.up();
  await sees(page, "#caption", `${pointedAt}:`);
  await page.click("#back");
  await sees(page, "#caption", "105,000 nodes");

  const [{ community }] = (await api(`jobs/${id}/partition?node=77777`)).partition;
  await enter(page, "#search", "77777");
  await sees(page, "#caption", `Community ${community}:`);
  await sees(page, "#card", "77777");
});

test("it asks for a key, and one that can only read still shows results", async (t) => {
  const { url, solve } = await startServer(t, KEYS);
  await solve("dolphins", {}, "auto");
  const page = await openPage(t, url, { refusals: [401, 403] });
  await enter(page, "#key", "wrong");
  await sees(page, "#key-reason", "refused");
  await enter(page, "#key", KEYS.FAULTLINE_READ_KEYS);
  await sees(page, "#caption", "62 nodes");
  await page.click("button:text-is('Run')");
  await sees(page, "#notice", "can only read");

  await page.click("#change-key");
  await Promise.all([page.waitForEvent("load"), enter(page, "#key", KEYS.FAULTLINE_API_KEYS)]);
  await sees(page, "#caption", "62 nodes");
  await page.selectOption("#sample", "karate");
  await sees(page, "#caption", "34 nodes");
  await page.click("#copy-curl");
  await sees(page, "#copied", "Copied");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /Bearer \$FAULTLINE_KEY/);
});

test("the reference is a click away, and files are cached by their content", async (t) => {
  const { page, url } = await visit(t);
  await page.click("text=API reference");
  await page.click("summary:has-text('POST /v1/jobs')");
  await page.click("details[open] a:text-is('JobRequest')");
  await sees(page, "#JobRequest", "timeout_s");

  const headers = { "If-None-Match": (await fetch(`${url}/web/main.js`)).headers.get("ETag") };
  assert.equal((await fetch(`${url}/web/main.js`, { headers })).status, 304);
  assert.equal((await fetch(`${url}/web/api.js`, { headers })).status, 200);
  assert.equal((await fetch(`${url}/web/rules.mk`)).status, 404);
});
