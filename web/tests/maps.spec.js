import { readFileSync } from "node:fs";
import { range } from "./profiles.js";
import { cellColours, expect, hover, settled, test } from "./site.js";

/** "sender>receiver" for each cell that is not white. */
async function filled(page, size) {
  const colours = await cellColours(page, size);
  return range(size).flatMap((x) => range(size).flatMap((y) => (colours[x][y] === "#ffffff" ? [] : `${x}>${y}`)));
}

async function listed(page) {
  await settled(page);
  return (await page.locator(".pattern").allInnerTexts()).map((text) =>
    text
      .match(/Pattern (\d+)\D+([\d,]+) call/)
      .slice(1)
      .join("×"),
  );
}

test("X is the sender and Y the receiver, and a hover tells ranks, hosts and bytes", async ({ page, open }) => {
  await open("small", "tab=patterns");
  expect(await filled(page, 6)).toEqual(["1>2", "1>4", "3>3"]);
  await expect(await hover(page, 6, 1, 4)).toContainText(
    /Sender rank 1 on north.*Receiver rank 4 on south.*Bytes 1,234,568 bytes \(1.18 MiB\).*Sender's total 1,234,584 bytes/,
  );
  await expect(await hover(page, 6, 4, 1)).toContainText("Bytes 0 bytes");

  await page.getByRole("radio", { name: "Hosts" }).check();
  expect(await filled(page, 2)).toEqual(["0>0", "0>1", "1>1"]);
  await expect(await hover(page, 2, 0, 1)).toContainText(/Sender north.*Receiver south.*Bytes 1,234,568/);

  await page.getByRole("button", { name: "Pattern 2" }).click();
  await page.getByRole("radio", { name: "Its ranks" }).check();
  expect(await filled(page, 3)).toHaveLength(9);
  await expect(await hover(page, 3, 2, 1)).toContainText(/rank 4 on south.*rank 2 on north.*Bytes 100 bytes/);
});

test("patterns are listed by weight, and can be sorted and filtered", async ({ page, open }) => {
  await open("small", "tab=patterns");
  expect(await listed(page)).toEqual(["1×33", "2×5", "3×2"]);
  await page.getByRole("radio", { name: "bytes" }).check();
  expect(await listed(page)).toEqual(["1×33", "3×2", "2×5"]);
  await page.getByRole("radio", { name: "time" }).check();
  expect(await listed(page)).toEqual(["2×5", "1×33", "3×2"]);

  await page.getByLabel("Communicator").selectOption({ label: "ranks 0, 2, 4" });
  expect(await listed(page)).toEqual(["2×5"]);
  await expect(page.getByLabel("Operation").locator("option")).toHaveText(["All", "MPI_Alltoall"]);
  await page.getByLabel("Communicator").selectOption("");
  await page.getByLabel("Operation").selectOption("MPI_Alltoallv");
  expect(await listed(page)).toEqual(["1×33", "3×2"]);
  const twin = await page.getByLabel("Call site").locator("option", { hasText: "twin" }).getAttribute("value");
  await page.getByLabel("Call site").selectOption(twin);
  expect(await listed(page)).toEqual(["1×3"]);
});

test("ten patterns are listed, and more on request", async ({ page, open }) => {
  const all = range(23).map((index) => `${index + 1}×${23 - index}`);
  await open("manyPatterns", "tab=patterns&pattern=22");
  expect(await listed(page)).toEqual(all.slice(0, 10));
  await expect(await hover(page, 4, 0, 1)).toContainText("1,021 bytes");
  await page.getByRole("button", { name: "Show more (13 left)" }).click();
  await page.getByRole("button", { name: "Show more (3 left)" }).click();
  await expect.poll(() => listed(page)).toEqual(all);
});

test("the sum is weight times bytes, under a filter too, and point-to-point is apart", async ({ page, open }) => {
  await open("small", "tab=sum");
  await expect(await hover(page, 6, 1, 4)).toContainText("Bytes 40,740,744 bytes");
  await expect(await hover(page, 6, 5, 0)).toContainText("Bytes 18,000,000 bytes");
  await expect(await hover(page, 6, 2, 0)).toContainText("Bytes 500 bytes");
  await page.getByLabel("Operation").selectOption("MPI_Alltoallv");
  expect(await filled(page, 6)).toEqual(["1>2", "1>4", "3>3", "5>0"]);
  await page.getByRole("radio", { name: "Point-to-point" }).check();
  expect(await filled(page, 6)).toEqual(["0>5"]);
  await expect(await hover(page, 6, 0, 5)).toContainText("Bytes 777 bytes");
});

