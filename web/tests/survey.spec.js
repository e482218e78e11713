import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { range } from "./profiles.js";
import { a2ascope } from "./programs.js";
import { expect, hover, tableRows, test } from "./site.js";

const spread = (median) => ({ samples: 9, p5: median / 2, median, p99: 2 * median });
const gib = 2 ** 30;

/** All links are alike, but for one from the last node but two to node 5. */
function surveyOf(name, count, latency) {
  const matrix = (usual, slow) =>
    range(count).map((from) =>
      range(count).map((to) => (from === to ? null : from === count - 3 && to === 5 ? slow : usual)),
    );
  const points = [4, 1024].map((bytes) => ({ bytes, calls_per_sample: 1, ...spread(latency + bytes) }));
  const fit = { latency_ns: latency, bytes_per_s: 8 * gib, node_bytes_per_s: null };
  return {
    ...{ survey_format: 1, name, date: "today", library: "MPI", processor: "", system: "", settings: [], notes: [] },
    ...{ ranks: count, budget_ns: 1, time_ns: 1, complete: true, within_node: fit, between_nodes: fit, pairings: [] },
    findings: [{ kind: "slow-link", measure: "bandwidth", from: [], to: [], message: "<b>A link</b> is slow." }],
    nodes: range(count).map((node) => ({
      name: `n${node}`,
      ranks: 1,
      latency_ns: spread(latency),
      bytes_per_s: spread(gib),
    })),
    curves: [{ measure: "latency", scope: "between_nodes", load: "one_pair", ranks: 2, points }],
    map: { message_bytes: 4096, latency_ns: matrix(latency, 9000), bytes_per_s: matrix(8 * gib, gib) },
  };
}

function saved(folder, text) {
  mkdirSync(folder);
  writeFileSync(`${folder}/survey.json`, text);
  return folder;
}

test("surveys lie over each other, and one slow link among 1,024 nodes shows", async ({
  page,
  open,
  sites,
  isOffline,
}) => {
  test.skip(!isOffline, "A survey's page is never served.");
  const large = saved(`${sites.folder}/large`, JSON.stringify(surveyOf("</script>", 1024, 1500)));
  const resaved = `\ufeff${JSON.stringify(surveyOf("small", 8, 2000), null, 2).replaceAll("\n", "\r\n")}`;
  a2ascope("survey", "--compare", large, saved(`${sites.folder}/small`, resaved), "-o", `${sites.folder}/both`);
  await open(String(pathToFileURL(`${sites.folder}/both/index.html`)));

  expect(await tableRows(page, "Figures")).toContainEqual(["Latency between nodes", "1.50 µs", "2.00 µs"]);
  await expect(page.locator(".alarm").first()).toContainText("</script>: 1 finding<b>A link</b> is slow.");
  await page.locator("canvas").first().press("End");
  await expect(page.getByRole("tooltip")).toContainText(
    /1 KiB.*<\/script> 2.52 µs \(1.26 µs to 5.05 µs\).*small 3.02 µs/,
  );
  await page.locator("canvas").first().blur();

  await page.locator(".surface").first().scrollIntoViewIfNeeded();
  await expect(await hover(page, 1024, 1021, 5)).toHaveText(/Sender n1021Receiver n5Latency 9.00 µs/);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save PNG" }).first().click();
  expect((await download).suggestedFilename()).toBe("latency-between-nodes-one-pair.png");
});

test("a survey's speeds reach the placement and the model", async ({ page, open, sites }) => {
  const survey = saved(`${sites.folder}/speeds`, JSON.stringify(surveyOf("speeds", 8, 2345)));
  await open((await sites.get("partnersApart", "--survey", survey)).url, "tab=placement");
  // 20,000 and 80 bytes at 8 GiB/s.
  expect(await tableRows(page, "Costs")).toContainEqual(["Their time at the surveyed bandwidth", "2.33 µs", "9 ns"]);
  await page.getByRole("link", { name: "Algorithms" }).click();
  const patterns = page.getByRole("region", { name: "Your patterns" });
  await expect(patterns).toContainText(/Latency2\.35 µs.*Bandwidth8\.59 GB\/s/);
  await expect(patterns.locator(".wins")).toHaveCount(1);
  await expect(page.getByRole("region", { name: "Which is fastest?" })).toContainText("packing at 8.59 GB/s.");
});

test("a file that is not a whole survey is refused with the reason", ({ sites, isOffline }) => {
  test.skip(!isOffline, "It needs no page.");
  const good = surveyOf("good", 8, 2000);
  const changed = (members) => JSON.stringify({ ...good, ...members });
  for (const [name, text, reason] of [
    ["cut", changed({}).slice(0, 500), /cut.survey.json is not a survey: it is cut short/],
    ["other", "[1]", /no "survey_format"/],
    ["lacking", changed({ nodes: undefined }), /"nodes" is missing/],
    ["negative", changed({ ranks: -1 }), /"ranks" must hold amounts/],
    ["ragged", changed({ map: { ...good.map, bytes_per_s: [[1]] } }), /"map" is not a square/],
  ]) {
    const folder = saved(`${sites.folder}/${name}`, text);
    expect(() => a2ascope("survey", "--compare", folder, "-o", `${folder}/page`)).toThrow(reason);
    expect(existsSync(`${folder}/page`)).toBe(false);
  }
});
