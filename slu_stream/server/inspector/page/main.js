// The page's entry point: maintains the connection to a dialogue, and wires up the controls and the view.

import { Dialogue } from "./client/dialogue.js";
import { createHtml, getElement } from "./dom.js";
import { setUpMicrophone } from "./microphone.js";
import { setUpTypedInput } from "./typing.js";
import { DialogueView } from "./view.js";

const SERVER_URL = new URL(".", location);
const REFRESH_INTERVAL_MS = 2000;

const view = new DialogueView();
let connectionOptions = null; // The form's id, model and token. The token is held only in memory.
let dialogue = null;
let refreshQueue = Promise.resolve();

/** Show `message` in the alert box; an empty one hides the box. */
function showError(message) {
  Object.assign(getElement("notice"), { textContent: message, hidden: !message });
}

function setStatus(status) {
  Object.assign(getElement("status"), { textContent: status, className: status === "live" ? "live" : "" });
  getElement("controls").disabled = status !== "live";
}

/** Run `action(dialogue)`, show any error, and return the view to the latest update. */
async function runDialogueAction(action) {
  showError("");
  view.followLatest();
  try {
    await action(dialogue);
  } catch (error) {
    showError(error.message);
  }
}

/** Queue `applyChange` and a refresh. Refreshes are serialised, or two could each open a connection. */
function queueRefresh(applyChange = () => {}) {
  refreshQueue = refreshQueue
    .then(applyChange)
    .then(refreshOverview)
    .catch((error) => {
      if (!dialogue) setStatus("offline");
      if (error.code) showError(error.message);
    });
  return refreshQueue;
}

/** Fetch the models and the live dialogues, and connect if there is no connection. */
async function refreshOverview() {
  const { id, token } = connectionOptions;
  const response = await fetch("inspector/overview.json", {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  });
  if (response.status === 401) {
    getElement("token-field").hidden = false;
    return setStatus(token ? "unknown token" : "needs a token");
  }
  const { models, dialogues } = await response.json();
  if (!getElement("model").length)
    getElement("model").append(...models.map((name) => createHtml("option", { value: name }, name)));
  renderDialogueList(dialogues.filter((other) => other.id !== id));
  if (!dialogue)
    await connectDialogue(
      id,
      token,
      dialogues.find((other) => other.id === id)?.model ?? connectionOptions.model ?? models[0],
    );
}

async function connectDialogue(id, token, model) {
  const connection = await Dialogue.connect(SERVER_URL, id, {
    token,
    model,
    results: "all",
    explain: true,
    after: 0,
  });
  dialogue = connection;
  view.clearTurns(); // The server resends its recent finals.
  const addListener = (type, action) =>
    connection.addEventListener(type, ({ detail }) => connection === dialogue && action(detail));
  addListener("result", (result) => view.addResult(result));
  addListener("cancelled", ({ turn }) => view.cancelTurn(turn));
  addListener("error", ({ message }) => showError(message));
  addListener("close", () => {
    dialogue = null;
    setStatus("offline");
  });
  getElement("model").value = model;
  showError("");
  setStatus("live");
}

function renderDialogueList(dialogues) {
  const ids = dialogues.map(({ id }) => id).sort();
  const list = getElement("dialogues");
  if (ids.join("\n") !== Array.from(list.children, (button) => button.textContent).join("\n")) {
    list.replaceChildren(...ids.map((id) => createHtml("button", { onclick: () => joinDialogue(id) }, id)));
  }
  getElement("live").hidden = !ids.length;
}

/** Leave the current dialogue, and connect to dialogue `id` with the form's model and token. */
function joinDialogue(id) {
  getElement("dialogue").value = id;
  history.replaceState(null, "", `#${new URLSearchParams({ dialogue: id })}`);
  const options = { id, model: getElement("model").value || null, token: getElement("token").value.trim() };
  setStatus("connecting");
  queueRefresh(() => {
    dialogue?.close();
    [dialogue, connectionOptions] = [null, options];
    view.clearTurns();
  });
}

const generateDialogueId = () => `inspector-${Math.random().toString(36).slice(2, 8)}`;
const getDialogueIdFromUrl = () => new URLSearchParams(location.hash.slice(1)).get("dialogue");
const scheduleRefresh = () => setTimeout(() => queueRefresh().then(scheduleRefresh), REFRESH_INTERVAL_MS);

getElement("join").onsubmit = (event) => {
  event.preventDefault();
  joinDialogue(getElement("dialogue").value);
};
getElement("model").onchange = () => joinDialogue(generateDialogueId()); // A dialogue's model cannot change.
getElement("set-context").onclick = () =>
  runDialogueAction(async (connection) => {
    await connection.setContext(JSON.parse(getElement("context").value));
    if (getElement("hypotheses").value) getElement("hypotheses").oninput();
  });
window.onhashchange = () => joinDialogue(getDialogueIdFromUrl() || generateDialogueId());
setUpTypedInput(runDialogueAction);
setUpMicrophone(runDialogueAction, showError);
joinDialogue(getDialogueIdFromUrl() || generateDialogueId());
scheduleRefresh();
