// The pages that src/view/static_page.hpp writes. Each adds its views to `Views` with `declare module`.
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Archive } from "./data/archive";
import { RouteContext, useRouteState } from "./route";
import { InkContext, useTheme } from "./theme";

/** Empty in a profile's page. */
export function staticRoot(): string {
  const text = document.getElementById("archive")?.textContent;
  return (text && new Archive(text.slice(0, text.indexOf("\n"))).find("root")) || "";
}

/** The frame around the content, with its theme and its route. */
export function StaticPage({ title, children }: { title: string; children: ComponentChildren }) {
  const route = useRouteState();
  const { ink, isDark } = useTheme(route.text("theme"));
  useEffect(() => {
    document.title = `${title} · a2ascope`;
  }, [title]);
  return (
    <RouteContext.Provider value={route}>
      <InkContext.Provider value={ink}>
        <header class="top" style={{ minHeight: 45 }}>
          <h1>a2ascope</h1>
          <span style={{ flex: 1 }}>{title}</span>
          <button type="button" class="plain" onClick={() => route.adjust({ theme: isDark ? "light" : "dark" })}>
            {isDark ? "Light theme" : "Dark theme"}
          </button>
        </header>
        <main>{children}</main>
      </InkContext.Provider>
    </RouteContext.Provider>
  );
}
