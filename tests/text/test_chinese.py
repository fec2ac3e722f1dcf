"""Traditional Chinese characters are equivalent to their simplified forms."""

import pytest

from tests.values.call_models import parse_only_slot


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("打開臥室的電燈", "turn_on device=light room=bedroom"),
        ("關掉客廳的電視", "turn_off device=tv room=客厅"),
        ("給王偉打個電話", "call contact=王伟"),
        ("倒計時兩個小時", "timer length=7200"),
        ("後天早上六點半叫我起床", "alarm day=2027-01-08 time=06:30"),
    ],
)
def test_a_simplified_domain_understands_traditional_text(parse_frames, text, expected):
    assert parse_frames("zh", text) == expected


@pytest.mark.parametrize("name", ["经济之声", "經濟之聲"])
def test_an_entry_and_a_slot_text_each_keep_their_script(name):
    slot = parse_only_slot("zh", f"收听{name}")
    assert (slot.value, slot.text) == ("經濟之聲", name)
