// Speech input through the browser's Web Speech API, where it is available.

import { followSpeech } from "./client/web-speech.js";
import { getElement } from "./dom.js";

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;

/**
 * Make the Speak button start and stop recognition.
 * @param {(action: Function) => void} runDialogueAction Calls `action` with the current dialogue.
 * @param {(message: string) => void} showError
 */
export function setUpMicrophone(runDialogueAction, showError) {
  const button = getElement("speak");
  let recognition = null;

  function startRecognition(dialogue) {
    recognition = new Recognition();
    Object.assign(recognition, {
      lang: dialogue.ready.language,
      continuous: true,
      interimResults: true,
      maxAlternatives: 10,
    });
    followSpeech(recognition, dialogue);
    const abortRecognition = () => recognition?.abort();
    dialogue.addEventListener("close", abortRecognition);
    recognition.addEventListener(
      "error",
      ({ error }) => error !== "aborted" && showError(`Speech recognition: ${error}.`),
    );
    recognition.addEventListener("end", () => {
      dialogue.removeEventListener("close", abortRecognition);
      recognition = null;
      button.ariaPressed = false;
    });
    recognition.start();
    button.ariaPressed = true;
  }

  button.onclick = () => (recognition ? recognition.stop() : runDialogueAction(startRecognition));
  if (!Recognition)
    Object.assign(button, { disabled: true, title: "This browser has no speech recognition" });
}
