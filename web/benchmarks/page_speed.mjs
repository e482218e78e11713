// Usage: node page_speed.mjs [PROFILE...]. Times the page on generated jobs and on the profiles named, served and as a
// file, beside a page that holds nothing but one canvas.
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { jobs, range } from "../tests/profiles.js";
import { a2ascope, browserOptions, serve, writeProfile } from "../tests/programs.js";

const repeats = 3;

/** Ten patterns in which each rank sends irregular amounts to `partners(rank, pattern)`. */
function tenPatterns(ranks, partners) {
  const cellsOf = (pattern) =>
    range(ranks).flatMap((rank) =>
      partners(rank, pattern).map((peer) => [rank, peer % ranks, 8 * (1 + ((rank * 31 + peer * 17 + pattern) % 9973))]),
    );
  const calls = range(10).map((pattern) => ({ cells: cellsOf(pattern), count: 20 - pattern, jitter: 1e5 }));
  return { ranks, hosts: range(ranks / 128).map((host) => `node${host}`), calls };
}

const generated = {
  "16,384 ranks, stencils": () =>
    tenPatterns(16384, (rank, pattern) =>
      [1, 32, 1024].flatMap((step) => [rank + step + pattern, rank + 16384 - step]),
    ),
  "16,384 ranks, scattered": () =>
    tenPatterns(16384, (rank, pattern) =>
      range(8).map((peer) => (rank * 7919 + pattern + peer ** 3 * (101 + (rank % 89))) % 1000003),
    ),
  "a million calls": jobs.millionCalls,
};

const median = (values) => Math.round(values.sort((a, b) => a - b)[values.length >> 1]);

/** In the page: does `action`, and gives the time until nothing is loading and a frame has been drawn. */
async function untilDrawn({ click, wanted }) {
  const start = click ? performance.now() : 0;
  if (click) document.querySelectorAll(click[0])[click[1]].click();
  do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  while (!document.querySelector(wanted) || document.querySelector('[aria-busy="true"]'));
  return performance.now() - start;
}

async function timePage(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url, { waitUntil: "commit" });
  const times = { "first picture": await page.evaluate(untilDrawn, { wanted: "canvas" }) };
  const click = (selector, index, wanted = "canvas") => page.evaluate(untilDrawn, { click: [selector, index], wanted });
  if (await page.locator("nav").count()) {
    times["Patterns tab"] = await click("nav a", 1, ".gallery .heat-map");
    times["change of scale"] = await click('[aria-label="Scale"] input', 2);
    times["change of pattern"] = await click(".pattern", 1);
    times["Sum tab"] = await click("nav a", 2, "main > .loaded .heat-map");
    times["Calls tab"] = await click("nav a", 3, ".origin");
    times["Hosts tab"] = await click("nav a", 4, '[aria-label="Who is late"]');
  }
  await page.close();
  return times;
}

async function medians(measure) {
  const runs = [];
  for (let run = 0; run < repeats; run++) runs.push(await measure());
  return Object.fromEntries(Object.keys(runs[0]).map((name) => [name, median(runs.map((times) => times[name]))]));
}

const folder = mkdtempSync(`${tmpdir()}/a2ascope-bench-`);
const browser = await chromium.launch(browserOptions);
try {
  const file = `${folder}/page.html`;
  const fileUrl = String(pathToFileURL(file));
  writeFileSync(file, "<canvas></canvas>");
  const table = { "an empty page": await medians(() => timePage(browser, fileUrl)) };
  const profiles = process.argv.slice(2).map((path) => [basename(path), path]);
  for (const [name, describe] of Object.entries(generated)) {
    profiles.push([name, `${folder}/${profiles.length}.a2a`]);
    writeProfile(profiles.at(-1)[1], describe());
  }
  for (const [name, profile] of profiles) {
    table[`${name}, view`] = await medians(async () => {
      const start = performance.now();
      const server = await serve(profile);
      const command = performance.now() - start;
      return { command, ...(await timePage(browser, server.url).finally(server.stop)) };
    });
    const start = performance.now();
    a2ascope("html", profile, "-o", file);
    const made = { command: Math.round(performance.now() - start), kB: Math.round(statSync(file).size / 1000) };
    table[`${name}, html`] = { ...made, ...(await medians(() => timePage(browser, fileUrl))) };
  }
  console.log(`Milliseconds, the median of ${repeats}. The first picture is timed from opening the address.`);
  console.table(table);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
