import { Loaded, useLoading } from "../data/loading";
import { load } from "../data/source";
import { StaticPage } from "../static_page";
import { Nodes } from "./nodes";
import { Pairings } from "./pairings";
import { Collectives, Messages } from "./sizes";
import { Settings, Summary } from "./summary";

export function SurveyPage() {
  const loading = useLoading("surveys", () => Promise.all([load("surveys"), load("survey_palette")]));
  return (
    <StaticPage title="MPI performance survey">
      <Loaded from={loading}>
        {([surveys, palette]) => (
          <>
            <Summary surveys={surveys} />
            <Messages surveys={surveys} />
            <Collectives surveys={surveys} />
            <Nodes surveys={surveys} palette={palette.colours} />
            {surveys.some(({ pairings }) => pairings.length > 1) && <Pairings surveys={surveys} />}
            <Settings surveys={surveys} />
          </>
        )}
      </Loaded>
    </StaticPage>
  );
}
