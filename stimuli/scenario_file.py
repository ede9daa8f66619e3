"""Scenario files: Parquet, with the columns of a track file and a `present` flag.

There is a row for every object in every frame, one object after another. The file's metadata holds
the format version, the colours and the provenance, as JSON under the key `cubelab`.
"""

import io
import json
import zlib
from pathlib import Path
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from .errors import UserError, refuse_newer_format
from .geometry import SIZE
from .scenario import GROUND, HAND, LONGEST_SECONDS, MOST_OBJECTS, Origin, Scenario
from .tracks import BOX_COLUMNS, COLUMNS, read_tracks

FORMAT = 1
SUFFIX = ".parquet"
_PROVENANCE = ("origin", "demonstrator", "date", "layout")


def load_scenario(path: str | Path) -> Scenario:
    """Read a scenario file (.parquet) or a track file (.csv)."""
    path = Path(path)
    if path.suffix.lower() != SUFFIX:
        return read_tracks(path)
    if not path.is_file():
        raise UserError(f"{path}: there is no such file. Check the path.")
    return parse_scenario(path.read_bytes(), path)


def scenario_bytes(scenario: Scenario) -> bytes:
    frames, objects = scenario.present.shape
    columns = [
        np.tile(scenario.times, objects),
        pa.array(scenario.names).take(np.repeat(np.arange(objects), frames)),
        *scenario.boxes.transpose(2, 1, 0).reshape(10, -1),
        scenario.present.T.ravel(),
    ]
    about = {"format": FORMAT, "objects": scenario.names, "colours": scenario.colours.tolist()}
    about |= {key: getattr(scenario, key) for key in _PROVENANCE} | {"checksum": _checksum(scenario)}
    table = pa.table(columns, names=[*COLUMNS, "present"], metadata={"cubelab": json.dumps(about)})
    content = io.BytesIO()
    pq.write_table(table, content, compression="zstd", write_page_checksum=True, write_statistics=False)
    return content.getvalue()


def scenario_origin(content: bytes, path: Path) -> str:
    """Whether the take was generated, recorded or imported, without reading its frames."""
    try:
        return _open(content, path)[1]["origin"]
    except _DAMAGE as error:
        raise _damaged(path, error) from None


def parse_scenario(content: bytes, path: Path) -> Scenario:
    """The scenario in a file's bytes; `path` is for messages."""
    try:
        file, about = _open(content, path)
        names = tuple(about["objects"])
        table = file.read(["time", *BOX_COLUMNS, "present"], use_threads=False)
        # Unlike `to_numpy`, DLPack does not make pyarrow load pandas, which takes a third of a second.
        columns = [*table.columns[:-1], table["present"].cast(pa.uint8())]
        times, *sides, present = (np.from_dlpack(c.combine_chunks()).reshape(len(names), -1).T for c in columns)
        boxes = np.empty((*present.shape, 10))
        for index, side in enumerate(sides):
            boxes[..., index] = side
        colours = np.array(about["colours"], dtype=np.uint8).reshape(len(names), 3)
        provenance = {key: about[key] for key in _PROVENANCE}
        scenario = Scenario(times[:, 0].astype(float), names, boxes, present.astype(bool, "C"), colours, **provenance)
        if _checksum(scenario) != about["checksum"]:
            raise ValueError("its checksum does not match")
        _verify(scenario)
    except _DAMAGE as error:
        raise _damaged(path, error) from None
    return scenario


_DAMAGE = (pa.ArrowException, OSError, ValueError, LookupError, TypeError, OverflowError)


def _damaged(path: Path, error: Exception) -> UserError:
    if isinstance(error, UserError):
        return error
    return UserError(f"{path}: this is no scenario file, or it is damaged ({error}). Restore it from a copy.")


def _open(content: bytes, path: Path) -> tuple[pq.ParquetFile, dict]:
    file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True, pre_buffer=False)
    about = json.loads(file.metadata.metadata[b"cubelab"])
    refuse_newer_format(path, about["format"], FORMAT)
    if about["origin"] not in get_args(Origin) or not all(isinstance(about[key], str) for key in _PROVENANCE):
        raise ValueError(f"its {', '.join(_PROVENANCE)} must be as cubelab writes them")
    return file, about


def _checksum(scenario: Scenario) -> int:
    """Parquet's own checksums leave out the pages' headers, where one wrong bit can change the numbers."""
    checksum = zlib.crc32(json.dumps(scenario.names).encode("ascii"))
    for part, kind in (
        (scenario.times, "<f8"),
        (scenario.boxes, "<f8"),
        (scenario.present, "u1"),
        (scenario.colours, "u1"),
    ):
        checksum = zlib.crc32(np.ascontiguousarray(part, dtype=kind).data, checksum)
    return checksum


def _verify(scenario: Scenario) -> None:
    if not {HAND, GROUND} <= set(scenario.names) or len(scenario.names) > MOST_OBJECTS:
        raise ValueError(f"it needs a hand, a ground and at most {MOST_OBJECTS} objects")
    if scenario.times[0] != 0 or not (np.diff(scenario.times) > 0).all() or scenario.duration > LONGEST_SECONDS:
        raise ValueError(f"its times must rise from 0 to at most {LONGEST_SECONDS} s")
    if not np.isfinite(scenario.boxes).all() or (scenario.boxes[..., SIZE] <= 0).any():
        raise ValueError("its boxes must be finite, with sizes above zero")
