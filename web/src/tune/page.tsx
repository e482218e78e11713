import { StaticPage } from "../static_page";

export function TunePage() {
  return <StaticPage title="Tune">{null}</StaticPage>;
}
