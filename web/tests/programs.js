// Runs the built programs, for the tests and the benchmark.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const build = resolve(process.env.A2ASCOPE_BUILD ?? fileURLToPath(new URL("../../build", import.meta.url)));
const program = `${build}/bin/a2ascope`;

export const browserOptions = {
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
};

export function a2ascope(...words) {
  return execFileSync(program, words, { encoding: "utf8", stdio: "pipe", timeout: 120_000, maxBuffer: 1 << 28 });
}

export function writeProfile(path, description) {
  execFileSync(`${build}/tests/page/write_profile`, [path], { input: JSON.stringify(description) });
}

/** Starts `a2ascope view`. */
export async function serve(profile, ...options) {
  const server = spawn(program, ["view", profile, ...options], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  const lines = [];
  for await (const line of createInterface(server.stdout)) {
    lines.push(line);
    if (line.startsWith("Ctrl-C")) break;
  }
  const stop = () => server.kill() && ended;
  return { url: lines[0], lines, pid: server.pid, stop };
}
