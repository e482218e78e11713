import { useLayoutEffect, useRef, useState } from "preact/hooks";

const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * A time that follows `frame` smoothly when that changes by one, in either direction, and jumps otherwise. 2.5 is half
 * way from frame 2 to frame 3.
 */
export function useFollowingTime(frame: number, frameMs: number): number {
  const [time, setTime] = useState(frame);
  const latest = useRef(frame);
  useLayoutEffect(() => {
    const distance = frame - latest.current;
    latest.current = frame;
    if (Math.abs(distance) !== 1 || prefersStillness.matches) return setTime(frame);
    const start = performance.now();
    let request = 0;
    const advance = () => {
      const left = Math.max(0, 1 - (performance.now() - start) / frameMs);
      setTime(frame - distance * left);
      if (left > 0) request = requestAnimationFrame(advance);
    };
    advance();
    return () => cancelAnimationFrame(request);
  }, [frame]);
  return time;
}
