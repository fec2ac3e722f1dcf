"""The shared template parser and sampler, under each option policy."""

from collections import Counter
from random import Random

import pytest

from slu_stream.templates.grammar import UNSATISFIABLE, collect_terminals
from slu_stream.templates.parser import TemplateError, TemplateParser
from slu_stream.templates.sampler import CoveragePolicy, UniformPolicy, sample_terminals


def parse_template(text, **options):
    """Every rule is unsatisfiable, and a reference is its list name in upper case."""
    parser = TemplateParser(
        lambda name: UNSATISFIABLE, lambda reference: reference.list_name.upper(), **options
    )
    return parser.parse_template(text)


def count_sentences(grammar, policy, sample_count):
    return Counter("".join(sample_terminals(grammar, policy)) for _ in range(sample_count))


@pytest.mark.parametrize("seed", range(5))
def test_coverage_policy_samples_every_nested_option_before_repeating_one(seed):
    counts = count_sentences(parse_template("a|(b|(c|{d}))"), CoveragePolicy(Random(seed)), 4)
    assert counts == Counter("abcD")


def test_uniform_policy_skips_ineligible_options():
    policy = UniformPolicy(Random(0), lambda option: "b" not in collect_terminals(option))
    assert count_sentences(parse_template("(a|b|c)(b|b)"), policy, 50).keys() == {"a", "c"}


@pytest.mark.parametrize(("nest_groups", "expected_fraction"), [(False, 1 / 4), (True, 1 / 2)])
def test_nest_groups_sets_the_probability_of_omitting_an_optional_group(nest_groups, expected_fraction):
    grammar = parse_template("[a|b|c]", nest_groups=nest_groups)
    counts = count_sentences(grammar, UniformPolicy(Random(0), lambda option: True), 2000)
    assert counts[""] / 2000 == pytest.approx(expected_fraction, abs=0.04)


def test_options_that_require_an_unsatisfiable_rule_are_pruned():
    assert parse_template("a <rule>") is UNSATISFIABLE
    assert count_sentences(parse_template("a <rule>|b"), CoveragePolicy(Random(0)), 3) == {"b": 3}


def test_a_malformed_template_raises_template_error():
    with pytest.raises(TemplateError, match=r"`\(` at character 3 is never closed"):
        parse_template("a (b")
