import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { build } from "./programs.js";
import { expect, test } from "./site.js";

test("the page of a tuning shows the curves and choices of its JSON", async ({ page, sites, isOffline }) => {
  test.skip(!isOffline || !existsSync(`${build}/lib/a2ascope/liba2ascope-openmpi-measure.so`), "needs Open MPI");
  const folder = `${sites.folder}/tuned`;
  const launcher = existsSync("/usr/bin/mpirun.openmpi") ? "mpirun.openmpi" : "mpirun";
  const options = "--allow-run-as-root --oversubscribe --bind-to none -np 4".split(" ");
  options.push(..."--mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1".split(" "));
  execFileSync(launcher, [...options, `${build}/bin/a2ascope`, "tune", "--budget", "1", "-o", folder], {
    timeout: 50_000,
  });
  const tuning = JSON.parse(readFileSync(`${folder}/tune.json`, "utf8"));

  await page.goto(String(pathToFileURL(`${folder}/tune.html`)));
  await expect(page.getByRole("region", { name: "The library's algorithms" })).toContainText(tuning.gain.message);
  const changes = tuning.series.flatMap((series) => series.own_bands).filter((band) => band.algorithm !== "library");
  const rows = page.getByRole("region", { name: "a2ascope's own algorithms" }).locator("tbody tr:has(td)");
  await expect(rows).toHaveCount(changes.length);

  const chart = page.getByRole("figure", { name: "MPI_Alltoall on 4 ranks: time of a call" });
  await chart.locator("canvas").press("Home");
  await expect(chart).toContainText(/4 B.*default.*linear.*pairwise.*bruck.*linear_sync.*Chosen/);
  await page.getByRole("radio", { name: "a2ascope's" }).check();
  await chart.locator("canvas").press("Home");
  await expect(chart).toContainText(/default.*spread-out.*shared/);
});
