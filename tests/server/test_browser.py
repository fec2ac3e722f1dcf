"""The inspector's page and the JavaScript client, in Chromium."""

import asyncio
import re
import shutil
from itertools import combinations

import pytest
import pytest_asyncio
from msgspec import to_builtins
from playwright.async_api import async_playwright, expect

from slu_protocol import Frame, RankedCandidate, Slot, Span
from slu_stream.server import Settings, Worker
from tests.server import wire
from tests.server.wire import PARTLY_UNDERSTOOD, TIMEOUT_SECONDS, TO_MADRID, TO_VALENCIA, build_bearer_options
from tests.support import doc_pages, example_models, prerequisites

pytestmark = pytest.mark.asyncio(loop_scope="module")
expect.set_options(timeout=TIMEOUT_SECONDS * 1000)

TOKEN = "s3cret"
FAKE_RECOGNITION_SCRIPT = """
window.SpeechRecognition = class extends EventTarget {
  start() { window.recognition = this; this.dispatchEvent(new Event("start")); }
  stop() { this.dispatchEvent(new Event("end")); }
  abort() { this.dispatchEvent(Object.assign(new Event("error"), { error: "aborted" })); this.stop(); }
  emitResults(...entries) {
    const results = entries.map(([isFinal, ...alternatives]) => Object.assign(
      alternatives.map((item) => item.transcript ? item : { transcript: item, confidence: 0 }),
      { isFinal }));
    this.dispatchEvent(Object.assign(new Event("result"), { results }));
  }
};
"""
SCRIPT_PRELUDE = """
const { Dialogue, getSpanText, toArguments } = await import("/inspector/client/dialogue.js");
const { followSpeech } = await import("/inspector/client/web-speech.js");
const connectDialogue = (options) => Dialogue.connect(location.origin, "a/b", options);
const waitForEvent = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, (event) => resolve(event.detail)));
const getErrorCode = (promise) => promise.catch((error) => error.code);
"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        prerequisites.skip_or_fail("chromium is not on the PATH")
    async with async_playwright() as playwright:
        instance = await playwright.chromium.launch(executable_path=chromium)
        yield instance
        await instance.close()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def tab(browser):
    """One tab for the whole module, since opening a tab takes as long as a test."""
    page = await browser.new_page()
    await page.add_init_script(FAKE_RECOGNITION_SCRIPT)
    return page


@pytest_asyncio.fixture(loop_scope="module")
async def page(tab):
    """The shared tab. A test fails on an uncaught exception or a Content Security Policy violation."""
    page_errors = []
    listeners = {
        "pageerror": lambda error: page_errors.append(error),
        "console": lambda message: "Content Security" in message.text and page_errors.append(message.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    await tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert page_errors == []


@pytest_asyncio.fixture(loop_scope="module")
async def worker(trains_model):
    async with Worker({"trains": trains_model}, settings=Settings(inspect=True)) as worker:
        yield worker


async def run_script(page, worker, script):
    """Run a script on a page of the worker's origin, with only the JavaScript client loaded."""
    await page.goto(f"{worker.inspector_url}healthz")
    return await asyncio.wait_for(
        page.evaluate(f"async () => {{ {SCRIPT_PRELUDE} {script} }}"), TIMEOUT_SECONDS
    )


async def test_typed_hypotheses_are_rendered(page, worker):
    await page.goto(worker.inspector_url)
    await page.fill("#hypotheses", doc_pages.join_code_blocks("docs/inspector.md", "text"))
    best_text = "how much is a return to madrid tomorrow"
    await expect(page.locator("#reading")).to_have_text(best_text)
    await expect(page.locator("#graph .won .spelling")).to_have_text(best_text.split())
    await expect(page.locator("#graph .band text")).to_contain_text(["price", "destination_city"])
    await expect(page.locator("#alignment th")).to_have_text(["40%", "30%", "20%", "10%"])
    await expect(page.locator("#frames .intent th")).to_have_text("price")
    await expect(page.locator("#frames .slot").first).to_have_text(re.compile(r"destinationMadrid\d+%\d+%"))
    boxes = await page.locator("#graph .word rect").evaluate_all(
        "all => all.map((rect) => rect.getBoundingClientRect().toJSON())"
    )
    for a, b in combinations(boxes, 2):
        assert abs(a["y"] - b["y"]) >= a["height"] or a["right"] <= b["left"] or b["right"] <= a["left"]

    await page.fill("#hypotheses", "yes please")
    await page.click("#play")
    await expect(page.locator("#position")).to_have_text("update 2 of 2")
    await page.press("#hypotheses", "Control+Enter")
    await expect(page.locator("#state")).to_have_text("turn 2 · final")
    await page.fill("#update", "0")
    await expect(page.locator("#reading")).to_have_text("yes")


