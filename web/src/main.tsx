import { render } from "preact";
import { App } from "./app";
import style from "./style.css";

document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
render(<App />, document.body.appendChild(document.createElement("div")));
