"""The event chains of a study's scenarios."""

import hashlib
from collections.abc import Mapping

from ..experiment.study import Study
from ..stimuli.errors import UserError
from ..stimuli.progress import Track, untracked
from ..stimuli.scenario_file import parse_scenario
from .esec import Chain, event_chain


def chains_as_shown(study: Study, hashes: Mapping[str, set[str]], track: Track = untracked) -> dict[str, Chain]:
    """The chain of each of these scenarios, whose file must still have the hash that sessions logged."""
    chains = {}
    for name in track(list(hashes), "Computing chains"):
        path = study.scenario_path(name)
        content = path.read_bytes() if path.is_file() else b""
        if not all(map(hashlib.sha256(content).hexdigest().startswith, hashes[name])):
            raise UserError(f"{path}: this is not the file that participants were shown. Put the original back.")
        chains[name] = event_chain(parse_scenario(content, path), study.settings.esec)
    return chains
