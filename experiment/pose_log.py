"""The head and the controller in every frame of a trial and of the time before it, in table coordinates."""

import io
import json
import struct
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..stimuli.errors import UserError, refuse_newer_format
from ..stimuli.frame import Input
from ..stimuli.geometry import Floats
from ..stimuli.poses import quaternions

FORMAT = 1
DEVICES = ("head", "controller")
PARTS = ("x", "y", "z", "qx", "qy", "qz", "qw")
COLUMNS = ("time", *(f"{device}_{part}" for device in DEVICES for part in PARTS))

_SCHEMA = pa.schema([(name, pa.float64() if name == "time" else pa.float32()) for name in COLUMNS])
_UNTRACKED = np.full((4, 4), np.nan).tobytes()


class PoseLog:
    """Raw bytes while the trial runs, which cost the frame loop next to nothing."""

    def __init__(self) -> None:
        self.attempt = 0
        self.onset = 0.0
        self._frames = bytearray()

    def add(self, given: Input) -> None:
        self._frames += struct.pack("d", given.seen_at)
        self._frames += _UNTRACKED if given.head is None else given.head.tobytes()
        self._frames += _UNTRACKED if given.controller is None else given.controller.tobytes()

    def file_bytes(self) -> bytes:
        frames = np.frombuffer(self._frames).reshape(-1, 33)
        devices = frames[:, 1:].reshape(-1, 2, 4, 4)
        parts = np.concatenate([devices[..., :3, 3], quaternions(devices)], axis=-1).reshape(-1, 14)
        columns = [frames[:, 0] - self.onset, *np.ascontiguousarray(parts.T, dtype=np.float32)]
        # From buffers, since `pa.array` would load pandas in the middle of a session.
        arrays = [pa.Array.from_buffers(pa.from_numpy_dtype(c.dtype), len(c), [None, pa.py_buffer(c)]) for c in columns]
        about = {"cubelab": json.dumps({"format": FORMAT})}
        content = io.BytesIO()
        table = pa.Table.from_arrays(arrays, names=list(COLUMNS), metadata=about)
        pq.write_table(table, content, use_dictionary=False, write_statistics=False, write_page_checksum=True)
        return content.getvalue()


def pose_file(attempt: int) -> str:
    return f"poses/{attempt:04d}.parquet"


def read_poses(path: Path) -> Floats:
    """A pose file as (frames, 15), in the order of `COLUMNS`."""
    try:
        file = pq.ParquetFile(pa.BufferReader(path.read_bytes()), page_checksum_verification=True)
        refuse_newer_format(path, json.loads(file.metadata.metadata[b"cubelab"])["format"], FORMAT)
        table = file.read()
        if table.schema == _SCHEMA and len(table) == file.metadata.num_rows:
            poses = np.column_stack([column.to_numpy() for column in table.columns])
            if np.isfinite(poses[:, 0]).all() and not np.isinf(poses).any():
                return poses
    except UserError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError):
        pass
    raise UserError(f"{path}: the file is damaged. Restore it from a copy, or remove it.")
