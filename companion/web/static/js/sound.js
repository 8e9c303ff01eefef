// What the page says and sounds: the referee's calls in one of the browser's own voices, and a blast.

import { recall } from "./preferences.js";
import { language } from "./text.js";
import { wantsStillness } from "./ui.js";

const BLAST_SECONDS = 1.1; // as long as it is drawn

export const canSpeak = "speechSynthesis" in window;
export const blastsSound = () => recall("blasts") ?? !wantsStillness();
let lastCall = Infinity; // the calls that were made before the page opened are old news
/** @type {AudioContext | undefined} */
let audio;

/** A voice on this device, since an online one would send the calls to its maker. @param {string} code */
const voiceFor = (code) =>
  speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith(code));

/** @param {Said} sentence */
export function speak(sentence) {
  // Few devices have a Welsh voice, and Welsh read by an English one is of no use.
  const code = voiceFor(language) ? language : "en";
  const manner = { lang: `${code}-GB`, voice: voiceFor(code) ?? null };
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(sentence[code]), manner));
}

/** @param {State["calls"]} calls */
export function speakNew(calls) {
  const fresh = calls.filter((call) => call.number > lastCall);
  lastCall = calls.at(-1)?.number ?? -1;
  if (!canSpeak || !recall("speech") || !fresh.length) return;
  if (speechSynthesis.pending) speechSynthesis.cancel(); // never fall behind the game
  for (const call of fresh.slice(-3)) speak(call.text);
}

// A phone lets a page make a sound only if a tap woke its audio.
addEventListener("click", () => {
  if (!blastsSound() || !window.AudioContext) return;
  audio ??= new AudioContext();
  audio.resume();
});

/** A burst of noise that falls in pitch as it dies away. */
export function soundBlast() {
  if (audio?.state !== "running" || !blastsSound()) return;
  const buffer = audio.createBuffer(1, audio.sampleRate * BLAST_SECONDS, audio.sampleRate);
  const samples = buffer.getChannelData(0);
  samples.set(samples.map((_, index) => (2 * Math.random() - 1) * (1 - index / samples.length) ** 3));
  const [noise, filter] = [
    new AudioBufferSourceNode(audio, { buffer }),
    new BiquadFilterNode(audio, { frequency: 2500 }),
  ];
  filter.frequency.exponentialRampToValueAtTime(150, audio.currentTime + BLAST_SECONDS);
  noise.connect(filter).connect(audio.destination);
  noise.start();
}
