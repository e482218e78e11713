import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";

/** An empty value, 0 or undefined removes the parameter. */
export type Parameters = Record<string, string | number | undefined>;

export function encode(parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)]))).replaceAll("%2C", ",");
}

/** All that the user has chosen. It lives in the URL's fragment, so any view can be linked to. */
export interface Route {
  text(name: string): string;
  /** 0 unless it is a whole number. */
  number(name: string): number;
  /** The first of `choices` unless it is one of them. */
  choice<T extends string>(name: string, choices: readonly [T, ...T[]]): T;
  go(changes: Parameters): void;
  /** Like `go`, but leaves no step for the Back button. */
  adjust(changes: Parameters): void;
  /** The address of another tab, which inherits only how things are drawn. */
  link(tab: string, parameters?: Parameters): string;
}

const inherited = ["theme", "scale", "fixed", "shared"];
// Browsers refuse changes of address that come as fast as a drag's.
const addressDelayMs = 150;

export function useRouteState(): Route {
  const [fragment, setFragment] = useState(location.hash.slice(1));
  const timer = useMemo(() => ({ id: 0 }), []);
  useLayoutEffect(() => {
    const follow = () => {
      clearTimeout(timer.id);
      setFragment(location.hash.slice(1));
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [timer]);

  return useMemo(() => {
    const current = new URLSearchParams(fragment);
    const text = (name: string) => current.get(name) ?? "";
    const change = (changes: Parameters) => {
      const next = encode({ ...Object.fromEntries(current), ...changes });
      clearTimeout(timer.id);
      setFragment(next);
      return `#${next}`;
    };
    return {
      text,
      number: (name) => (/^\d{1,9}$/.test(text(name)) ? Number(text(name)) : 0),
      choice: (name, choices) => choices.find((choice) => choice === text(name)) ?? choices[0],
      go: (changes) => history.pushState(null, "", change(changes)),
      adjust: (changes) => {
        const address = change(changes);
        const replaced = location.hash;
        // A link may have been followed meanwhile, whose event has yet to come.
        timer.id = setTimeout(
          () => location.hash === replaced && history.replaceState(null, "", address),
          addressDelayMs,
        );
      },
      link: (tab, parameters) =>
        `#${encode({ tab, ...Object.fromEntries(inherited.map((name) => [name, text(name)])), ...parameters })}`,
    };
  }, [fragment, timer]);
}

export const RouteContext = createContext<Route>(undefined as never);
export const useRoute = () => useContext(RouteContext);
