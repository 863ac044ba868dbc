import json

from hypothesis import given
from hypothesis import strategies as st

from sanso.llm.request import Question, Request, Subject
from tests.support.calls import seeded

text = st.text('a猫 \n"1', max_size=4)
value = st.sampled_from([0, 0.0, False, None, "0", 1, [0], {"a": 0}])
PARTS = {
    "system": text,
    "work": text,
    "question": text,
    "schema": st.none() | st.permutations(["evidence", "rationale", "score"]).map(dict.fromkeys),
    "parameters": st.dictionaries(text, value, max_size=2).map(lambda found: dict(sorted(found.items()))),
    "repeat": st.integers(0, 11),
    "identity": text,
}


def key(system, work, question, schema, parameters, repeat, identity):
    return Request(Subject(system, work), Question(question, schema, parameters), repeat).key(identity)


@seeded
@given(st.fixed_dictionaries(PARTS), st.fixed_dictionaries(PARTS))
def test_the_key_changes_exactly_when_any_part_of_a_request_does(one, other):
    for changed in [other, *(one | {part: other[part]} for part in PARTS)]:
        assert (key(**one) == key(**changed)) == (json.dumps(one) == json.dumps(changed))


def test_the_order_of_parameters_does_not_matter():
    assert key("s", "w", "q", None, {"a": 1, "b": 2}, 0, "m") == key(
        "s", "w", "q", None, {"b": 2, "a": 1}, 0, "m"
    )
