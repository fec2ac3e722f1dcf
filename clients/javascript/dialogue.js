// A websocket client for one dialogue on a slu-stream server, as specified in protocol/README.md.

/** The server rejected a message, or the connection closed. `code` is a protocol error code or "closed". */
export class SluError extends Error {
  constructor(code, message) {
    super(message);
    this.name = "SluError";
    this.code = code;
  }
}

/**
 * A single transcript, or hypotheses with the best first.
 * @typedef {string | Array<string | {text: string, score?: number, confidence?: number}>} NBest
 */

/**
 * The code points from `start` up to `end` of a result's text.
 * @typedef {{start: number, end: number}} Span
 */

/**
 * A slot of a frame. It has no `value` if its words give none, and no `text` or offsets if it is implicit.
 * @typedef {object} Slot
 * @property {string} name
 * @property {string | number | boolean} [value]
 * @property {string} [text]
 * @property {number} [start]
 * @property {number} [end]
 * @property {number} [confidence]
 * @property {number} [stability]
 * @property {string} [unit]
 * @property {boolean} multiple Whether a frame may have this slot several times.
 */

/**
 * An intent with its slots.
 * @typedef {object} Frame
 * @property {string | null} intent
 * @property {Slot[]} slots
 * @property {number} [confidence]
 * @property {number} [stability]
 * @property {string[]} missing_slots The intent's required slots that have no value.
 * @property {boolean} is_addition Whether the speaker added it to what came before, as in "and a tea".
 */

/**
 * A `result` message.
 * @typedef {object} Result
 * @property {number} turn
 * @property {boolean} final
 * @property {string} text
 * @property {Frame[]} frames
 * @property {Array<Span & {concept: string}>} segments
 * @property {number} confidence The probability that `frames` is wholly correct.
 * @property {Span[]} unmatched_spans Each run of content words that no frame accounts for.
 * @property {number} [complete] On partials: the probability that the final will have exactly these frames.
 * @property {string} [reason]
 * @property {Frame[]} [alternatives]
 * @property {Array<[string, string]>} [tags]
 * @property {object} [explanation]
 */

/**
 * Return the part of `text` at `span`, whose offsets count code points rather than UTF-16 code units.
 * @param {string} text
 * @param {Span} span
 * @returns {string}
 */
export function getSpanText(text, { start, end }) {
  return Array.from(text).slice(start, end).join("");
}

/**
 * Return the slots of `frame` that have a value, as the arguments of a function. A `multiple` slot is an array.
 * @param {Frame} frame
 * @returns {Record<string, string | number | boolean | Array<string | number | boolean>>}
 */
export function toArguments({ slots }) {
  const valueByName = new Map(); // Not an object, since a slot may be named "constructor".
  for (const { name, value, multiple } of slots) {
    if (value === undefined || value === null) continue;
    valueByName.set(name, multiple ? [...(valueByName.get(name) ?? []), value] : value);
  }
  return Object.fromEntries(valueByName);
}

/**
 * A connection to a dialogue, which numbers turns and segments itself. Each server message is dispatched as
 * an event of its `type`, with the message as `detail`. The last event is "close".
 */
export class Dialogue extends EventTarget {
  /** The server's `ready` message. */
  ready;

  #socket;
  #receivesFinals;
  #turn = 1;
  #segmentIndex = 0;
  #sentCount = 0;
  #pendingRequests = [];

  /**
   * Join a dialogue.
   * @param {string | URL} server The server's base URL; http(s) is converted to ws(s).
   * @param {string} id The dialogue's id.
   * @param {object} [options] `token`, and any of the protocol's URL parameters.
   * @returns {Promise<Dialogue>} Resolves when the `ready` message arrives.
   */
  static connect(server, id, { token, ...parameters } = {}) {
    const dialogue = new Dialogue(buildDialogueUrl(server, id, parameters), token);
    return dialogue.#waitForResponse((message) => message.type === "ready").then(() => dialogue);
  }

  constructor(url, token) {
    super();
    this.#receivesFinals = url.searchParams.get("results") !== "none";
    this.#socket = new WebSocket(url, token ? ["slu.v1", `bearer.${token}`] : ["slu.v1"]);
    this.#socket.onmessage = ({ data }) => this.#handleMessage(JSON.parse(data));
    this.#socket.onclose = ({ code, reason }) => this.#handleClose(code, reason);
  }

  /**
   * Send the open segment's current hypotheses.
   * @param {NBest} nbest
   */
  update(nbest) {
    this.#sendMessage({ type: "partial", turn: this.#turn, nbest });
  }

