// The wizard's last step: light a pattern, and let the camera find the LEDs if it looks wrong.

import { send } from "../api.js";
import { board } from "../board/board.js";
import { at, centre } from "../board/places.js";
import { html, region, svg } from "../dom.js";
import { hasText, percent, t } from "../text.js";
import { button, field, form, row, select } from "../widgets.js";

export function ledsStep({ leds, battle }) {
  const drawn = board();
  const pattern = region(svg("g"), (lit) =>
    Object.entries(lit).map(([square, colour]) =>
      svg("circle", {
        transform: at(centre(square)),
        r: 0.38,
        fill: `rgb(${colour})`,
        stroke: "#fff",
        "stroke-width": 0.06,
      }),
    ),
  );
  const host = field(
    t("leds.host"),
    html("input", { name: "host", value: leds.host, maxlength: 253, autocapitalize: "off" }),
  );
  const light = html("button", {}, t("leds.test"));
  const driver = select(
    "driver",
    leds.drivers.map(({ name }) => [name, hasText(`leds.${name}`) ? t(`leds.${name}`) : name]),
    leds.driver,
    { onchange },
  );
  const verdict = region(html("div", { role: "status" }), outcome);
  const reminder = html("p", { class: "note" }, t(battle ? "setup.leds.battle" : "setup.leds.clear"));
  const choice = () => ({ driver: driver.value, host: host.control.value.trim() });
  const finish = async () => {
    await send("/setup/leds", choice());
    await send("/setup/finish");
  };

  function onchange() {
    host.hidden = !leds.drivers.find(({ name }) => name === driver.value).needs_host;
    light.hidden = driver.value === "none";
  }

  onchange();
  drawn.table.append(pattern.element);
  return {
    picture: drawn.element,
    controls: [
      form(() => send("/setup/leds", choice()), field(t("leds.driver"), driver), host, light),
      verdict.element,
      reminder,
    ],
    buttons: button(t(battle ? "setup.finish.battle" : "setup.finish"), finish, { look: "primary", key: "next" }),
    show({ leds: now, tiles, layout }) {
      drawn.show({ tiles });
      pattern.show(now.lit);
      verdict.show(now);
      reminder.hidden = !battle && !Object.keys(layout).some((square) => tiles[square] === layout[square]);
    },
  };
}

function outcome({ lit, finding, found }) {
  if (finding !== null) return html("p", { class: "note" }, t("leds.finding", { share: percent(finding) }));
  if (!Object.keys(lit).length) return null;
  return [
    found !== null && html("p", { class: found === 144 ? "note good" : "note" }, t("leds.found", { found })),
    html("p", {}, t("leds.compare")),
    row(button(t("leds.find"), () => send("/setup/leds/find"), { picture: "camera" })),
  ];
}
