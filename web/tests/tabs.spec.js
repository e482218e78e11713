import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { a2ascope } from "./programs.js";
import { expect, hover, settled, tableRows, tabNames, test } from "./site.js";

test("the overview opens first, and reads as the report does", async ({ page, open, sites }) => {
  await open("small");
  await expect(page.getByRole("region", { name: "Job" })).toContainText("Ranks6Hosts2Calls44Patterns3");
  const rows = await tableRows(page, "Operations");
  expect(rows.map((row) => row.slice(0, 3))).toEqual([
    ["MPI_Alltoall", "5", "4.39 KiB"],
    ["MPI_Alltoallv", "35", "56.0 MiB"],
    ["MPI_Allreduce", "4", "192 B"],
  ]);
  const report = a2ascope("report", (await sites.get("small")).profile).replaceAll(/ +/g, " ");
  for (const [name, calls, bytes, time, , share] of rows) {
    expect(report).toContain([name, calls, bytes, time.replace("µ", "u"), share].join(" "));
  }
  await expect(page.getByRole("figure", { name: "Pattern 1, 33 calls" })).toBeVisible();
});

test("a call shows its pattern, stack, ranks and raw counts", async ({ page, open }) => {
  await open("small", "tab=calls");
  await page.getByRole("row", { name: /^7 / }).click();
  const call = page.getByRole("region", { name: "Call 7" });
  await expect(call.getByRole("link", { name: "Pattern 1" })).toBeVisible();
  await expect(call.getByRole("region", { name: "Stack" })).toContainText("often (app.c:2)");
  const ranks = await tableRows(page, "Ranks of the call");
  expect(ranks[1]).toEqual(["1", "north", "1.18 MiB", "0 B", "60.0 µs", "50.0 µs", "19.2 GiB/s", "0 B/s"]);
  expect(ranks[4]).toEqual(["4", "south", "0 B", "1.18 MiB", "10.0 µs", "0 s", "0 B/s", "115 GiB/s"]);

  await call.getByRole("row", { name: /^1 north/ }).click();
  expect(await tableRows(page, "Raw counts")).toEqual([
    ["2", "2", "0"],
    ["4", "154,321", "0"],
  ]);
  await page.keyboard.press("ArrowDown");
  expect(await tableRows(page, "Raw counts")).toEqual([["1", "0", "2"]]);

  await page.getByLabel("Operation").selectOption("MPI_Allreduce");
  expect((await tableRows(page, "Calls")).map((row) => row.slice(0, 2))).toEqual(
    [40, 41, 42, 43].map((id) => [`${id}`, `0.80${id - 40}000 s`]),
  );
});

test("the longest of a million calls is found by order and on the timeline", async ({ page, open }) => {
  await open("millionCalls", "tab=calls");
  await expect(page.getByRole("heading", { name: "1,000,000 calls" })).toBeVisible();
  const timeline = page.getByRole("figure", { name: /^Timeline/ }).locator("canvas");
  await timeline.focus();
  await page.keyboard.press("End");
  await expect(page.getByRole("tooltip")).toContainText(/Call 99\d,\d\d\d/);
  const { width } = await timeline.boundingBox();
  await timeline.click({ position: { x: 62 + (width - 76) * 0.777777, y: 60 } });
  await expect(page.getByRole("region", { name: "Call 777,777" })).toContainText("straggler");

  await page.getByRole("radio", { name: "longest first" }).check();
  expect((await tableRows(page, "Calls"))[0]).toEqual(expect.arrayContaining(["777,777", "900 µs"]));
});

test("hosts, late ranks and message sizes add up", async ({ page, open }) => {
  await open("small", "tab=hosts");
  expect(await tableRows(page, "Hosts")).toEqual([
    ["north", "0-2", "2.47 KiB", "38.9 MiB", "17.2 MiB"],
    ["south", "3-5", "3.07 KiB", "17.2 MiB", "38.9 MiB"],
  ]);
  expect(await tableRows(page, "Late ranks")).toEqual([["4", "south", "30 of 44", "1.25 ms", "100%"]]);
  const tooltipOf = async (name, steps) => {
    await page.getByRole("figure", { name, exact: true }).locator("canvas").focus();
    for (let step = 0; step <= steps; step++) await page.keyboard.press("ArrowRight");
    return page.getByRole("tooltip");
  };
  await expect(await tooltipOf("Sent by rank", 1)).toContainText(/Off-node 40,740,744 bytes.*On-node 528 bytes/);
  await expect(await tooltipOf("Received by rank", 2)).toContainText(/Off-node 500 bytes.*On-node 1,528 bytes/);
  await expect(await tooltipOf("Messages by size", 2)).toContainText(/from 64 B to below 128 B.*Messages 78/);
});

