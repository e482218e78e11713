import { Loaded, useView } from "../data/loading";
import { isOffline } from "../data/source";
import { formatCount } from "../format";
import { Forecasts } from "./forecasts";
import style from "./guide.css";
import { Lessons } from "./lessons";
import { Model } from "./model";
import { Radices } from "./radices";

/** The Algorithms tab. It needs no profile. */
export function Guide() {
  return (
    <Loaded from={useView("offer", { offline: isOffline ? 1 : 0 })}>
      {(offer) => (
        <>
          <style>{style}</style>
          <Lessons offer={offer} />
          <Radices offer={offer} />
          <Model offer={offer} />
          {offer.forecasts > 0 && <Forecasts offer={offer} />}
          {offer.forecasts < offer.patterns && (
            <p class="note">
              This file predicts the cost of {offer.forecasts} of {formatCount(offer.patterns, "pattern")}.{" "}
              <code>a2ascope view</code> has them all.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
