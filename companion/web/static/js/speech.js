// Speaks the referee's calls with the browser's own voices.

import { recall } from "./preferences.js";
import { language, said } from "./text.js";

let lastCall = null;

export const canSpeak = "speechSynthesis" in window;

/** A voice on this device, since an online one would send the calls to its maker. */
const voiceFor = (code) =>
  speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith(code));

export function speak(byLanguage) {
  // Few devices have a Welsh voice, and Welsh read by an English one is of no use.
  const code = voiceFor(language()) ? language() : "en";
  const utterance = new SpeechSynthesisUtterance(code === language() ? said(byLanguage) : byLanguage.en);
  utterance.lang = `${code}-GB`;
  utterance.voice = voiceFor(code) ?? null;
  speechSynthesis.speak(utterance);
}

/** Speak the calls that are new. Those made before the page opened are old news. */
export function speakNew(calls) {
  const fresh = calls.filter((call) => lastCall !== null && call.number > lastCall);
  lastCall = calls.at(-1)?.number ?? -1;
  if (!canSpeak || !recall("speech") || !fresh.length) return;
  if (speechSynthesis.pending) speechSynthesis.cancel(); // never fall behind the game
  for (const call of fresh.slice(-3)) speak(call.text);
}
