import { Loaded, useRun, useView } from "../data/loading";
import type { Finding } from "../data/views";
import { formatCount } from "../format";
import { useRoute } from "../route";
import { Card } from "../ui/card";
import { Frames } from "../ui/frames";

function Item({ finding: { kind, severity, message, count, sides } }: { finding: Finding }) {
  const aside = (
    <span class={severity === "error" ? "error" : "muted"}>
      {severity}
      {count > 1 && `, seen ${formatCount(count, "time")}`}
    </span>
  );
  return (
    <Card title={kind} aside={aside}>
      <p class="wraps">{message}</p>
      {sides.length > 0 && (
        <div class="pair">
          {sides.map(({ ranks, action, stack }) => (
            <section key={ranks + action}>
              <h3 class="wraps">
                {ranks} <span class="muted">{action}</span>
              </h3>
              <Frames frames={stack} />
            </section>
          ))}
        </div>
      )}
    </Card>
  );
}

export function Findings() {
  const { checked, errors, warnings } = useRun();
  const tally = `${formatCount(errors, "error")} and ${formatCount(warnings, "warning")}.`;
  return (
    <Loaded from={useView("findings")}>
      {({ findings }) => (
        <>
          <p class="note">
            {checked ? (
              `The job ran under the checker: ${tally}`
            ) : (
              <>
                The job was not checked, which <code>a2ascope run --check</code> does. Its record alone shows {tally}
              </>
            )}
            {findings.length < errors + warnings &&
              ` These are the first ${findings.length}; 'a2ascope report --json' has all.`}
          </p>
          {findings.map((finding) => (
            <Item key={finding.message} finding={finding} />
          ))}
        </>
      )}
    </Loaded>
  );
}

/** What must not be missed on any tab. */
export function Alarm() {
  const { complete, errors } = useRun();
  const route = useRoute();
  if (complete && errors === 0) return null;
  return (
    <p class="note alarm">
      <span class="error">
        {errors > 0 && `The job has ${formatCount(errors, "error")}. `}
        {!complete && "Incomplete: this profile covers only part of the job. "}
      </span>
      <a href={route.link("findings")}>See the findings.</a>
    </p>
  );
}
