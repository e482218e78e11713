import { encode, type Parameters } from "../route";
import { Archive } from "./archive";
import { Recent } from "./recent";
import type { Views } from "./views";

const archiveText = document.getElementById("archive")?.textContent;
const archive = archiveText ? new Archive(archiveText) : undefined;
export const isOffline = archive !== undefined;

export function keyOf(name: string, parameters: Parameters = {}): string {
  const query = encode(Object.fromEntries(Object.entries(parameters).sort(([a], [b]) => (a < b ? -1 : 1))));
  return query ? `${name}?${query}` : name;
}

async function fetchView(key: string): Promise<unknown> {
  if (archive) {
    const json = archive.find(key);
    if (json) return JSON.parse(json);
    throw new Error("This is not in the file. If the profile has it, 'a2ascope view' shows it.");
  }
  const response = await fetch(key).catch(() => {
    throw new Error("The server does not answer. Is 'a2ascope view' still running?");
  });
  if (response.ok) return response.json();
  const reason = await response.text();
  throw new Error(reason.charAt(0).toUpperCase() + reason.slice(1));
}

const loaded = new Recent<Promise<unknown>>(300);

/** One view, from the server or from the file itself. */
export function load<Name extends keyof Views>(name: Name, parameters?: Parameters): Promise<Views[Name]> {
  const key = keyOf(name, parameters);
  const view = loaded.get(key, () => fetchView(key));
  view.catch(() => loaded.forget(key));
  return view as Promise<Views[Name]>;
}
