import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { range } from "./profiles.js";
import { a2ascope, serve } from "./programs.js";
import { expect, settled, tableRows, test } from "./site.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const stageTitle = (page) => page.locator(".stage h3");

/** Changes the address without loading the page again. */
async function show(page, fragment, name) {
  await page.evaluate(async (text) => {
    const followed = new Promise((done) => addEventListener("hashchange", done, { once: true }));
    location.assign(`#tab=algorithms&${text}`);
    await followed;
  }, fragment);
  await settled(page);
  await expect(page.getByRole("figure", { name, exact: true })).toBeVisible();
}

/** The colours on the screen of a buffer's cells, by rank and then position. Low in the cell, below its label. */
function bufferColours(page, buffer, ranks) {
  const area = page.getByRole("img", { name: `${buffer} buffer` }).first();
  return area.evaluate((element, count) => {
    const canvas = element.parentElement.querySelector("canvas");
    const [whole, box] = [canvas.getBoundingClientRect(), element.getBoundingClientRect()];
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const cells = Array.from({ length: count }, (_, cell) => cell);
    return cells.map((rank) =>
      cells.map((index) => {
        const x = Math.floor(box.left - whole.left + ((index + 0.5) * box.width) / count);
        const y = Math.floor(box.top - whole.top + ((rank + (count > 32 ? 0.5 : 0.8)) * box.height) / count);
        const start = 4 * (y * canvas.width + x);
        return data.slice(start, start + 4).join();
      }),
    );
  }, ranks);
}

const transposed = (rows) => rows.map((_, column) => rows.map((row) => row[column]));

test("every block ends in its place", async ({ page, open, isOffline }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open("small", "tab=algorithms");
  const lessons = [
    ["Bruck", 5, "algorithm=bruck"],
    ["Radix 8", 64, "algorithm=radix&radix=8"],
    ["Radix 3", 7, "algorithm=radix&radix=3&direct=1&uneven=1"],
    ["Pairwise", 8, "algorithm=pairwise"],
    isOffline ? ["Spread-out", 2, "algorithm=spread-out"] : ["Pairwise", 11, "algorithm=pairwise"],
  ];
  for (const [title, ranks, fragment] of lessons) {
    // The two colourings together tell each block from every other.
    for (const colour of ["origin", "destination"]) {
      const name = `${title} on ${ranks} ranks`;
      await show(page, `${fragment}&ranks=${ranks}&colour=${colour}`, name);
      await expect(stageTitle(page)).toHaveText(`${title}: Start`);
      const sent = await bufferColours(page, "Send", ranks);
      if (!fragment.includes("uneven")) {
        const alike = colour === "origin" ? sent : transposed(sent);
        expect(alike.map((cells) => new Set(cells).size)).toEqual(range(ranks).map(() => 1));
        expect(new Set(sent.flat()).size).toBe(ranks);
      }
      await show(page, `${fragment}&ranks=${ranks}&colour=${colour}&frame=99`, name);
      await expect(page.getByText("Every block is in its place.")).toBeVisible();
      expect(String(await bufferColours(page, "Receive", ranks)), name).toBe(String(transposed(sent)));
    }
  }
});

