"""Porting keeps a domain's `required`, `multiple`, `prompts`, `out_of_scope` and built-in intents."""

from slu_stream.formats.sources import Sources
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.forms import learn_forms
from slu_stream.training.options import TrainingOptions
from slu_stream.training.porting.port import PortedDomain
from tests.training.porting import toy


def test_ported_domain_keeps_its_forms(tmp_path, translation_cache):
    yaml = toy.DOMAIN.read_text("utf-8").replace(
        "  book:\n", "  confirm: {builtin: affirm}\n  book:\n    required: [destination]\n"
    )
    yaml = yaml.replace("{type: date}", "{type: date, multiple: true, prompts: [para mañana]}")
    (tmp_path / "es.yaml").write_text(f"{yaml}\nout_of_scope: [para mañana]\n", "utf-8")
    options = TrainingOptions(port_to="fr", translators=[toy.build_command()])
    port = PortedDomain(Sources([], tmp_path / "es.yaml").read_domain(), options, lambda *_: None)
    training_set = TrainingSet(port.domain, options, None)
    forms = learn_forms(training_set)
    assert forms.required_slots == {"book": ["destination"]}
    assert (forms.multiple_slots, forms.prompts) == (["date"], {"date": ["pour demain"]})
    assert port.domain.out_of_scope == ["pour demain"]
    assert forms.affirm_intent == "confirm"
    assert "oui" in [turn.sentence.text for turn in training_set.turns]
