import type { FunctionComponent } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Loaded, RunContext, useView } from "./data/loading";
import { isOffline } from "./data/source";
import type { Run } from "./data/views";
import { Guide } from "./guide/guide";
import { RouteContext, useRoute, useRouteState } from "./route";
import { Calls } from "./tabs/calls";
import { Alarm, Findings } from "./tabs/findings";
import { Hosts } from "./tabs/hosts";
import { Overview } from "./tabs/overview";
import { Patterns } from "./tabs/patterns";
import { Placement } from "./tabs/placement";
import { Sum } from "./tabs/sum";
import { InkContext, useTheme } from "./theme";

interface Tab {
  name: string;
  title: string;
  Content: FunctionComponent;
}

const guideTab: Tab = { name: "algorithms", title: "Algorithms", Content: Guide };
const profileTabs: [Tab, ...Tab[]] = [
  { name: "overview", title: "Overview", Content: Overview },
  { name: "patterns", title: "Patterns", Content: Patterns },
  { name: "sum", title: "Sum", Content: Sum },
  { name: "calls", title: "Calls", Content: Calls },
  { name: "hosts", title: "Hosts and ranks", Content: Hosts },
  { name: "placement", title: "Placement", Content: Placement },
  { name: "findings", title: "Findings", Content: Findings },
  guideTab,
];

function LeftOut() {
  const sentences = useView("left_out").value?.sentences ?? [];
  if (sentences.length === 0) return null;
  return (
    <footer class="note">
      To stay small, this file leaves out what follows. <code>a2ascope view</code> shows everything.
      <ul>
        {sentences.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    </footer>
  );
}

function Page({ run, isDark }: { run: Run; isDark: boolean }) {
  const route = useRoute();
  // Without a profile, the view is empty.
  const hasProfile = Object.keys(run).length > 0;
  const tabs: [Tab, ...Tab[]] = hasProfile ? profileTabs : [guideTab];
  const tab = tabs.find(({ name }) => name === route.text("tab")) ?? tabs[0];
  useLayoutEffect(() => {
    document.title = `${hasProfile ? `${run.name} · ` : ""}${tab.title} · a2ascope`;
    scrollTo(0, 0);
  }, [run, tab]);
  return (
    <RunContext.Provider value={run}>
      <header class="top">
        <h1>a2ascope</h1>
        <nav>
          {tabs.map(({ name, title }) => (
            <a key={name} href={route.link(name)} aria-current={name === tab.name ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <span class="muted clipped">{run.name}</span>
        <button type="button" class="plain" onClick={() => route.adjust({ theme: isDark ? "light" : "dark" })}>
          {isDark ? "Light theme" : "Dark theme"}
        </button>
      </header>
      <main>
        {hasProfile && <Alarm />}
        <tab.Content />
        {isOffline && hasProfile && <LeftOut />}
      </main>
    </RunContext.Provider>
  );
}

export function App() {
  const route = useRouteState();
  const { ink, isDark } = useTheme(route.text("theme"));
  return (
    <RouteContext.Provider value={route}>
      <InkContext.Provider value={ink}>
        <Loaded from={useView("run")}>{(run) => <Page run={run} isDark={isDark} />}</Loaded>
      </InkContext.Provider>
    </RouteContext.Provider>
  );
}
