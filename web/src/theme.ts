import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";

/** Canvases draw with these, and the style sheet has each as a variable. The series differ in lightness too. */
export const lightInk = {
  page: "#f4f5f7",
  card: "#ffffff",
  text: "#1b1f27",
  muted: "#5a6272",
  line: "#dde1e7",
  frame: "#7a8291",
  accent: "#1f5fbf",
  wash: "#e9f0fb",
  main: "#2f6cb8",
  second: "#e8a33d",
  third: "#2a9d8f",
  quiet: "#b4bcc9",
  alarm: "#b3261e",
};

export type Ink = typeof lightInk;

const darkInk: Ink = {
  page: "#111419",
  card: "#1a1e26",
  text: "#e6e9ef",
  muted: "#9aa3b4",
  line: "#2e3440",
  frame: "#7a8291",
  accent: "#85b4ff",
  wash: "#222f46",
  main: "#5793e0",
  second: "#f0b45a",
  third: "#4cc2b3",
  quiet: "#566072",
  alarm: "#ff8a80",
};

export const fontFamily = "system-ui, 'Segoe UI', Roboto, 'Helvetica Neue', 'Liberation Sans', Arial, sans-serif";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** Applies the chosen theme, or else the system's. */
export function useTheme(chosen: string): { ink: Ink; isDark: boolean } {
  const [systemIsDark, setSystemIsDark] = useState(prefersDark.matches);
  useEffect(() => {
    const follow = () => setSystemIsDark(prefersDark.matches);
    prefersDark.addEventListener("change", follow);
    return () => prefersDark.removeEventListener("change", follow);
  }, []);
  const isDark = chosen === "dark" || (chosen !== "light" && systemIsDark);
  const ink = isDark ? darkInk : lightInk;
  useLayoutEffect(() => {
    const style = document.documentElement.style;
    for (const [name, colour] of Object.entries(ink)) style.setProperty(`--${name}`, colour);
    style.colorScheme = isDark ? "dark" : "light";
    style.fontFamily = fontFamily;
  }, [ink, isDark]);
  return { ink, isDark };
}

export const InkContext = createContext(lightInk);
export const useInk = () => useContext(InkContext);
