import { decadeEdges, linearEdges, logEdges, logIndex, range } from "./profiles.js";
import { cellColours, expect, test } from "./site.js";

const white = "#ffffff";
const shown = async (page) => (await cellColours(page, 32)).flat();
const withEmptyRest = (colours) => range(1024).map((cell) => colours[cell] ?? white);

/** The 256 colours, as the fixed linear scale shows them. */
async function palette(page, open) {
  await open("edges", "tab=patterns&pattern=2&scale=linear&fixed=1");
  return (await shown(page)).filter((_, cell) => cell < 512 && cell % 2 === 0);
}

test("decades has CSS's named colours on both sides of every edge, in both themes", async ({ page, open }) => {
  const names = ["yellow", "orange", "green", "red", "purple", "brown", "black"];
  for (const theme of ["light", "dark"]) {
    await open("edges", `tab=patterns&scale=decades&theme=${theme}`);
    const named = await page.evaluate((all) => {
      const context = document.createElement("canvas").getContext("2d");
      return all.map((fillStyle) => Object.assign(context, { fillStyle }).fillStyle);
    }, names);
    expect(await shown(page)).toEqual(withEmptyRest(decadeEdges.map((_, cell) => named[cell >> 1])));
  }
});

test("linear, log and quantile give the colours of their formulas at every edge", async ({ page, open }) => {
  const colours = await palette(page, open);
  expect(new Set([white, ...colours]).size).toBe(257);
  expect(colours[255]).toBe("#000000");
  const linear = linearEdges.map((bytes) => colours[Math.min(Math.floor(bytes / 4096), 255)]);
  expect(await shown(page)).toEqual(withEmptyRest(linear));

  await page.getByRole("button", { name: "Pattern 3" }).click();
  await page.getByRole("radio", { name: "log" }).check();
  expect(await shown(page)).toEqual(withEmptyRest(logEdges.map((bytes) => colours[logIndex(bytes)])));

  await page.getByRole("button", { name: "Pattern 4" }).click();
  await page.getByRole("radio", { name: "quantile" }).check();
  expect(await shown(page)).toEqual(range(1024).map((cell) => colours[cell >> 2]));
});

test("the page opens with log fitted to the map, or to all patterns on request", async ({ page, open }) => {
  const colours = await palette(page, open);
  await open("edges", "tab=patterns&pattern=4");
  await expect(page.getByRole("radio", { name: "log" })).toBeChecked();
  await expect(page.getByRole("checkbox", { name: "Fit" })).toBeChecked();
  const indexes = async () =>
    (await shown(page)).filter((_, cell) => [0, 32, 1023].includes(cell)).map((colour) => colours.indexOf(colour));
  // The cells hold 1, 33² and 2^20 bytes; the largest of any pattern is 2^40.
  expect(await indexes()).toEqual([0, Math.floor((256 * Math.log2(33 ** 2)) / 20), 255]);
  await page.getByRole("checkbox", { name: "One legend for all" }).check();
  expect(await indexes()).toEqual([0, Math.floor((256 * Math.log2(33 ** 2)) / 40), 128]);
});
