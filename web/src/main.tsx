import { render } from "preact";
import { App } from "./app";
import controls from "./style/controls.css";
import drawings from "./style/drawings.css";
import figures from "./style/figures.css";
import frame from "./style/frame.css";

document.head.append(
  Object.assign(document.createElement("style"), { textContent: frame + controls + figures + drawings }),
);
render(<App />, document.body.appendChild(document.createElement("div")));
