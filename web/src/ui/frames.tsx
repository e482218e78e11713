import { formatCount } from "../format";

const framesInSight = 4;

export function Frames({ frames }: { frames: string[] }) {
  const list = (some: string[]) => <pre class="code">{some.join("\n")}</pre>;
  if (frames.length === 0) return <p class="muted">No call stack was recorded.</p>;
  return (
    <>
      {list(frames.slice(0, framesInSight))}
      {frames.length > framesInSight && (
        <details>
          <summary>{formatCount(frames.length - framesInSight, "more frame")}</summary>
          {list(frames.slice(framesInSight))}
        </details>
      )}
    </>
  );
}
