import pytest
from hypothesis import given
from hypothesis import strategies as st

from sanso.base.errors import SansoError
from sanso.domain.rubric import LAYERS, Rubric, from_yaml, preset, preset_names, to_yaml
from tests.support.calls import seeded

TRAPS = [
    "no",
    "1",
    "007",
    "null",
    "~",
    "<<",
    "=",
    "- a",
    "a: b",
    "#",
    "*a",
    "!t",
    "'",
    '"',
    "{{ x }}",
    "・",
    " ",
]
BREAKS = ["\n", "\r\n", "\r", "\t", "\x85", "\u2028", "\ufeff", "\n  ", "\n---\n"]
piece = st.sampled_from(TRAPS) | st.text(st.characters(codec="utf-8", exclude_characters="\r\n"), max_size=3)
name = st.lists(piece, min_size=1, max_size=2).map(lambda parts: "".join(parts).strip()).filter(bool)
text = st.lists(piece | st.sampled_from(BREAKS), max_size=6).map("".join)
criterion = st.fixed_dictionaries(
    {"text": text.filter(str.strip)},
    optional={
        "label": text,
        "formerly": st.lists(name, max_size=2),
        "when": st.fixed_dictionaries({"input": name}, optional={"equals": text}),
    },
)


@st.composite
def rubrics(draw):
    data = {layer: {"scale": draw(text), "anchors": draw(text), "criteria": {}} for layer in LAYERS}
    for key, value in draw(st.dictionaries(name, criterion, max_size=4)).items():
        data[draw(st.sampled_from(LAYERS))]["criteria"][key] = value
    field = st.fixed_dictionaries({"label": text, "choices": st.dictionaries(name, text, max_size=2)})
    data["context"] = draw(st.dictionaries(name, field, max_size=2))
    data["checks"] = {
        "max_characters": draw(st.none() | st.integers(1, 9999)),
        "non_empty": draw(st.booleans()),
    }
    return Rubric.from_data(data | {"name": draw(name), "task": draw(text)})


@seeded
@given(rubrics())
def test_any_rubric_survives_being_saved(rubric):
    for again in (from_yaml(to_yaml(rubric)), Rubric.from_data(rubric.to_data())):
        assert again == rubric
        assert again.digest == rubric.digest


@pytest.mark.parametrize("name", preset_names())
def test_presets_keep_their_digest_whatever_the_line_ending(name):
    assert from_yaml(to_yaml(preset(name)).replace("\n", "\r\n")).digest == preset(name).digest


@pytest.mark.parametrize(
    "name", ["no", "on", "1", "1.10", "007", "null", "~", "2024-01-02", "12:30", "起承転結"]
)
def test_a_name_stays_text(name):
    assert list(from_yaml(f"quality:\n  criteria:\n    {name}: Is it good?").criteria) == [name]


def test_an_alias_repeats_a_value_and_a_blank_key_is_left_out():
    rubric = from_yaml("quality: {scale: &s Low to high, anchors: null}\ndiagnostic: {scale: *s}\nchecks:")
    assert rubric.to_data() == {"name": "my-rubric"} | {
        layer: {"scale": "Low to high"} for layer in LAYERS[1:]
    }


NESTED_ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("quality:\n  criteria:\n    a: x\n    'a ': y", "Bad YAML at line 4: the key a is repeated."),
        ("name: a\nname: b", "Bad YAML at line 2: the key name is repeated."),
        ("quality: {criteria: {a: x}}\ndiagnostic: {criteria: {a: y}}", "the name a is used twice"),
        ("qualty: {scale: x}", "qualty: unknown key"),
        ("quality: {criteria: {a: }}", "quality → criteria → a → text: it cannot be empty"),
        ("quality: {criteria: [a, b]}", "quality → criteria: expected `key: value` lines"),
        ("context: {role: {choices: [a], default: b}}", "the default is not one of the choices"),
        ("context: {role: {choices: [[a]]}}", "context → role → choices: expected"),
        ("checks: {max_characters: 0}", "checks → max_characters: Input should be greater than 0"),
        ("quality:\n\tscale: x", "Bad YAML at line 2"),
        ("name: a\n---\nname: b", "Bad YAML at line 2"),
        ("task: &a [*a]", "Bad YAML at line 1"),
        ('task: "\\UFFFFFFFF"', "Bad YAML"),
        ('task: "\\ud83d"', "task: it holds half of a character"),
        ("task: !!python/object/apply:len [[]]", "task: Input should be a valid string"),
        ("", "This is not a rubric."),
        ("format: 9\nname: a", "This rubric was stored by a newer Sanso (format 9). Upgrade Sanso"),
        ("task: " + "x" * 1_000_000, "at most 1,000,000 characters"),
        (NESTED_ALIASES + "format: *a60", "at most 1,000,000 characters"),
        ("task: " + "[" * 100_000, "nested more than 50 levels deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_rubric_is_refused_with_the_cause(text, message):
    with pytest.raises(SansoError) as error:
        from_yaml(text)
    assert message in str(error.value)
