// Typed input in place of a recogniser: each line is a hypothesis, and each edit is sent as a partial.

import { getElement } from "./dom.js";

const WORD_INTERVAL_MS = 260;
const LINE_WITH_CONFIDENCE = /^(?<text>.*?)\s*\|\s*(?<confidence>[01]?\.\d+|[01])$/;

/**
 * Wire up the hypotheses' text area and its buttons.
 * @param {(action: Function) => void} runDialogueAction Calls `action` with the current dialogue.
 */
export function setUpTypedInput(runDialogueAction) {
  const textArea = getElement("hypotheses");
  let playbackTimer;

  const runAction = (action) => {
    clearTimeout(playbackTimer);
    runDialogueAction(action);
  };
  /** The handler clears the text area and sends its hypotheses; on failure it restores the text. */
  const createSubmitHandler = (action) => () =>
    runAction(async (dialogue) => {
      const inputText = textArea.value;
      textArea.value = "";
      textArea.focus();
      try {
        await action(dialogue, parseNBest(inputText));
      } catch (error) {
        textArea.value ||= inputText;
        throw error;
      }
    });

  /** Send the first `wordCount` words of each hypothesis, and schedule the next partial. */
  function playWordByWord(nbest, wordCount) {
    const prefixes = nbest.map((hypothesis) => ({
      ...hypothesis,
      text: truncateToWords(hypothesis.text, wordCount),
    }));
    runAction((dialogue) => dialogue.update(prefixes));
    if (prefixes.some(({ text }, index) => text !== nbest[index].text))
      playbackTimer = setTimeout(playWordByWord, WORD_INTERVAL_MS, nbest, wordCount + 1);
  }

  textArea.oninput = () => runAction((dialogue) => dialogue.update(parseNBest(textArea.value)));
  textArea.onkeydown = ({ key, ctrlKey, metaKey }) =>
    key === "Enter" && (ctrlKey || metaKey) && getElement("finish").click();
  getElement("finish").onclick = createSubmitHandler((dialogue, nbest) => dialogue.finish(nbest));
  getElement("commit").onclick = createSubmitHandler((dialogue, nbest) => dialogue.commit(nbest));
  getElement("cancel").onclick = createSubmitHandler((dialogue) => dialogue.cancel());
  getElement("play").onclick = () => {
    // Start a new turn, so that the partials from typing are not in its history.
    runAction((dialogue) => dialogue.cancel());
    playWordByWord(parseNBest(textArea.value), 1);
  };
}

/** Parse one hypothesis per line, each with an optional "| confidence" suffix. */
function parseNBest(inputText) {
  const lines = inputText
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  return (lines.length ? lines : [""]).map((line) => {
    const fields = LINE_WITH_CONFIDENCE.exec(line)?.groups;
    return fields ? { text: fields.text, confidence: Number(fields.confidence) } : { text: line };
  });
}

function truncateToWords(text, wordCount) {
  const segments = Array.from(new Intl.Segmenter(undefined, { granularity: "word" }).segment(text));
  return text.slice(0, segments.filter(({ isWordLike }) => isWordLike)[wordCount]?.index).trimEnd();
}
