"""The event chains of a study's scenarios."""

import hashlib
from collections.abc import Mapping

from ..experiment.study import Study
from ..stimuli.errors import UserError
from ..stimuli.progress import Track, untracked
from .esec import Chain, event_chain


def require_as_shown(study: Study, hashes: Mapping[str, set[str]]) -> None:
    """Each of these scenarios' files must still have the hash that sessions logged."""
    for name, logged in hashes.items():
        path = study.scenario_path(name)
        content = path.read_bytes() if path.is_file() else b""
        if not all(map(hashlib.sha256(content).hexdigest().startswith, logged)):
            raise UserError(f"{path}: this is not the file that participants were shown. Put the original back.")


def chains_as_shown(study: Study, hashes: Mapping[str, set[str]], track: Track = untracked) -> dict[str, Chain]:
    require_as_shown(study, hashes)
    return {
        name: event_chain(study.load(name), study.settings.esec) for name in track(list(hashes), "Computing chains")
    }
