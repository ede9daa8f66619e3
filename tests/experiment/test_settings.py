from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import settings_with

from cubelab.experiment.boards import untranslated
from cubelab.experiment.settings_file import default_settings, parse_settings, settings_bytes
from cubelab.stimuli import UserError
from cubelab.stimuli.thresholds import Thresholds


def parse(text):
    return parse_settings(text.encode("utf-8"), Path("study.yaml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("timing:\n  gpa: 1", "line 2, timing.gpa: there is no such setting. Did you mean gap"),
        ("seed: 1\nTiming:\n  gap: 1", "line 2, Timing: there is no such setting. Did you mean timing"),
        ("esec:\n  tuch: 0.01", "esec.tuch: there is no such setting"),
        ("timing:\n  gap: 1,5", "line 2, timing.gap: write '1,5' with a decimal point"),
        ("timing:\n  gap: -1", "timing.gap: .*greater than or equal to 0"),
        ("timing:\n  gap: nan", "timing.gap: .*finite"),
        ("timing: 3", "line 1, timing: "),
        ("esec:\n  release: 0.001", "esec: .*'release' .* is below 'touch'"),
        ("seed: 1\nseed: 2", "line 2, seed: this key occurs twice"),
        ("actions:\n  cut: Cut", "actions: .*at least 2"),
        ("actions:\n  cut: Same\n  lay: same", "actions: 'Same' occurs twice"),
        ("actions:\n  =cut: Cut\n  lay: Lay", "line 2, actions.=cut: '=cut' cannot be a name"),
        ("texts:\n  rest: Done {count}", r"texts.rest: \{count\} stands for nothing"),
        ("texts:\n  rest: Note: this", "line 2: .*put quotes"),
        ("texts:\n\trest: Rest", "line 2: .*Indent with spaces"),
        ("exclusions:\n  P1:", "exclusions.P1: it is empty"),
        ("a: &a [x]\nb: [*a, *a]", r"repeats a section with \*"),
        ("format: 2", "has format 2.*Update cubelab"),
        ("", "no settings"),
        pytest.param("[" * 5000, "not YAML", id="deep"),
        pytest.param("#" * 1_000_001, "limit of 1 MB", id="large"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(UserError, match=message):
        parse(text)


def test_all_mistakes_are_reported_at_once():
    with pytest.raises(UserError, match=r"(?s)sede.*timing\.gap.*scene\.distance"):
        parse("sede: 1\ntiming: {gap: x}\nscene: {distance: 9}")


def test_text_is_not_typed_by_its_look():
    settings = parse(
        "\ufeffversion: 1.10\r\nactions: {no: No, 007: 1e3}\r\nexclusions: {007: off}\r\nesec: {touch: 1e-3}"
    )
    assert (settings.version, settings.actions) == ("1.10", {"no": "No", "007": "1e3"})
    assert (settings.exclusions, settings.esec.touch) == ({"007": "off"}, 0.001)


def test_the_default_file_has_the_engines_thresholds():
    assert default_settings().esec == Thresholds()


def test_written_settings_read_back_and_keep_their_comments():
    turned = dict(reversed(default_settings().actions.items()))
    for settings in (
        default_settings(),
        settings_with(actions=turned),
        settings_with(seed=7, form=[], actions={"rühren": "Rühren: schnell", "no": "No"}, texts={"rest": "a\n\n# b"}),
    ):
        written = settings_bytes(settings)
        assert repr(parse_settings(written, Path("study.yaml"))) == repr(settings)
        assert b"# From 2 to 20 actions" in written


@given(st.data())
def test_a_damaged_file_gives_settings_or_a_message(data):
    content = bytearray(settings_bytes(default_settings()))
    start = data.draw(st.integers(0, len(content)))
    noise = st.binary(max_size=4) | st.text(" \n:-[]{}&*!?#'\"|>%", max_size=4).map(str.encode)
    content[start : start + data.draw(st.integers(0, 40))] = data.draw(noise)
    with suppress(UserError):
        assert 2 <= len(parse_settings(bytes(content), Path("study.yaml")).actions) <= 20


def test_a_text_that_a_translation_forgot_is_named():
    german = {key: "Text" for key in default_settings().texts.model_dump() if key not in ("instructions", "button")}
    assert untranslated(settings_with(texts=german)).endswith("in English: instructions, button.")
    assert not untranslated(settings_with(texts={"goodbye": "Cheers!"}))


def test_a_colon_in_an_instruction_is_named():
    with pytest.raises(UserError, match=r"line 4, texts.instructions.2: this text holds a colon"):
        parse("texts:\n  instructions:\n  - Hallo\n  - Achtung: Es geht los\n")
