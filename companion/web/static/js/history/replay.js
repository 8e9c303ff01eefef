// One past match, action by action, with its fouls and photos.

import { address, get } from "../api.js";
import { board } from "../board/board.js";
import { SIDES, otherSide } from "../board/places.js";
import { html, region } from "../dom.js";
import { armies } from "../play/armies.js";
import { recall, remember } from "../preferences.js";
import { dateAndTime, said, t } from "../text.js";
import { button, card, row } from "../widgets.js";
import { lines } from "./charts.js";
import { loaded } from "./frame.js";
import { download, outcome, versus } from "./matches.js";

const STEP_MS = 700;

export const replayScreen = (id) => ({
  element: loaded(async () => replay(await get(`/matches/${encodeURIComponent(id)}`)), { class: "tabletop replay" }),
});

function replay(match) {
  const { steps, incidents } = match;
  const last = steps.length - 1;
  const drawn = board();
  const strength = Object.fromEntries(
    SIDES.map((side) => [side, steps.map((step) => match.losses_to_lose - step.lost[side])]),
  );
  const chart = lines(strength, t("replay.chart"));
  const slider = html("input", {
    type: "range",
    min: 0,
    max: last,
    value: 0,
    "aria-label": t("replay.slider"),
    oninput: () => jump(slider.valueAsNumber),
  });
  const caption = html("p", { class: "caption", role: "status" });
  const plates = region(html("div", { class: "armies" }), armies);
  const notes = region(html("div"), (found) => found.map(incident));
  const photo = region(
    html("div"),
    (name) =>
      name &&
      html("img", {
        class: "photo",
        src: address(`/photos/${name}`),
        alt: t("replay.photo"),
        onerror: ({ target }) => target.remove(),
      }),
  );
  const player = region(html("span"), (playing) => tool(playing ? "pause" : "play", playing ? stop : play, "run"));
  let now = 0;
  let timer;

  function go(number) {
    slider.value = now = Math.min(Math.max(number, 0), last);
    const step = steps[now];
    const here = incidents.filter((found) => found.step === now);
    const words = said(step.text) || t("replay.start");
    caption.textContent = `${now} / ${last} · ${words}${step.how === "inferred" ? ` (${t("replay.inferred")})` : ""}`;
    slider.setAttribute("aria-valuetext", caption.textContent);
    drawn.show({
      ...step,
      cues: { ...step.cues, wrong: here.flatMap((found) => found.squares) },
      seat: recall("seat", "south"),
    });
    plates.show({ ...match, ...step });
    notes.show(here.filter((found) => found.text));
    photo.show(incidents.findLast((found) => found.photo && found.step <= now)?.photo);
    chart.point(now);
  }

  function play() {
    if (now === last) go(0);
    timer = setInterval(() => (now < last && slider.isConnected ? go(now + 1) : stop()), STEP_MS);
    player.show(true);
  }

  const stop = () => {
    clearInterval(timer);
    player.show(false);
  };
  const jump = (number) => {
    stop();
    go(number);
  };
  const turn = () => {
    remember("seat", otherSide(recall("seat", "south")));
    go(now);
  };
  const fouls = incidents.filter((found) => found.kind === "foul");
  const nextFoul = () => jump((fouls.find((foul) => foul.step > now) ?? fouls[0]).step);

  jump(0);
  return [
    html(
      "div",
      { class: "call" },
      card(null, html("h1", {}, versus(match)), html("p", { class: "quiet" }, summary(match))),
    ),
    drawn.element,
    html(
      "div",
      { class: "side" },
      card(
        null,
        caption,
        chart.element,
        slider,
        row(
          tool("back", () => jump(now - 1)),
          player.element,
          tool("forward", () => jump(now + 1)),
          tool("seat", turn),
          fouls.length > 0 && button(t("replay.foul"), nextFoul, { picture: "flag", pictureOnly: true }),
        ),
        notes.element,
        photo.element,
      ),
      plates.element,
      row(download(t("export.text"), `/matches/${match.id}/text`)),
    ),
  ];
}

const tool = (name, action, key = name) =>
  button(t(`replay.${name}`), action, { picture: name, pictureOnly: true, key });

const incident = ({ text }) => html("p", { class: "note" }, said(text));

const summary = (match) =>
  [
    outcome(match),
    match.score && `${match.score.south} – ${match.score.north}`,
    match.title,
    dateAndTime(match.started),
  ]
    .filter(Boolean)
    .join(" · ");
