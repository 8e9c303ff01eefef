// What the screens for looking back share: their tabs, and waiting for their data.

import { Refusal } from "../api.js";
import { html, replace } from "../dom.js";
import { t } from "../text.js";
import { card, page } from "../widgets.js";

const TABS = ["matches", "wars", "statistics"];

/** An element that shows what `draw` resolves to, or why it could not. */
export function loaded(draw, attributes = { class: "page loaded" }) {
  const element = html("div", attributes, html("p", { role: "status" }, t("loading")));
  draw().then(
    (content) => replace(element, content),
    (error) => {
      if (!(error instanceof Refusal)) throw error;
      replace(element, card(null, html("p", { role: "alert" }, error.message, " ", error.detail)));
    },
  );
  return element;
}

export function historyScreen(name, draw) {
  const tab = (tab) => html("a", { href: `#/${tab}`, "aria-current": tab === name ? "page" : null }, t(`title.${tab}`));
  return { element: page(t("nav.matches"), html("div", { class: "tabs" }, TABS.map(tab)), loaded(draw)) };
}
