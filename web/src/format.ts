// Figures read as they do in `a2ascope report`.

export type Units = readonly (readonly [name: string, size: number])[];

export const byteUnits: Units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"].map((name, power) => [
  name,
  1024 ** power,
]);
export const timeUnits: Units = [
  ["ns", 1],
  ["µs", 1e3],
  ["ms", 1e6],
  ["s", 1e9],
  ["min", 60e9],
  ["h", 3600e9],
];

export const unknown = "–";

/** The smallest that needs no more than three digits. */
export function unitFor(amount: number, units: Units): readonly [name: string, size: number] {
  return units.find(([, size]) => amount / size < 999.5) ?? units.at(-1) ?? ["", 1];
}

/** Like printf, which rounds a half to the even digit; `toFixed` alone rounds it up. */
function fixed(value: number, decimals: number): string {
  const isHalf = (value * 2 ** (decimals + 1)) % 2 === 1;
  return (isHalf ? (2 * Math.round((value * 10 ** decimals) / 2)) / 10 ** decimals : value).toFixed(decimals);
}

function withUnit(amount: number | null | undefined, units: Units): string {
  if (amount == null) return unknown;
  const [name, size] = unitFor(amount, units);
  const value = amount / size;
  return `${fixed(value, size === 1 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2)} ${name}`;
}

export const formatBytes = (bytes: number | null | undefined) => withUnit(bytes, byteUnits);
export const formatTime = (ns: number | null | undefined) => (ns === 0 ? "0 s" : withUnit(ns, timeUnits));

const grouped = new Intl.NumberFormat("en-US");

export function formatCount(count: number | null | undefined, noun = ""): string {
  if (count == null) return unknown;
  return grouped.format(count) + (noun && ` ${noun}${count === 1 ? "" : "s"}`);
}

/** "1,536 bytes (1.50 KiB)". */
export function formatExactBytes(bytes: number): string {
  return formatCount(bytes, "byte") + (bytes < 1000 ? "" : ` (${formatBytes(bytes)})`);
}

export function formatShare(share: number | null): string {
  if (share === null) return unknown;
  if (!(share > 0)) return "0%";
  if (share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${fixed(100 * share, share < 1 ? 1 : 0)}%`;
}

export function formatRate(bytes: number | undefined, ns: number | null | undefined): string {
  return bytes === undefined || !ns ? unknown : `${formatBytes((bytes * 1e9) / ns)}/s`;
}