test("among 16,384 ranks one large message is in sight, and zooming reaches it", async ({ page, open }) => {
  await open("huge", "tab=patterns");
  await expect(await hover(page, 16384, 12319, 671)).toContainText(
    /ranks 12288–12351 on node96.*ranks 640–703 on node5.*Largest pair 1,073,741,824/,
  );
  expect((await cellColours(page, 256))[192][10]).toBe("#000000");

  await open("huge", "tab=patterns&zoom=12340,670,10");
  expect(await filled(page, 10)).toEqual(["5>8", "6>8"]);
  await expect(await hover(page, 10, 6, 8)).toContainText(/rank 12346 on node96.*rank 678 on node5.*Bytes 50 bytes/);
  await page.getByRole("button", { name: "Pattern 2" }).click();
  await expect(await hover(page, 10, 0, 0)).toContainText(/rank 12340 .*rank 670 .*Bytes 64 bytes/);
});

test("the wheel zooms around the pointer, a drag pans, and the address keeps the view", async ({ page, open }) => {
  await open("edges", "tab=patterns&pattern=4&scale=quantile");
  await hover(page, 32, 20, 8);
  await page.mouse.wheel(0, -500);
  await expect(page).toHaveURL(/zoom=10\.\d+,4\.\d+,16$/);
  await expect(page.getByRole("tooltip")).toContainText(/rank 20.*rank 8/);
  await hover(page, 16, 2, 2);
  await page.mouse.down();
  await hover(page, 16, 15, 15);
  await page.mouse.up();
  await expect(page).toHaveURL(/zoom=0,0,16$/);

  const before = await cellColours(page, 16);
  await page.reload();
  expect(await cellColours(page, 16)).toEqual(before);
  await page.getByRole("button", { name: "Pattern 1" }).click();
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Pattern 4" })).toBeVisible();
});

test("the keyboard alone reaches a tab, a scale and a cell", async ({ page, open }) => {
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 40 && !(await page.locator(`${selector}:focus`).count()); presses++) {
      await page.keyboard.press("Tab");
    }
  };
  await open("small");
  await tabTo('a[href="#tab=patterns"]');
  await page.keyboard.press("Enter");
  await page.locator(".pattern").first().waitFor();
  await settled(page);
  await tabTo('[aria-label="Scale"] input');
  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(/scale=linear/);
  await tabTo(".surface");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "+"]) await page.keyboard.press(key);
  await expect(page.getByRole("tooltip")).toContainText(/rank 1 .*rank 2 .*Bytes 16 bytes/);
  await expect(page).toHaveURL(/zoom=[\d.]+,[\d.]+,4/);
});

test("a click saves the picture, on white even in the dark theme", async ({ page, open }) => {
  await open("small", "tab=patterns&theme=dark&scale=decades");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save PNG" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("pattern-1-33-calls.png");
  const { width, corner, orange } = await page.evaluate(
    async (base64) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
      return { width: image.width, corner: pixels[0], orange: pixels.filter((pixel) => pixel === 0xff00a5ff).length };
    },
    readFileSync(await download.path(), "base64"),
  );
  expect(width).toBeGreaterThan(2000);
  expect(corner).toBe(0xffffffff);
  expect(orange).toBeGreaterThan(2 * 200 ** 2);
});

test("a host's line hides no small cell", async ({ page, open }) => {
  await open("atBoundary", "tab=patterns");
  const colours = await cellColours(page, 480);
  expect(colours[119][300]).toBe("#000000");
  expect(colours[119][200]).not.toBe("#ffffff");
});

test("a filtered weight links to as many calls", async ({ page, open }) => {
  await open("small", "tab=patterns");
  const twin = await page.getByLabel("Call site").locator("option", { hasText: "twin" }).getAttribute("value");
  await page.getByLabel("Call site").selectOption(twin);
  await page.getByRole("link", { name: "3 calls", exact: true }).click();
  await expect(page.getByRole("heading", { name: "3 calls", exact: true })).toBeVisible();
});
