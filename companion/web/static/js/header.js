// The bar at the top: the way to each screen, the language, and a menu that also has this browser's settings.

import { closeDialog, openDialog } from "./dialog.js";
import { icon } from "./icons.js";
import { recall, remember } from "./preferences.js";
import { blastsSound, canSpeak, LEVELS, speak, speechLevel } from "./sound.js";
import { changeLanguage, LANGUAGES, language, t } from "./text.js";
import { html } from "./ui.js";
import { Button } from "./widgets.js";

/** Each with its icon and the screens that come under it. @type {Table<string[]>} */
const SECTIONS = {
  play: ["die", "play"],
  matches: ["flag", "matches", "match", "review", "players", "wars", "statistics"],
  rules: ["book", "rules", "lessons", "lesson"],
  table: ["settings", "table"],
};
const OPEN_TO = {
  player: Object.keys(SECTIONS),
  seated: ["play", "matches", "rules"],
  spectator: ["play", "rules"],
  stranger: [],
};

/** The section that has a screen, if this visitor may open it. @param {State} state @param {string} screen */
export const sectionOf = ({ role }, screen) => OPEN_TO[role].find((section) => SECTIONS[section].includes(screen, 1));

/** @param {{state: State, section: string}} props */
export const Header = ({ state, section }) => html`
  <header>
    <span class="brand"><img src="/static/icon.svg" alt="" />Island</span>
    <nav aria-label=${t("nav")}>${links(state, section)}</nav>
    <${Language} look="plain" />
    <${Button} label=${t("menu")} picture="menu" look="plain round"
      act=${() => openDialog(t("menu"), Menu, { section })} />
  </header>`;

/** @param {State} state @param {string} current */
const links = ({ role }, current) =>
  OPEN_TO[role].map(
    (section) => html`
    <a href="#/${section}" aria-current=${section === current ? "page" : null}>
      ${icon(SECTIONS[section][0])}${t(`nav.${section}`)}
    </a>`,
  );

/** @param {object} props */
function Language(props) {
  const codes = Object.keys(LANGUAGES);
  const other = codes[(codes.indexOf(language) + 1) % codes.length];
  const change = () => changeLanguage(other).then(() => remember("language", other));
  return html`<${Button} label=${LANGUAGES[other]} lang=${other} act=${change} ...${props} />`;
}

/** @param {{state: State, section: string}} props */
function Menu({ state, section }) {
  function toggleSpeech() {
    remember("speech", !recall("speech"));
    // Phones allow speech only once a tap has started some.
    if (recall("speech")) speak({ en: "Speech is on.", [language]: t("speech.on") });
    else speechSynthesis.cancel();
  }
  const fill = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  return html`
    <div class="sections" onClick=${closeDialog}>${links(state, section)}</div>
    <div class="choices">
      <${Language} picture="book" closes />
      ${
        canSpeak &&
        html`<${Button} label=${t("speech")} picture="speech" aria-pressed=${!!recall("speech")} act=${toggleSpeech} />`
      }
      ${
        canSpeak &&
        recall("speech") &&
        html`<label>${t("speech.level")}
          <select onChange=${(/** @type {Changed} */ event) => remember("calls", event.currentTarget.value)}>
            ${LEVELS.map((it) => html`<option value=${it} selected=${it === speechLevel()}>${t(`speech.${it}`)}</option>`)}
          </select></label>`
      }
      <${Button} label=${t("blasts")} picture="speech" aria-pressed=${blastsSound()}
        act=${() => remember("blasts", !blastsSound())} />
      ${document.fullscreenEnabled && html`<${Button} label=${t("fullscreen")} picture="full" act=${fill} closes />`}
    </div>`;
}
