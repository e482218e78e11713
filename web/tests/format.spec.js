import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { formatBytes, formatTime } from "../src/format.ts";

// tests/unit/view holds the commands to the same table.
test("bytes and times read as the commands print them", () => {
  const { bytes, times } = JSON.parse(readFileSync(new URL("../../tests/page/amounts.json", import.meta.url)));
  expect(bytes.map(([amount]) => [amount, formatBytes(amount)])).toEqual(bytes);
  expect(times.map(([ns]) => [ns, formatTime(ns).replace("µ", "u")])).toEqual(times);
});
