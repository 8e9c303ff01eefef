// One past match's screen: its replay, and what can be done with it.

import { Refusal, address, get, send, tell } from "../api.js";
import { SIDES } from "../board/places.js";
import { html } from "../dom.js";
import { t } from "../text.js";
import { button, dialog, field, form, row, submit } from "../widgets.js";
import { download, fields, loaded } from "./frame.js";
import { nameField, nameInput } from "./names.js";
import { replay } from "./replay.js";

export const matchScreen = (id, { role }) => ({
  element: loaded(
    async (again) => {
      if (!/^\d+$/.test(id)) throw new Refusal({ error: "missing" });
      const match = await get(`/matches/${id}`);
      const path = `/matches/${match.id}`;
      const player = role === "player";
      const review = html("a", { class: "button", href: `#/review/${match.id}` }, t("review.open"));
      return replay(match, (name) => player && address(`/photos/${name}`), {
        tools: player ? tools(match, path, again, review) : review,
        exports: row(player && download(t("export.page"), `${path}/page`), download(t("export.text"), `${path}/text`)),
      });
    },
    { class: "match" },
  ),
});

function tools(match, path, again, review) {
  if (match.deleted) {
    const undo = button(t("match.recover"), () => send(`${path}/recover`).then(again), { picture: "undo", key: "bin" });
    return row(html("p", { class: "note", role: "status" }, t("match.deleted")), undo);
  }
  const resume = () => tell(`${path}/resume`).then(() => (location.hash = "#/play"));
  return row(
    !match.result && button(t("match.resume"), resume, { look: "primary" }),
    review,
    button(t("match.rename"), () => renameDialog(match, path, again)),
    button(t("match.delete"), () => send(path, {}, "DELETE").then(again), { key: "bin" }),
  );
}

async function renameDialog(match, path, again) {
  const known = await get("/players");
  dialog(t("match.rename"), (close) =>
    form(
      (names) => send(path, names, "PATCH").then(close).then(again),
      field(t("match.title"), nameInput("title", match.title)),
      fields(SIDES.map((side) => nameField(t(`new.${side}`), nameInput(side, match.players[side]), known))),
      html("p", {}, t("match.rename.text")),
      submit(t("save")),
    ),
  );
}