test("it plays, pauses and steps, and follows a block", async ({ page, open, isOffline }) => {
  test.skip(isOffline, "The player does not know where its lesson came from.");
  await page.clock.install({ time: 0 });
  await open("small", "tab=algorithms&speed=800&versus=spread-out");
  expect(await tableRows(page, "Figures")).toEqual([
    ["Bruck", "3", "3", "12", "12.0 KiB", "24", "4.00 KiB", "12.0 KiB", "yes"],
    ["Spread-out", "7", "1", "7", "7.00 KiB", "56", "1.00 KiB", "none", "only with a copy"],
  ]);
  const sendBuffer = page.getByRole("img", { name: "Send buffer" }).first();
  const { width, height } = await sendBuffer.boundingBox();
  await sendBuffer.click({ position: { x: (3.5 * width) / 8, y: (6.5 * height) / 8 } });
  await expect(page.locator(".journey")).toHaveText([
    "Block 6→3 must go 5 ranks ahead, which is 101 in base 2.Step 1: rank 6 to 7Step 3: rank 7 to 3",
    "Block 6→3Step 5: rank 6 to 3",
  ]);

  // At this speed a frame moves for 175 ms and rests for 105, and the first is a copy within each rank.
  await page.clock.pauseAt(3_600_000);
  await press(page, "Play");
  await page.clock.runFor(750);
  await page.keyboard.press("Space");
  await page.clock.runFor(600);
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
  await expect(stageTitle(page)).toHaveText(["Bruck: Step 2 of 3", "Spread-out: Step 2 of 7"]);
  await page.clock.resume();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await press(page, "To the end");
  await page.keyboard.press("ArrowLeft");
  await expect(stageTitle(page)).toHaveText(["Bruck: Rotate back", "Spread-out: Step 6 of 7"]);
  const matrix = page.getByRole("img", { name: "Who sends to whom" }).last();
  const side = (await matrix.boundingBox()).width;
  await matrix.hover({ position: { x: (3.5 * side) / 8, y: (1.5 * side) / 8 } });
  await expect(page.getByRole("tooltip")).toContainText("rank 3 to rank 1");
  await expect(page).toHaveURL(/block=6-3.*frame=7/);
});

test("sliders move the radix, the model and the predictions", async ({ page, open, isOffline }) => {
  await open("small", "tab=algorithms&ranks=61&chart_radix=8");
  await expect(page.getByRole("figure", { name: `Bruck on ${isOffline ? 64 : 61} ranks` })).toBeVisible();
  const radices = page.getByRole("region", { name: "Choosing a radix" });
  await expect(radices).toContainText("Rounds2Steps14Blocks that a rank sends112");
  await radices.getByRole("slider", { name: "Radix" }).press("Home");
  await expect(radices).toContainText("Rounds6Steps6Blocks that a rank sends192");

  const model = page.getByRole("region", { name: "Which is fastest?" });
  await model.getByRole("slider", { name: "Ranks", exact: true }).press("End");
  await expect(model).toContainText(/On 16,384 ranks, a radix above 2 is fastest up to \d+ B, then spread-out\./);

  // The first pattern's 1,234,568 bytes cross a link of 12.5 GB/s, but no rank sends faster than 10 GB/s.
  const patterns = page.getByRole("region", { name: "Your patterns" });
  await expect(patterns).toContainText("not measured");
  await expect(patterns.locator(".wins").first()).toHaveText("125 µs");
  await patterns.getByRole("slider", { name: "Latency" }).press("End");
  await expect(patterns.locator(".wins").first()).toHaveText(isOffline ? "144 µs" : "224 µs");
});

test("it opens with no profile, and saves a picture", async ({ page, sites, isOffline }) => {
  const file = `${sites.folder}/guide.html`;
  if (isOffline) a2ascope("html", "-o", file);
  const site = isOffline ? { url: String(pathToFileURL(file)) } : await serve("--port", "0");
  try {
    await page.goto(site.url);
    await settled(page);
    await expect(page.getByRole("navigation")).toHaveText("Algorithms");
    await expect(page.getByRole("heading", { level: 2 })).toHaveText([
      "Step by step",
      "Choosing a radix",
      "Which is fastest?",
    ]);
    if (!isOffline) return;
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page
        .getByRole("figure", { name: /^Steps against data/ })
        .getByRole("button", { name: "Save PNG" })
        .click(),
    ]);
    expect(readFileSync(await download.path()).toString("latin1", 1, 4)).toBe("PNG");
    expect(() => a2ascope("html", "-o", `${sites.folder}/small.a2a`)).toThrow(/will not write a page over/);
  } finally {
    await site.stop?.();
  }
});
