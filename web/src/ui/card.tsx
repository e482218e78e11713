import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  /** Goes beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: Props) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Figures, each under its name. */
export function Facts({ facts, large }: { facts: [name: string, value: ComponentChildren][]; large?: boolean }) {
  return (
    <dl class={large ? "facts large" : "facts"}>
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A bar in a line of text: `share` of its length, of which the first `waiting` is in the colour of waiting. */
export function Meter({ share, waiting = 0 }: { share: number; waiting?: number }) {
  const percent = (part: number) => `${100 * (part || 0)}%`;
  return (
    <span class="meter">
      <i style={{ width: percent(Math.min(waiting, share)), background: "var(--second)" }} />
      <i style={{ width: percent(Math.max(0, share - waiting)) }} />
    </span>
  );
}
