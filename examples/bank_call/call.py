"""A whole call to a bank, with prompts, a correction and a confirmation."""

import argparse
from collections.abc import Callable
from contextlib import nullcontext

import slu_stream
from slu_client import DialogueState, sync
from slu_protocol import Frame

TASK_INTENTS = ("transfer", "balance", "callback", "alerts", "opening_hours")
OPENING_PROMPT = "How can I help?"
PROMPT_BY_SLOT = {
    "amount": "How much would you like to send?",
    "from_account": "Which account should it come from?",
    "to_account": "And where should it go to?",
    "account": "Which account?",
    "name": "What is your name?",
    "phone": "What is your phone number?",
    "event": "Which events should trigger an alert?",
}
SCRIPTED_TURNS = (
    "hi, I'd like to move some money",
    "uh, two hundred dollars",
    "my savings",
    "checking please",
    "no, make it three hundred dollars",
    "yes",
)


def fill_form(dialogue: slu_stream.Stream | sync.Dialogue, ask_caller: Callable[[str], str]) -> Frame:
    """Prompt until a task has its required slots and the caller has confirmed it, and return that task."""
    state, prompt, is_confirming = DialogueState(), OPENING_PROMPT, False
    while True:
        dialogue.set_context({**state.to_context(), "prompt": prompt})
        changed_tasks = state.apply_result(dialogue.finish(ask_caller(prompt)))
        tasks = [task for task in state.frames if task.intent in TASK_INTENTS]
        if is_confirming and [task.intent for task in changed_tasks] == ["affirm"]:
            return tasks[-1]
        if tasks:
            prompt, is_confirming = build_prompt(tasks[-1]), not tasks[-1].missing_slots


def build_prompt(task: Frame) -> str:
    """Return the question for the first missing slot of `task`, or else a request to confirm it."""
    if task.missing_slots:
        return PROMPT_BY_SLOT[task.missing_slots[0]]
    return f"I have {format_task(task)}. Is that right?"


def format_task(task: Frame) -> str:
    return f"{task.intent}({', '.join(f'{name}={value}' for name, value in task.to_arguments().items())})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a model file, or the ws:// URL of a server")
    parser.add_argument("--interactive", action="store_true", help="read the caller's turns from stdin")
    arguments = parser.parse_args()
    scripted_turns = iter(SCRIPTED_TURNS)

    def ask_caller(prompt: str) -> str:
        print(f"bank:   {prompt}")
        if arguments.interactive:
            return input("caller: ")
        print(f"caller: {(text := next(scripted_turns))}")
        return text

    if arguments.source.startswith(("ws://", "wss://")):
        connection = sync.connect(arguments.source, results="none")
    else:
        connection = nullcontext(slu_stream.Model.load(arguments.source).stream())
    with connection as dialogue:
        try:
            print(f"confirmed: {format_task(fill_form(dialogue, ask_caller))}")
        except EOFError, StopIteration:
            parser.exit(1, "\nThe caller's turns ended before a task was confirmed.\n")


if __name__ == "__main__":
    main()
