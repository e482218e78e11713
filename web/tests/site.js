import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { jobs } from "./profiles.js";
import { a2ascope, serve, writeProfile } from "./programs.js";

export { expect };

export const settled = (page) =>
  page.waitForFunction(() => document.querySelector("main") && !document.querySelector('[aria-busy="true"]'));

export const test = base.extend({
  isOffline: [false, { option: true, scope: "worker" }],

  /** Makes each job's profile once, and serves it or writes its page. */
  sites: [
    async ({ isOffline }, use) => {
      const folder = mkdtempSync(`${tmpdir()}/a2ascope-page-`);
      const made = new Map();
      const make = async (name, options) => {
        const profile = name in jobs ? `${folder}/${name}.a2a` : name;
        if (name in jobs && !existsSync(profile)) writeProfile(profile, jobs[name]());
        if (!isOffline) return { profile, ...(await serve(profile, ...options)) };
        const file = `${folder}/${made.size}.html`;
        a2ascope("html", profile, "-o", file, ...options);
        return { profile, url: String(pathToFileURL(file)) };
      };
      const get = async (name, ...options) => {
        const key = [name, ...options].join(" ");
        return made.get(key) ?? made.set(key, await make(name, options)).get(key);
      };
      await use({ folder, get });
      await Promise.all([...made.values()].map((site) => site.stop?.()));
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],

  /** Opens a job, a profile's path or an address. The test fails on any error in the page, or a request elsewhere. */
  open: async ({ page, sites }, use) => {
    const faults = [];
    let root;
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(root) || faults.push(request.url()));
    await use(async (name, fragment = "") => {
      await page.goto("about:blank");
      root = /^(file|http):/.test(name) ? name : (await sites.get(name)).url;
      await page.goto(`${root}#${fragment}`);
      await settled(page);
    });
    expect(faults).toEqual([]);
  },
});

/** The colours on the screen, as "#rrggbb", of the map's `size` by `size` cells in sight, by sender and then receiver. */
export async function cellColours(page, size) {
  await settled(page);
  return page
    .locator(".heat-map")
    .first()
    .evaluate((figure, cells) => {
      const { offsetLeft, offsetTop, offsetWidth: side } = figure.querySelector(".surface");
      const { data } = figure.querySelector("canvas").getContext("2d").getImageData(offsetLeft, offsetTop, side, side);
      // Off centre, where a large cell has its label.
      const pixel = (cell) => Math.floor(((cell + 0.25) * side) / cells);
      const colour = (start) =>
        `#${[0, 1, 2].map((part) => data[start + part].toString(16).padStart(2, "0")).join("")}`;
      const all = Array.from({ length: cells }, (_, cell) => pixel(cell));
      return all.map((x) => all.map((y) => colour(4 * (y * side + x))));
    }, size);
}

/** Points at the middle of a cell, and returns the tooltip. */
export async function hover(page, size, sender, receiver) {
  await page.locator(".surface").first().waitFor();
  await settled(page);
  const box = await page.locator(".surface").first().boundingBox();
  await page.mouse.move(box.x + ((sender + 0.5) * box.width) / size, box.y + ((receiver + 0.5) * box.height) / size);
  return page.getByRole("tooltip");
}

export async function tableRows(page, name) {
  await settled(page);
  const rows = page.getByRole("table", { name, exact: true }).locator("tbody tr:has(td)");
  return rows.evaluateAll((all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent).filter((text) => text)),
  );
}

export const tabNames = ["overview", "patterns", "sum", "calls", "hosts", "placement", "findings"];