  /**
   * Close the open segment with these hypotheses; the turn continues.
   * @param {NBest} nbest
   */
  commit(nbest) {
    this.#sendMessage({ type: "segment", turn: this.#turn, index: this.#segmentIndex, nbest });
    this.#segmentIndex += 1;
  }

  /**
   * End the turn.
   * @param {NBest} [nbest] Defaults to the latest update.
   * @returns {Promise<Result | null>} The final; null if the turn was cancelled, or with `results: "none"`.
   */
  async finish(nbest) {
    const turn = this.#turn;
    this.#sendMessage({ type: "final", turn, nbest });
    this.#advanceToTurn(turn + 1);
    if (!this.#receivesFinals) return null;
    const response = await this.#waitForResponse((message) => message.turn === turn && isTurnEnd(message));
    return response.final ? response : null;
  }

  /** End the turn without a final result. */
  cancel() {
    this.#sendMessage({ type: "cancel", turn: this.#turn });
    this.#advanceToTurn(this.#turn + 1);
  }

  /**
   * Merge keys into the dialogue's context; null clears a key.
   * @param {object} context
   * @returns {Promise<void>} Resolves when the server acknowledges the update.
   */
  async setContext(context) {
    this.#sendMessage({ ...context, type: "context" });
    await this.#waitForResponse((message) => message.type === "context_set");
  }

  close() {
    this.#socket.close(1000);
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  #sendMessage(message) {
    if (!this.isOpen) throw new SluError("closed", "the connection is closed");
    this.#socket.send(JSON.stringify(message));
    this.#sentCount += 1;
  }

  /** Resolve with the first message that satisfies `isResponse`; reject if the last message sent fails. */
  #waitForResponse(isResponse) {
    return new Promise((resolve, reject) =>
      this.#pendingRequests.push({ seq: this.#sentCount, isResponse, resolve, reject }),
    );
  }

  /** Settle the pending request that `message` responds to, if any, and dispatch it as an event. */
  #handleMessage(message) {
    if (message.type === "result") setOmittedDefaults(message);
    this.#updateNumbering(message);
    const isError = message.type === "error";
    const request = this.#pendingRequests.find(({ seq, isResponse }) =>
      isError ? seq === message.seq : isResponse(message),
    );
    this.#pendingRequests = this.#pendingRequests.filter((other) => other !== request);
    if (isError) request?.reject(new SluError(message.code, message.message));
    else request?.resolve(message);
    this.dispatchEvent(new CustomEvent(message.type, { detail: message }));
  }

  /**
   * Follow the server's turn and segment numbers. Other senders and the server's timeout also end turns,
   * and a rejected message does not advance the numbers.
   */
  #updateNumbering(message) {
    if (message.type === "ready") {
      this.ready = message;
      this.#advanceToTurn(message.next_turn);
    } else if (message.code === "stale_turn") {
      this.#advanceToTurn(message.next_turn);
    } else if (message.type === "error") {
      if (message.turn && message.seq === this.#sentCount) this.#turn = message.turn;
      if (message.turn === this.#turn)
        this.#segmentIndex = message.next_turn > message.turn ? message.next_index : 0;
    } else if (isTurnEnd(message)) {
      this.#advanceToTurn(message.turn + 1);
    } else if (message.turn > this.#turn) {
      this.#advanceToTurn(message.turn);
    }
  }

  #advanceToTurn(turn) {
    if (turn > this.#turn) [this.#turn, this.#segmentIndex] = [turn, 0];
  }

  #handleClose(code, reason) {
    // A browser does not tell a page why a handshake was rejected.
    const cause = this.ready ? "the connection is closed" : "cannot connect: check the URL, token and origin";
    for (const { reject } of this.#pendingRequests.splice(0)) reject(new SluError("closed", reason || cause));
    this.dispatchEvent(new CustomEvent("close", { detail: { code, reason } }));
  }
}

/** Set the fields of `result` that the server omits when they are empty or false. */
function setOmittedDefaults(result) {
  result.unmatched_spans ??= [];
  for (const frame of [...result.frames, ...(result.alternatives ?? [])]) {
    frame.missing_slots ??= [];
    frame.is_addition ??= false;
    for (const slot of frame.slots) slot.multiple ??= false;
  }
}

function isTurnEnd(message) {
  return message.final === true || message.type === "cancelled";
}

function buildDialogueUrl(server, id, parameters) {
  const url = new URL(`${String(server).replace(/\/$/, "")}/v1/dialogues/${encodeURIComponent(id)}`);
  url.protocol = url.protocol.replace("http", "ws");
  for (const [name, value] of Object.entries({ ...parameters, format: "json" })) {
    if (value !== undefined && value !== null)
      url.searchParams.set(name, typeof value === "boolean" ? +value : value);
  }
  return url;
}
