import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Parameters } from "../route";
import { keyOf, load } from "./source";
import type { Run, Views } from "./views";

export interface Loading<T> {
  /** While busy, the previous one, so that nothing flickers. */
  value?: T;
  error?: string;
  isBusy: boolean;
}

/** Calls `make` whenever `key` changes. */
export function useLoading<T>(key: string, make: () => Promise<T>): Loading<T> {
  const [latest, setLatest] = useState<{ key?: string; value?: T; error?: string }>({});
  useLayoutEffect(() => {
    let isWanted = true;
    make().then(
      (value) => isWanted && setLatest({ key, value }),
      (error: Error) => isWanted && setLatest({ key, error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);
  return { ...latest, isBusy: latest.key !== key };
}

export function useView<Name extends keyof Views>(name: Name, parameters?: Parameters): Loading<Views[Name]> {
  return useLoading(keyOf(name, parameters), () => load(name, parameters));
}

interface LoadedProps<T> {
  from: Loading<T>;
  /** What the user waits for, if that can take long. */
  activity?: string;
  children: (value: T) => ComponentChildren;
}

export function Loaded<T>({ from, activity = "Loading", children }: LoadedProps<T>) {
  return (
    <div class="loaded" aria-busy={from.isBusy}>
      {from.value !== undefined ? (
        children(from.value)
      ) : (
        <p class={from.error ? "note" : "waiting"}>{from.error ?? `${activity}…`}</p>
      )}
    </div>
  );
}

export const RunContext = createContext<Run>(undefined as never);
export const useRun = () => useContext(RunContext);

/** Empty if the profile does not say. */
const hostName = (run: Run, host: number | null | undefined) => run.host_names[host ?? -1] ?? "";
export const hostOfRank = (run: Run, rank: number) => hostName(run, run.host_of_rank[rank]);
export const describeRank = (run: Run, rank: number) =>
  `rank ${rank}${hostOfRank(run, rank) && ` on ${hostOfRank(run, rank)}`}`;
