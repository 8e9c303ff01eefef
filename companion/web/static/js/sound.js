// What the page says and sounds: the referee's calls in one of the browser's own voices, and a blast.

import { connection } from "./live.js";
import { recall } from "./preferences.js";
import { language } from "./text.js";
import { wantsStillness } from "./ui.js";

const BLAST_SECONDS = 1.1; // about as long as it is drawn

export const canSpeak = "speechSynthesis" in window;
export const blastsSound = () => recall("blasts") ?? !wantsStillness();
export const LEVELS = ["fouls", "matters", "everything"];
export const speechLevel = () => recall("calls") ?? "everything";
/** @type {State["speech"]} */
let lines = []; // that are still worth hearing
let [lastLine, lastConnection] = [0, 0];
let saying = 0; // the number of the line that is being said
/** @type {AudioContext | undefined} */
let audio;

/** A voice on this device, since an online one would send the calls to its maker. @param {string} code */
const voiceFor = (code) =>
  speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith(code));

/** @param {Said} sentence @param {() => void} [onend] */
export function speak(sentence, onend) {
  // Few devices have a Welsh voice, and Welsh read by an English one is of no use.
  const code = voiceFor(language) ? language : "en";
  const manner = { lang: `${code}-GB`, voice: voiceFor(code) ?? null, onend, onerror: onend };
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(sentence[code]), manner));
}

/** Say the caller's lines in turn, and break off any that it no longer has. @param {State["speech"]} now */
export function speakNew(now) {
  lines = now;
  // What was there on connecting is old news, and a table that has restarted counts afresh.
  if (lastConnection !== connection) [lastLine, lastConnection] = [lines.at(-1)?.number ?? 0, connection];
  if (saying && !lines.some((line) => line.number === saying)) {
    saying = 0;
    speechSynthesis.cancel();
  }
  if (!saying) sayNext();
}

function sayNext() {
  const most = canSpeak && recall("speech") ? LEVELS.indexOf(speechLevel()) : -1;
  const next = lines.find((line) => line.number > lastLine && LEVELS.indexOf(line.level) <= most);
  lastLine = next?.number ?? Math.max(lastLine, lines.at(-1)?.number ?? 0);
  saying = next?.number ?? 0;
  if (next) speak(next.text, () => saying === next.number && sayNext());
}

// A phone lets a page make a sound only if a tap woke its audio.
addEventListener("click", () => {
  if (!blastsSound() || !window.AudioContext) return;
  audio ??= new AudioContext();
  audio.resume();
});

/** A burst of noise that falls in pitch as it dies away. @param {number} delay in seconds */
export function soundBlast(delay) {
  if (audio?.state !== "running" || !blastsSound()) return;
  const buffer = audio.createBuffer(1, audio.sampleRate * BLAST_SECONDS, audio.sampleRate);
  const samples = buffer.getChannelData(0);
  samples.set(samples.map((_, index) => (2 * Math.random() - 1) * (1 - index / samples.length) ** 3));
  const [noise, filter] = [new AudioBufferSourceNode(audio, { buffer }), new BiquadFilterNode(audio)];
  const begins = audio.currentTime + delay;
  filter.frequency.setValueAtTime(2500, begins).exponentialRampToValueAtTime(150, begins + BLAST_SECONDS);
  noise.connect(filter).connect(audio.destination);
  noise.start(begins);
}
