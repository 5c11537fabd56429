// Sounds, made from tones so that there is nothing to load.

import { iconButton } from "./controls.js";
import { icon } from "./icons.js";
import { recall, remember } from "./memory.js";

/** Each tone's start and length in seconds, and its pitch. */
const SOUNDS = {
  step: [[0, 0.07, 260]],
  jump: [[0, 0.06, 330], [0.06, 0.1, 170]],
  good: [[0, 0.16, 523], [0.11, 0.3, 784]],
  bad: [[0, 0.16, 311], [0.13, 0.3, 233]],
  low: [[0, 0.1, 880], [0.16, 0.1, 880]],
};

/** @type {AudioContext | undefined} */
let audio;
/** @type {() => boolean} */
const isOn = () => recall("sound") !== "off";

/**
 * @param {keyof typeof SOUNDS} name
 * @returns {void}
 */
export function sound(name) {
  // A browser plays nothing before the first click or key.
  if (!isOn() || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const [delay = 0, length = 0, frequency] of SOUNDS[name]) {
    const [tone, volume, start] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio), audio.currentTime + delay];
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

/** @returns {HTMLButtonElement} */
export function soundSwitch() {
  /** @type {() => void} */
  const draw = () => {
    element.ariaPressed = `${isOn()}`;
    element.replaceChildren(icon(isOn() ? "sound" : "muted"));
  };
  const element = iconButton("sound", "Sound", () => {
    remember("sound", isOn() ? "off" : "on");
    draw();
    sound("step");
  });
  draw();
  return element;
}