async def test_candidates_are_rendered_with_the_reason_for_the_winner(page, worker, trains_model):
    await page.goto(worker.inspector_url)
    await page.fill("#hypotheses", PARTLY_UNDERSTOOD)
    await page.press("#hypotheses", "Control+Enter")
    await expect(page.locator("#state")).to_have_text("turn 1 · final")
    explanation = trains_model.explain(PARTLY_UNDERSTOOD)
    result, candidates = explanation.result, explanation.candidates
    unmatched_words = [result.text[span.start : span.end] for span in result.unmatched_spans]
    assert unmatched_words
    await expect(page.locator("#result-confidence q")).to_have_text(unmatched_words)
    percent = int(100 * result.confidence + 0.5)
    await expect(page.locator("#result-confidence .meter")).to_have_text(f"{percent}%")
    await expect(page.locator("#candidates .generators")).to_have_text(
        [" → ".join(candidate.generators) for candidate in candidates]
    )
    await expect(page.locator("#candidates .frames", has_text="no action")).not_to_have_count(0)

    await page.click("summary")
    await page.fill("#context", '{"allow": ["goodbye"]}')
    await page.fill("#hypotheses", TO_MADRID)
    await page.click("#set-context")
    await expect(page.locator(".decision")).to_have_text(
        "No action: the best candidate is forbidden by allow"
    )


async def test_decision_lists_the_terms_that_differ_most_and_markup_stays_text(page, worker):
    markup = "<img src=x>"
    frames = [Frame(markup, [Slot(markup, markup)])]
    terms = {"bias": 1.0, "decoder": 2.0, markup: -0.5, "minor": 0.25}
    candidates = [
        RankedCandidate([markup], f"😀 {markup}", frames, [Span(2, 6)], 2.75, terms),
        RankedCandidate(["no_action"], "", [], [], 0.0, {"bias": 1.0, "reject": -1.0}, markup),
    ]
    await page.goto(worker.inspector_url)
    await expect(page.locator("#status")).to_have_text("live")
    script = """async (candidates) => {
      const { renderCandidates } = await import("/inspector/candidates.js");
      await new Promise(requestAnimationFrame); // The page's own pending render would clear the panel.
      document.getElementById("candidates").replaceChildren(...renderCandidates({ candidates }));
    }"""
    await page.evaluate(script, to_builtins(candidates))
    await expect(page.locator(".decision")).to_contain_text("wins by 2.75")
    await expect(page.locator(".decision .term")).to_have_text(
        ["decoder +2.00", "reject +1.00", f"{markup} -0.50"]
    )
    await expect(page.locator("#candidates .frames")).to_have_text(
        [f"{markup}({markup}={markup})", "no action"]
    )
    await expect(page.locator("#candidates .unmatched q")).to_have_text("<img")
    await expect(page.locator("#candidates .forbidden .violation")).to_have_text(markup)
    await expect(page.locator("main img")).to_have_count(0)


async def test_speech_input_and_context_errors(page, worker):
    await page.goto(worker.inspector_url)
    await expect(page.locator("#status")).to_have_text("live")
    await page.click("summary")
    await page.fill("#context", '{"allow": ["nonsense"]}')
    await page.click("#set-context")
    await expect(page.locator("#notice")).to_contain_text("nonsense")
    await page.click("#speak")
    await page.evaluate("(text) => recognition.emitResults([false, text])", TO_VALENCIA)
    await expect(page.locator("#state")).to_contain_text("partial")
    await page.click("#speak")
    await expect(page.locator("#state")).to_have_text("turn 1 · final")
    await expect(page.locator("#turns li")).to_have_text([f"1{TO_VALENCIA}price"])


async def test_live_dialogue_is_joined_with_a_token_and_markup_is_escaped(page, trains_model):
    markup = "😀 <img src=x onerror=alert(1)> trains to madrid"
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.on("websocket", lambda socket: urls.append(socket.url))
    settings = Settings(inspect=True, tokens=[TOKEN])
    async with (
        Worker({"other": trains_model, "trains": trains_model}, settings=settings) as worker,
        wire.connect_peer(worker.url, "%3Cb%3Ecall?model=trains", **build_bearer_options(TOKEN)) as caller,
    ):
        await caller.send_and_receive("final", 1, TO_MADRID)
        await page.goto(worker.inspector_url)
        await page.fill("#token", TOKEN)
        await page.press("#token", "Enter")
        await page.get_by_role("button", name="<b>call").click()
        await expect(page.locator("#reading")).to_have_text(TO_MADRID)
        await expect(page.locator("#model")).to_have_value("trains")
        await caller.send_message("partial", 2, markup)
        await expect(page.locator("#reading")).to_have_text(markup)
        await expect(page.locator("mark").last).to_have_text("to madrid")
        await expect(page.locator("main img, aside img")).to_have_count(0)
    await expect(page.locator("#status")).to_have_text("offline")
    assert {url.split("/")[2] for url in [*urls, page.url]} == {worker.url.removeprefix("ws://")}
    assert TOKEN not in " ".join([*urls, page.url])


async def test_readme_example_runs(page, worker):
    example = doc_pages.join_code_blocks("clients/javascript/README.md", "js")
    body = re.sub(r"^import .*", "", example, flags=re.M).replace("ws://127.0.0.1:8765", worker.url)
    script = f"const logged = [], console = {{ log: (...all) => logged.push(all.join(' ')) }}; {body}"
    script += "recognition.emitResults([true, 'yes']); recognition.stop();"
    script += "await waitForEvent(dialogue, 'result');"
    script += "await dialogue.setContext({}); return logged;"
    assert await run_script(page, worker, script) == ["final price", "Madrid", "final affirm"]


