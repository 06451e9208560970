from hypothesis import given
from hypothesis import strategies as st

from reviewbot.debate.items import sort
from reviewbot.model.item import Item, Ruled, Stance, Voice

voices = st.builds(Voice, name=st.just("seat"), vendor=st.sampled_from(["acme", "bolt", "core"]))
stances = st.builds(Stance, by=voices, position=st.sampled_from(["agree", "agree", "dispute", "no-evidence"]))
items = st.builds(
    Item,
    title=st.just("A claim"),
    by=voices,
    grade=st.sampled_from(["verified", "verified", "reasoned", "to-verify"]),
    ruled=st.none() | st.builds(Ruled, by=voices, ruling=st.just("accept"), reason=st.just("")),
    stances=st.lists(stances, max_size=4),
)


@given(items)
def test_one_dispute_is_enough(item):
    assert (sort(item) == "disputed") == any(stance.position == "dispute" for stance in item.stances)


@given(items)
def test_consensus_takes_verified_evidence_and_everyones_agreement_across_two_vendors(item):
    agreeing = [stance.by for stance in item.stances if stance.position == "agree"]
    vendors = {voice.vendor for voice in [*agreeing, (item.ruled or item).by]}

    unanimous = len(agreeing) == len(item.stances)
    assert (sort(item) == "consensus") == (item.grade == "verified" and unanimous and len(vendors) > 1)


@given(items)
def test_the_order_of_answers_does_not_matter(item):
    assert sort(item) == sort(item.model_copy(update={"stances": item.stances[::-1]}))
