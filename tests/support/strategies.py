"""Hypothesis strategies that generate recogniser output."""

from hypothesis import strategies as st

WORDS = ["trains", "to", "from", "madrid", "Toledo", "how", "much", "is", "yes", "at", "six", "zyx"]
# Each of these affects the tokenisation or case folding of adjacent characters.
EDGE_CASE_FRAGMENTS = [
    *" ..,:-'%16pmßİﬁ去北，\t\n\0",
    "\u0301",
    "\ufeff",
    "\u200d",
    "🚆",
    "\U00020000",
    "６",
    " -",
    "p.",
]

edge_case_text = st.lists(st.sampled_from([*EDGE_CASE_FRAGMENTS, " to ", "madrid"]), max_size=12).map("".join)
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
any_text = edge_case_text | sentences | st.text(max_size=12)
sentence_nbest_lists = st.lists(sentences, min_size=1, max_size=5)


@st.composite
def draw_revision(draw, text):
    """Draw `text` with one substring replaced, as in a recogniser's next partial."""
    start = draw(st.integers(0, len(text)))
    end = draw(st.sampled_from([start, min(start + 1, len(text)), len(text)]))
    return text[:start] + draw(edge_case_text | sentences) + text[end:]


@st.composite
def draw_edge_case_nbest(draw, previous_text=None):
    """Draw an n-best list whose hypotheses share prefixes with one another and with `previous_text`."""
    best = draw(any_text if previous_text is None else draw_revision(previous_text))
    return [best, *draw(st.lists(draw_revision(best), max_size=3))]