async def test_client_results_have_confidence_and_unmatched_spans(page, worker, trains_model):
    script = f"""
    const dialogue = await connectDialogue();
    const finals = [await dialogue.finish("{PARTLY_UNDERSTOOD}"), await dialogue.finish("{TO_MADRID}")];
    return finals.map((final) =>
      [final.confidence, final.unmatched_spans.map((span) => getSpanText(final.text, span))]);
    """
    assert await run_script(page, worker, script) == [
        [result.confidence, [result.text[span.start : span.end] for span in result.unmatched_spans]]
        for result in map(trains_model.parse, (PARTLY_UNDERSTOOD, TO_MADRID))
    ]


async def test_form_fields_reach_the_client_and_the_inspector(page):
    script = """
    const dialogue = await connectDialogue();
    await dialogue.setContext({ prompt: "Which account should it go to?" });
    const finals = [await dialogue.finish("savings"), await dialogue.finish("and get alerts for fees")];
    return finals.map(({ frames: [frame] }) =>
      [toArguments(frame), frame.missing_slots, frame.is_addition, frame.slots[0].multiple]);
    """
    async with Worker({"bank": example_models.get_bank_model()}, settings=Settings(inspect=True)) as worker:
        assert await run_script(page, worker, script) == [
            [{"to_account": "savings"}, ["amount", "from_account"], False, False],
            [{"event": ["fees"]}, [], True, True],
        ]
        await page.goto(worker.inspector_url)
        await page.fill("#hypotheses", "transfer ten dollars")
        await expect(page.locator("#frames .missing-slot .name")).to_have_text(["from_account", "to_account"])


async def test_client_numbering_survives_errors_and_other_senders(page, worker):
    script = """
    const [dialogue, other] = [await connectDialogue(), await connectDialogue()];
    const oversizedNBest = Array(201).fill("no");
    dialogue.commit("trains");
    dialogue.commit(oversizedNBest);
    const outcomes = [(await waitForEvent(dialogue, "error")).code];
    outcomes.push(await getErrorCode(dialogue.finish(oversizedNBest)));
    dialogue.commit("to");
    outcomes.push((await dialogue.finish("madrid")).text);
    await other.setContext({});
    other.cancel();
    await waitForEvent(dialogue, "cancelled");
    outcomes.push((await dialogue.finish("yes")).turn);
    outcomes.push(await getErrorCode(dialogue.setContext({ allow: ["x"] })));
    outcomes.push(await (await connectDialogue({ results: "none" })).finish("no"));
    outcomes.push(await getErrorCode(connectDialogue({ model: "x" })));
    dialogue.close();
    return [...outcomes, await getErrorCode(dialogue.finish("no"))];
    """
    expected = ["limit", "limit", "trains to madrid", 3, "bad_input", None, "closed", "closed"]
    assert await run_script(page, worker, script) == expected


async def test_repeated_web_speech_results_are_forwarded_once(page, worker):
    script = """
    const calls = [], dialogue = Object.assign(new EventTarget(), { isOpen: true });
    for (const name of ["update", "commit", "finish", "cancel"]) {
      dialogue[name] = async (...nbest) => {
        calls.push([name, ...nbest]);
        dialogue.dispatchEvent(new Event(name));
      };
    }
    const recogniser = new SpeechRecognition();
    const stop = followSpeech(recogniser, dialogue, { pauseMs: 0 });
    const first = [true, { transcript: "trains", confidence: 0.5 }, { transcript: "rains", confidence: 0.2 }];
    const second = [true, { transcript: " to madrid", confidence: 0.9 }, " two madrid"];
    recogniser.start();
    recogniser.emitResults([false, "rain"]);
    recogniser.emitResults([false, "trains"], [false, " two"]);
    recogniser.emitResults(first, [false, " to"]);
    recogniser.emitResults(first, second);
    await waitForEvent(dialogue, "finish");
    recogniser.emitResults(first, second);
    recogniser.emitResults(first, second, [true, ""]);
    recogniser.emitResults(first, second, [true, ""], [false, " uh"]);
    recogniser.emitResults(first, second, [true, ""], [true, ""]);
    recogniser.stop();
    recogniser.stop();
    recogniser.start();
    recogniser.emitResults([true, "yes"]);
    recogniser.abort();
    stop();
    recogniser.emitResults([true, "yes"], [true, "no"]);
    return calls;
    """
    assert await run_script(page, worker, script) == [
        ["update", ["rain"]],
        ["update", ["trains two"]],
        ["commit", [{"text": "trains", "confidence": 0.5}, {"text": "rains", "confidence": 0.2}]],
        ["update", ["to"]],
        ["commit", ["to madrid", "two madrid"]],
        ["finish"],
        ["update", ["uh"]],
        ["update", ""],
        ["finish"],
        ["commit", ["yes"]],
        ["cancel"],
    ]
