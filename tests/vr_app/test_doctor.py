import json

import pytest
from standin import Participant, Runtime
from studies import tiny_study

pytestmark = pytest.mark.usefixtures("screen")


def examine(tmp_path, capsys, pulls=3, **quirks):
    """The verdicts by check. OpenGL is left out, as the machine that tests may have no graphics card."""
    tiny_study(tmp_path)
    vars(runtime := Runtime(size=(16, 16))).update(quirks, reads_pixels=False)

    def pull():
        for _ in range(pulls):
            yield from Participant(runtime, 2).wait(0.5)
            runtime.click(runtime.clock())
        yield from Participant(runtime, 2).wait(1.0 if quirks else 9.0)
        runtime.quit()

    assert runtime.run("doctor", tmp_path, "--json", scripts=[pull()]) in (0, 1)
    verdicts = {line["check"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}
    opengl = verdicts.pop("OpenGL")
    assert opengl["ok"] == ("llvmpipe" not in opengl["found"])
    return verdicts


def test_a_healthy_lab_passes_and_its_true_rate_is_measured(tmp_path, capsys):
    verdicts = examine(tmp_path, capsys)
    assert all(verdict["ok"] for verdict in verdicts.values()) and len(verdicts) == 8
    assert verdicts["refresh rate"]["found"] == "89.50 Hz measured; the headset says 90 Hz"


@pytest.mark.parametrize(
    ("quirks", "faults"),
    [
        ({"motion_smoothing": True}, {"motion smoothing"}),
        ({"unbound": True}, {"bindings", "press"}),
        ({"awake": {"left": False, "right": False}}, {"bindings", "press"}),
        ({"stamp": lambda age: 0.0}, {"press"}),
        ({"throttle": 1}, {"dropped frames"}),
        ({"stated_rate": 84}, {"refresh rate"}),
        ({"worn": False}, {"headset"}),
        ({"head_tracked": False}, {"headset"}),
        ({"has_vsync": False, "has_remaining": False, "has_records": False}, {"refresh rate", "frame timing"}),
    ],
)
def test_each_fault_is_found_and_has_a_remedy(tmp_path, capsys, quirks, faults):
    verdicts = examine(tmp_path, capsys, **quirks)
    assert {check for check, verdict in verdicts.items() if not verdict["ok"]} == faults
    assert all(len(verdicts[check]["remedy"]) > 20 for check in faults)
