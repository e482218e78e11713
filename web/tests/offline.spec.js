import { existsSync, readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { range } from "./profiles.js";
import { a2ascope, writeProfile } from "./programs.js";
import { expect, hover, test } from "./site.js";

test("a whole profile needs no note, and a cut one keeps its budget and says what it lacks", async ({
  page,
  open,
  sites,
}) => {
  await open("small");
  await expect(page.locator("footer")).toHaveCount(0);

  const [profile, file] = [`${sites.folder}/noisy.a2a`, `${sites.folder}/noisy.html`];
  const cells = range(200000).map((index) => [
    index % 4096,
    (index * 7919 + (index >> 12) ** 3) % 4096,
    1 + ((index * index) % 999983),
  ]);
  writeProfile(profile, { ranks: 4096, calls: [{ cells, count: 150, jitter: 1e6 }] });
  a2ascope("html", profile, "-o", file, "--max-size", "1500kB");
  expect(statSync(file).size).toBeLessThanOrEqual(1500000);
  expect(statSync(file).size).toBeGreaterThan(1200000);

  await open(String(pathToFileURL(file)), "tab=patterns&zoom=4000,4000,64");
  await expect(page.locator("footer")).toContainText(
    /closest zoom.*Each rank's times in single calls, but for the longest \d+/,
  );
  await expect(page.locator(".heat-map")).toContainText("No closer view");
  await expect(await hover(page, 64, 1, 1)).toContainText("Largest pair");
});

test("a budget that is too small is refused, and the profile is never replaced", async ({ sites }) => {
  const { profile } = await sites.get("small");
  const before = readFileSync(profile);
  expect(() => a2ascope("html", profile, "-o", `${sites.folder}/tiny.html`, "--max-size", "10kB")).toThrow(
    /smallest page .* takes/,
  );
  expect(existsSync(`${sites.folder}/tiny.html`)).toBe(false);
  expect(() => a2ascope("html", profile, "-o", profile)).toThrow(/small\.a2a/);
  expect(readFileSync(profile)).toEqual(before);
});
