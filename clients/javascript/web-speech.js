// Converts the events of the browser's SpeechRecognition to partials, segments and finals.

/**
 * Forward the results of `recognition` to `dialogue`. The caller starts and stops the recognition.
 *
 * Each final result is a segment. A turn ends when recognition does, or `pauseMs` after a segment that no
 * new words follow.
 *
 * @param {SpeechRecognition} recognition
 * @param {import("./dialogue.js").Dialogue} dialogue
 * @param {{pauseMs?: number}} [options]
 * @returns {() => void} Stops forwarding, and cancels the open turn.
 */
export function followSpeech(recognition, dialogue, { pauseMs = 700 } = {}) {
  let committedCount = 0;
  let isTurnOpen = false;
  let endpointTimer;

  function handleResults({ results }) {
    // Every event holds all the results since the start: first the final ones, then the interim ones.
    const newResults = Array.from(results).slice(committedCount);
    const finalResults = newResults.filter((result) => result.isFinal);
    const interimResults = newResults.filter((result) => !result.isFinal && hasWords(result));
    committedCount += finalResults.length;

    for (const result of finalResults.filter(hasWords)) dialogue.commit(buildNBest([result]));
    isTurnOpen ||= newResults.some(hasWords);
    // Without an interim result, the words of the previous partial have been retracted.
    if (interimResults.length || (isTurnOpen && !finalResults.some(hasWords)))
      dialogue.update(buildNBest(interimResults));

    clearTimeout(endpointTimer);
    if (isTurnOpen && !interimResults.length) endpointTimer = setTimeout(finishTurn, pauseMs);
  }

  function endTurn(sendTurnEnd) {
    clearTimeout(endpointTimer);
    if (isTurnOpen && dialogue.isOpen) sendTurnEnd();
    isTurnOpen = false;
  }

  function finishTurn() {
    endTurn(() => dialogue.finish().catch(() => {})); // The dialogue's own events report a failure.
  }

  function cancelTurn() {
    endTurn(() => dialogue.cancel());
  }

  const listenerController = new AbortController();
  const addListener = (type, listener) =>
    recognition.addEventListener(type, listener, { signal: listenerController.signal });
  addListener("start", () => {
    committedCount = 0;
  });
  addListener("result", (event) => dialogue.isOpen && handleResults(event));
  addListener("error", ({ error }) => error === "aborted" && cancelTurn());
  addListener("end", finishTurn);
  return () => {
    listenerController.abort();
    cancelTurn();
  };
}

function hasWords(result) {
  return Boolean(result[0]?.transcript.trim());
}

/**
 * Build one n-best list from consecutive results: each alternative of the first result is followed by the
 * best alternative of each later one.
 */
function buildNBest([firstResult, ...laterResults]) {
  const alternatives = Array.from(firstResult ?? []);
  const laterTranscripts = laterResults.map((result) => result[0].transcript);
  // A confidence of 0 means unset.
  const hasConfidences = alternatives.every(({ confidence }) => confidence > 0 && confidence <= 1);
  const nbest = alternatives.map(({ transcript, confidence }) => {
    const text = [transcript, ...laterTranscripts].map((part) => part.trim()).join(" ");
    return hasConfidences ? { text, confidence } : text;
  });
  return nbest.length ? nbest : "";
}
