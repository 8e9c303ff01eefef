// Starts a match that was saved as a single page, with no table behind it.

import { Overlays } from "../dialog.js";
import { changeLanguage } from "../text.js";
import { html, located, mount } from "../ui.js";
import { Replay } from "./replay.js";
import { versus } from "./words.js";

await changeLanguage();
const match = await (await fetch(located("match"))).json();
document.title = `${versus(match)} · Island`;
mount(() => html`<main><${Replay} match=${match} photoAt=${located} /></main><${Overlays} />`);
