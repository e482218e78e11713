import { bisectRight } from "d3-array";
import type { Scale, Scales } from "../data/views";
import type { Route } from "../route";

export const scaleNames = ["log", "linear", "quantile", "decades"] as const;
export const emptyColour = 0xffffff;

export const canBeFitted = (name: string): name is "log" | "linear" => name === "log" || name === "linear";

function chosenName(route: Route): keyof Scales {
  const name = route.choice("scale", scaleNames);
  return canBeFitted(name) && !route.text("fixed") ? `fitted_${name}` : name;
}

export const chosenScale = (route: Route, scales: Scales): Scale => scales[chosenName(route)];
export const describeScale = (route: Route) => chosenName(route).replace("_", " ");

/** 0xRRGGBB. */
export function colourOf(scale: Scale, bytes: number): number {
  return scale.colours[bisectRight(scale.edges, bytes) - 1] ?? emptyColour;
}

export const cssColour = (colour: number) => `#${colour.toString(16).padStart(6, "0")}`;

export function isDark(colour: number): boolean {
  return 0.3 * (colour >> 16) + 0.59 * ((colour >> 8) & 255) + 0.11 * (colour & 255) < 140;
}