test("the placement brings partners together, and both maps share a legend", async ({ page, open }) => {
  await open("partnersApart", "tab=placement");
  await expect(page.getByRole("heading", { name: "Predicted gain: 250.0x" })).toBeVisible();
  expect((await tableRows(page, "Costs"))[0]).toEqual(["Through each call's busiest node", "19.5 KiB", "80 B"]);
  await expect(await hover(page, 2, 0, 1)).toContainText(/Sender north.*Receiver south.*Bytes 20,000 bytes/);
  const after = page.getByRole("figure", { name: "As placed: bytes between hosts" }).locator(".surface");
  await after.hover({ position: { x: 10, y: 10 } });
  await expect(page.getByRole("tooltip")).toContainText(/Sender north.*Receiver north.*Bytes 10,000 bytes/);
});

test("a checked job's errors are announced, and shown with both sides", async ({ page, open }) => {
  await open(fileURLToPath(new URL("../../tests/commands/profiles/checked/version-1-findings.a2a", import.meta.url)));
  await expect(page.locator(".alarm")).toContainText("The job has 1 error.");
  await page.getByRole("link", { name: "See the findings" }).click();
  await expect(page.locator("main h2")).toHaveText([
    "type-mismatch",
    ...["communicator", "group", "datatype", "operation"].map((what) => `leaked-${what}`),
  ]);
  const mismatch = page.getByRole("region", { name: "type-mismatch" });
  await expect(mismatch).toContainText("error, seen 40 times");
  await expect(mismatch.locator("section")).toHaveText([
    /^rank \d .*check_wrong\.c:\d+/s,
    /^rank \d .*check_wrong\.c:\d+/s,
  ]);
});

test("names stay text on every tab", async ({ page, open }) => {
  let text = "";
  for (const tab of tabNames) {
    await open("markup", `tab=${tab}`);
    expect(await page.evaluate(() => [window.harmed, document.querySelectorAll("img, [onclick]").length])).toEqual([
      undefined,
      0,
    ]);
    text += await page.locator("main").textContent();
  }
  for (const name of ["</script><script>window.harmed", "<img src=x onerror=", "b&amp;\"'<!--", "<b onclick=x>"]) {
    expect(text).toContain(name);
  }
});

test("what is missing is explained", async ({ page, open, sites }) => {
  const folder = `${sites.folder}/counts-only`;
  mkdirSync(folder);
  const counts =
    "# Raw counters\n\nNumber of ranks: 2\nDatatype size: 4\nAlltoallv calls 0-0\nCount: 1 calls - 0\n\n\nBEGINNING DATA\nRank(s) 0-1: 3 3 \nEND DATA\n";
  for (const side of ["send", "recv"]) writeFileSync(`${folder}/${side}-counters.job0.rank0.txt`, counts);
  const cases = [
    [folder, "overview", "not measured", "Advice needs timings"],
    [folder, "calls", "durations were not measured"],
    [folder, "hosts", "does not say which hosts", "cannot tell who is late"],
    [folder, "sum&traffic=p2p", "does not record point-to-point"],
    [folder, "placement", "does not say where its ranks ran"],
    ["stopped", "overview", "Incomplete", "no all-to-all calls"],
    ["stopped", "findings", "was not checked", "MPI_Finalize"],
    ["stopped", "patterns", "Incomplete", "no all-to-all calls"],
    ["idle", "calls", "No collective call was recorded"],
  ];
  for (const [name, tab, ...sentences] of cases) {
    await open(name, `tab=${tab}`);
    for (const sentence of sentences) await expect(page.locator("main")).toContainText(sentence);
  }
});

test("a real job's profile, and a mistyped address, open on every tab", async ({ page, open }) => {
  const recorded = fileURLToPath(new URL("../../tests/commands/profiles/version-1-rounded.a2a", import.meta.url));
  await open(recorded);
  for (const tab of tabNames.slice(1, 5)) {
    await page.locator(`nav a[href="#tab=${tab}"]`).click();
    await expect(page.locator("nav [aria-current]")).toHaveAttribute("href", `#tab=${tab}`);
    await settled(page);
    await expect(page.locator("main canvas").first()).toBeVisible();
  }
  await open("small", "tab=patterns&pattern=9&zoom=..,-1&scale=x&sort=y&cells=z");
  await expect(page.locator(".note")).toContainText(/no pattern 9|not in the file/);
});

test("the theme follows the system until one is chosen", async ({ page, open }) => {
  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  await page.emulateMedia({ colorScheme: "dark" });
  await open("small");
  expect(await brightness()).toBeLessThan(40);
  await page.getByRole("button", { name: "Light theme" }).click();
  await page.getByRole("link", { name: "Sum" }).click();
  await expect.poll(brightness).toBeGreaterThan(220);
});
