import { readFileSync } from "node:fs";
import { request } from "node:http";
import { a2ascope, serve } from "./programs.js";
import { expect, hover, test } from "./site.js";

/** Sends the path as it is, which `fetch` would tidy. */
function ask(url, path, options = {}) {
  const { hostname, port } = new URL(url);
  return new Promise((resolve) => {
    const asking = request({ hostname, port, path, agent: false, ...options }, (response) => {
      let body = "";
      response.on("data", (part) => {
        body += part;
      });
      response.on("close", () => resolve({ status: response.statusCode, body }));
    });
    asking.on("error", () => resolve({ status: 0, body: "" })).end();
  });
}

test("only loopback is bound, the token is new each time, and the tunnel is spelled out", async ({ sites }) => {
  const first = await sites.get("small");
  const second = await serve(first.profile);
  await second.stop();
  const [, port, token] = first.url.match(/^http:\/\/127\.0\.0\.1:(\d+)\/([0-9a-f]{32})\/$/);
  expect(second.url).not.toContain(token);
  expect(first.lines.join("\n")).toContain(`ssh -N -L ${port}:127.0.0.1:${port} `);
  const hexPort = Number(port).toString(16).toUpperCase().padStart(4, "0");
  const listening = readFileSync("/proc/net/tcp", "utf8").match(
    new RegExp(`\\w+(?=:${hexPort} 00000000:0000 0A)`, "g"),
  );
  expect(listening).toEqual(["0100007F"]);
  expect(() => a2ascope("view", first.profile, "--port", port)).toThrow(
    /cannot listen on port \d+: Address already in use/,
  );
});

test("nothing is served without the token, under another name, or from disk", async ({ sites }) => {
  const { url, profile } = await sites.get("small");
  const root = new URL(url).pathname;
  const status = async (path, options) => (await ask(url, path, options)).status;
  expect(await status(`${root}run`)).toBe(200);
  expect(await status(`${root}run`, { headers: { host: "localhost:1234" } })).toBe(200);
  for (const path of ["/", "/run", `/${"0".repeat(32)}/run`, root.slice(0, -2), profile])
    expect(await status(path)).toBe(403);
  for (const host of [
    "example.test",
    "localhost.example.test",
    "127.0.0.1.example.test:80",
    "localhost:80@example.test",
  ]) {
    expect(await status(`${root}run`, { headers: { host } })).toBe(403);
  }
  for (const path of [`${root}../..${profile}`, `${root}${profile}`, `${root}small.a2a`])
    expect(await status(path)).toBe(404);
  expect(await status(root, { method: "POST" })).toBe(405);
  for (const range of ["bytes=0-99999", "bytes=5000-6000", "bytes=0-1,900-9000"]) {
    expect((await ask(url, "/", { headers: { range } })).body.length).toBeLessThan(400);
  }
});

test("a view that does not exist is an error that says why, and the server goes on", async ({ sites }) => {
  const { url } = await sites.get("small");
  const reasons = {
    "map?of=4": "numbered from 1 to 3",
    "map?of=-1": "no valid value",
    "tile?of=1&level=40": "no such tile",
    "tile?of=1&x=4294967295": "no such tile",
    "call?id=44": "there is no call 44",
    "kind?id=99": "no such kind",
    "counts?id=4": "no counts",
    "patterns?op=Nothing": "Nothing",
  };
  for (const [view, reason] of Object.entries(reasons)) {
    expect(await ask(url, new URL(url).pathname + view)).toEqual({
      status: 404,
      body: expect.stringContaining(reason),
    });
  }
  expect(JSON.parse((await ask(url, `${new URL(url).pathname}calls?page=4294967295`)).body).id).toEqual([]);
});

test("the page says so when the server has stopped", async ({ page, sites }) => {
  const server = await serve((await sites.get("small")).profile);
  await page.goto(server.url);
  await page.getByRole("link", { name: "Calls" }).waitFor();
  await server.stop();
  await page.getByRole("link", { name: "Calls" }).click();
  await expect(page.locator("main")).toContainText("The server does not answer");
});

test("cells that did not load are not shown as empty, and are asked for again", async ({ page, open }) => {
  await page.route(/\/tile\?/, (route) => route.abort());
  await open("small", "tab=patterns");
  await expect(page.locator("canvas")).toHaveCount(0);
  await expect(page.locator(".note")).toContainText("does not answer");
  await page.unrouteAll();
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(await hover(page, 6, 1, 4)).toContainText("1,234,568 bytes");
});
