import { useRun } from "../data/loading";

/** Why there is no heat map to show. */
export function NoPatterns() {
  const run = useRun();
  if (!run.known.bytes)
    return (
      <p class="note">
        The profile has no counts, which heat maps need: collective_profiler's count files were not in the folder.
      </p>
    );
  const only = run.shown_only ?? run.recorded_only;
  return <p class="note">There are no all-to-all calls to draw{only && `: this is limited to ${only}`}.</p>;
}

export function NoMatch() {
  return <p class="note">No call matches this filter.</p>;
}
