import { useLayoutEffect, useRef } from "preact/hooks";
import { prepare } from "../charts/canvas";
import { useLoading } from "../data/loading";
import { isOffline } from "../data/source";
import { useRoute } from "../route";
import { loadCells, type MapRequest, requestKey } from "./map_data";
import { paintCover } from "./pyramid";
import { chosenScale } from "./scale";

/** A whole map with nothing around it. */
export function Thumbnail({ side, ...request }: MapRequest & { side: number }) {
  const route = useRoute();
  const canvas = useRef<HTMLCanvasElement>(null);
  const { value, error, isBusy } = useLoading(requestKey(request), async () => {
    const { pyramid, scales } = await loadCells(request);
    const view = { x: 0, y: 0, span: pyramid.shape.size };
    return { scales, view, cover: await pyramid.fetch(view, pyramid.levelFor(view, side, 1)) };
  });
  const scale = value && chosenScale(route, value.scales);
  useLayoutEffect(() => {
    if (!canvas.current) return;
    const context = prepare(canvas.current, side, side);
    if (value && scale)
      paintCover(context, value.cover, scale, value.view, { left: 0, top: 0, width: side, height: side });
  }, [value, scale, side]);
  if (error)
    return (
      <span class="thumbnail absent" title={error} style={{ width: side, height: side }}>
        {isOffline ? "not in this file" : "not loaded"}
      </span>
    );
  return <canvas class="thumbnail" ref={canvas} aria-busy={isBusy} />;
}
