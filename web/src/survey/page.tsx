import { StaticPage } from "../static_page";

export function SurveyPage() {
  return <StaticPage title="Survey">{null}</StaticPage>;
}
