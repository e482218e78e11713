import { useRun } from "../data/loading";
import { keyOf } from "../data/source";
import type { Filters } from "../data/views";
import { type Parameters, type Route, useRoute } from "../route";
import { Menu, type Options } from "./controls";

const names = ["op", "comm", "site"] as const;
type Name = (typeof names)[number];

export function useFilter(): Parameters {
  const route = useRoute();
  const key = keyOf("", Object.fromEntries(names.map((name) => [name, route.text(name)])));
  return Object.fromEntries(new URLSearchParams(useRun().filters.simplest[key] ?? key));
}

/** The chosen filter in words, for a title: ", MPI_Alltoallv, site 3". */
export function describeFilter(route: Route, filters: Filters): string {
  const communicator = filters.communicators.find(({ id }) => id === route.number("comm"));
  const parts = [
    route.text("op"),
    communicator && `on ${communicator.label}`,
    route.text("site") && `site ${route.text("site")}`,
  ];
  return parts.map((part) => (part ? `, ${part}` : "")).join("");
}

/** Offers only what goes with the other choices. `resets` are the parameters that a new filter outdates. */
export function FilterMenus({ allToAllOnly, resets }: { allToAllOnly?: boolean; resets?: Parameters }) {
  const route = useRoute();
  const { filters } = useRun();

  const menu = (name: Name, label: string, all: Options<string>) => {
    const fits = (combination: Filters["combinations"][number]) =>
      (combination.all_to_all || !allToAllOnly) &&
      names.every((other) => other === name || ["", String(combination[other])].includes(route.text(other)));
    const offered = new Set(filters.combinations.filter(fits).map((combination) => String(combination[name])));
    const options = all.filter(([value]) => offered.has(value) || value === route.text(name));
    return (
      <Menu
        label={label}
        options={[["", "All"], ...options]}
        value={route.text(name)}
        onChange={(value) => route.go({ ...resets, [name]: value })}
      />
    );
  };
  const labelled = (items: Filters["sites"]) => items.map(({ id, label }) => [String(id), label] as const);
  const operations = [...new Set(filters.combinations.map(({ op }) => op))].map((op) => [op, op] as const);
  return (
    <>
      {menu("op", "Operation", operations)}
      {menu("comm", "Communicator", labelled(filters.communicators))}
      {menu("site", "Call site", labelled(filters.sites))}
      {!filters.complete && <span class="muted">Only the costliest are offered.</span>}
    </>
  );
}
