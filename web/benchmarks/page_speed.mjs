// Usage: [REPEATS=3] node page_speed.mjs [PROFILE...]. Times every tab on the profiles named, or else on generated jobs,
// served and as a file, beside a page that holds nothing but one canvas.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { jobs, range } from "../tests/profiles.js";
import { a2ascope, browserOptions, serve, writeProfile } from "../tests/programs.js";

const repeats = Number(process.env.REPEATS ?? 3);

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

const tab = (name) => `nav a[href^="#tab=${name}"]`;

/** What is clicked, which of those that match, and what must then be there. */
const steps = {
  Patterns: [tab("patterns"), 0, ".gallery .heat-map"],
  scale: ['[aria-label="Scale"] input', 2, "canvas"],
  pattern: [".pattern", 1, "canvas"],
  zoom: ['[aria-label="Zoom in"]', 0, "canvas"],
  Sum: [tab("sum"), 0, "main > .loaded .heat-map"],
  Calls: [tab("calls"), 0, ".origin"],
  longest: ['[aria-label="Order"] input', 1, 'table[aria-label="Calls"]'],
  Hosts: [tab("hosts"), 0, '[aria-label="Who is late"]'],
  Placement: [tab("placement"), 0, `${tab("placement")}[aria-current]`],
  Findings: [tab("findings"), 0, `${tab("findings")}[aria-current]`],
  Algorithms: [tab("algorithms"), 0, `${tab("algorithms")}[aria-current]`],
};

async function timePage(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url, { waitUntil: "commit" });
  const times = { Overview: await page.evaluate(untilDrawn, { wanted: "canvas" }) };
  for (const [name, [selector, index, wanted]] of Object.entries(steps)) {
    if ((await page.locator(selector).count()) > index)
      times[name] = await page.evaluate(untilDrawn, { click: [selector, index], wanted });
  }
  await page.close();
  return times;
}

const peakMebibytes = (pid) => readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024;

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
  for (const [name, describe] of Object.entries(profiles.length > 0 ? {} : generated)) {
    profiles.push([name, `${folder}/${profiles.length}.a2a`]);
    writeProfile(profiles.at(-1)[1], describe());
  }
  for (const [name, profile] of profiles) {
    table[`${name}, view`] = await medians(async () => {
      const start = performance.now();
      const server = await serve(profile);
      const command = performance.now() - start;
      try {
        return { command, ...(await timePage(browser, server.url)), MiB: peakMebibytes(server.pid) };
      } finally {
        await server.stop();
      }
    });
    const start = performance.now();
    a2ascope("html", profile, "-o", file);
    const made = { command: Math.round(performance.now() - start), kB: Math.round(statSync(file).size / 1000) };
    table[`${name}, html`] = { ...made, ...(await medians(() => timePage(browser, fileUrl))) };
  }
  console.log(`Milliseconds, the median of ${repeats}. Overview is timed from opening the address.`);
  console.table(table);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
