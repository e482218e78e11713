import { type FunctionComponent, render } from "preact";
import { App } from "./app";
import { staticRoot } from "./static_page";
import controls from "./style/controls.css";
import drawings from "./style/drawings.css";
import figures from "./style/figures.css";
import frame from "./style/frame.css";
import { SurveyPage } from "./survey/page";
import { TunePage } from "./tune/page";

const roots: Record<string, FunctionComponent> = { survey: SurveyPage, tune: TunePage };
const Root = roots[staticRoot()] ?? App;

document.head.append(
  Object.assign(document.createElement("style"), { textContent: frame + controls + figures + drawings }),
);
render(<Root />, document.body.appendChild(document.createElement("div")));
