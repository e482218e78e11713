import type { Maybe, Run } from "../data/views";
import type { Series } from "./bar_drawing";

/** Durations, split into waiting and transfer where the profile can tell them apart. */
export function timeSeries(run: Run, durations: Maybe[], waits: Maybe[]): Series[] {
  const duration = (item: number) => durations[item] ?? 0;
  if (run.known.separate_waits) return [{ name: "Duration", colour: "main", value: duration }];
  const wait = (item: number) => Math.min(waits[item] ?? 0, duration(item));
  return [
    { name: "Waiting", colour: "second", value: wait },
    { name: "Transfer", colour: "main", value: (item) => duration(item) - wait(item) },
  ];
}

export const plainSeries = (name: string, colour: Series["colour"], values: Maybe[]): Series[] => [
  { name, colour, value: (item) => values[item] ?? 0 },
];

export function largest(...lists: Maybe[][]): number {
  let most = 0;
  for (const list of lists) for (const value of list) most = Math.max(most, value ?? 0);
  return most;
}
