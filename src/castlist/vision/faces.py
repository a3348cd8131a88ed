"""One more cue to identity, from a face-recognition model of the user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image

from castlist.boxes import share_inside
from castlist.errors import ModelError
from castlist.pairing import best_pairs
from castlist.pictures import load_picture
from castlist.runtime.sessions import Session, open_session
from castlist.stages import FACE, Figure, Floats, Sighting, VisionStage
from castlist.story import Story
from castlist.vision.looks import unit
from castlist.vision.mtcnn import Face, find_faces
from castlist.vision.sizes import WORKING_SIDE

_SIDE = 112
# Where ArcFace-style models expect the eyes, the nose and the corners of the mouth.
_TEMPLATE = np.array([38.3 + 51.7j, 73.5 + 51.5j, 56.0 + 71.7j, 41.5 + 92.4j, 70.7 + 92.2j])
_REMEDY = "Name an ONNX model that takes one 3×112×112 face, scaled to ±1, and gives one vector"


class WithFaces:
    def __init__(self, figures: VisionStage, model: str, *, gpu: bool) -> None:
        self._figures = figures
        try:
            self._session: Session = open_session(_locate(model), gpu=gpu)
            self._width = len(self._embed(Image.new("RGB", (_SIDE, _SIDE))))
        except Exception as error:  # Neither the hub's errors nor ONNX Runtime's share a class.
            cause = f"this face model cannot be loaded ({str(error).splitlines()[0]})"
            raise ModelError(model, cause, _REMEDY) from error

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        sighting = self._figures.see(story, given)
        vectors = np.zeros((len(sighting.figures), self._width), np.float32)
        for segment, source in story.pictures.items():
            people = {
                row: figure
                for row, figure in enumerate(sighting.figures)
                if figure.segment == segment and figure.kind == "person"
            }
            if people:
                picture = load_picture(source, WORKING_SIDE)
                for row, face in _owners(people, find_faces(picture)):
                    vectors[row] = self._embed(_aligned(picture.image, face.landmarks))
        return replace(sighting, looks={**sighting.looks, FACE: vectors})

    def _embed(self, face: Image.Image) -> Floats:
        pixels = np.asarray(face, np.float32).transpose(2, 0, 1)[None] / 127.5 - 1
        return unit(
            self._session.run(None, {self._session.get_inputs()[0].name: pixels})[0].ravel()
        )


def _locate(model: str) -> Path:
    path = Path(model)
    if path.is_dir():
        files = list(path.glob("*.onnx"))
        if len(files) != 1:
            raise ValueError(f"the folder holds {len(files)} ONNX files, not one")
        return files[0]
    if not model.startswith("hf:"):
        return path
    owner, repository, name = model.removeprefix("hf:").split("/", 2)
    return Path(hf_hub_download(f"{owner}/{repository}", name))


def _owners(people: dict[int, Figure], faces: Sequence[Face]) -> Iterator[tuple[int, Face]]:
    """A face belongs to the box that holds it nearest to the middle of its top."""
    boxes = np.array([figure.xyxy for figure in people.values()], float)
    heads = np.array([face.xyxy for face in faces], float).reshape(-1, 1, 4)
    across = (heads[..., 0] + heads[..., 2] - boxes[:, 0] - boxes[:, 2]) / 2
    distance = np.hypot(across, heads[..., 1] - boxes[:, 1]) / (heads[..., 3] - heads[..., 1])
    inside = share_inside(heads, boxes) > 0.7
    for face, person in zip(*best_pairs(-distance - 1e3 * ~inside), strict=True):
        if inside[face, person]:
            yield list(people)[person], faces[face]


def _aligned(image: Image.Image, landmarks: Floats) -> Image.Image:
    """Turn and scale the face onto the template: a line fitted in the complex plane."""
    turn, shift = np.polyfit(_TEMPLATE, landmarks @ [1, 1j], 1)
    mapping = turn.real, -turn.imag, shift.real, turn.imag, turn.real, shift.imag
    return image.transform((_SIDE,) * 2, Image.Transform.AFFINE, mapping, Image.Resampling.BICUBIC)
