"""Play the demo call through a local server, with one connection each for recogniser and dialogue manager."""

import asyncio

from slu_client import Dialogue, connect
from slu_protocol import Result
from slu_stream.cli.demo.manager import DialogueManager
from slu_stream.cli.demo.screen import Screen
from slu_stream.cli.demo.script import CALL_TURNS, REFERENCE_TIME, ScriptedTurn
from slu_stream.model import Model
from slu_stream.server import serve


async def play_call(model: Model, screen: Screen) -> None:
    """Serve `model`, stream each scripted turn to it, and show the results and the manager's responses."""
    manager = DialogueManager()
    async with (
        serve({"trains": model}) as url,
        connect(url, results="all") as speaker,
        connect(speaker.url) as listener,
    ):
        screen.show_serving(url)
        await listener.set_context({"now": REFERENCE_TIME})
        for turn in CALL_TURNS:
            screen.show_caller(turn.transcript)
            _, final = await asyncio.gather(
                _stream_turn(speaker, turn, screen), _receive_turn(listener, screen)
            )
            nbest = turn.nbest_lists[-1]
            screen.show_final(nbest, final, one_best_result=model.parse(nbest[0], {"now": REFERENCE_TIME}))
            screen.show_confidence(final)
            screen.show_answer(manager.generate_response(final))
            await screen.wait_intervals(interval_count=4)
    screen.show_next_steps()


async def _stream_turn(speaker: Dialogue, turn: ScriptedTurn, screen: Screen) -> None:
    """Send the turn's n-best lists, waiting for each partial result, and then finish the turn."""
    with screen.show_live_nbest() as show_nbest:
        for nbest in turn.nbest_lists:
            show_nbest(nbest)
            await speaker.update(nbest)
            # Wait for the result: the server may drop a partial for a newer one if they arrive in a burst.
            while (await speaker.receive()).final:
                pass  # skip the previous turn's final
            await screen.wait_intervals()
    await speaker.finish()


async def _receive_turn(listener: Dialogue, screen: Screen) -> Result:
    """Show each partial result, and return the turn's final result."""
    while not (result := await listener.receive()).final:
        screen.show_partial(result)
    return result
