"""Visual chains: MTCNN's faces, embedded by CLIP or Inception-ResNet, and clustered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
from facenet_pytorch import InceptionResnetV1
from PIL import Image
from transformers import AutoModel, AutoProcessor

from castlist.baselines.liu_keller.clustering import k_means
from castlist.errors import ModelError
from castlist.pictures import load_picture
from castlist.settings import FaceFeatures
from castlist.stages import Figure, Floats, Sighting
from castlist.story import Story
from castlist.vision.looks import unit
from castlist.vision.mtcnn import find_faces
from castlist.vision.sizes import WORKING_SIDE

_FACE = (160, 160)
_BATCH = 16


@dataclass(frozen=True)
class FaceFinder:
    features: FaceFeatures
    clip_model: str

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        sizes, figures, crops = {}, [], []
        for segment, source in story.pictures.items():
            picture = load_picture(source, WORKING_SIDE)
            sizes[segment] = picture.size
            if given is None:
                faces = find_faces(picture)
                own = [Figure(segment, face.xyxy, confidence=face.confidence) for face in faces]
            else:
                own = [figure for figure in given if figure.segment == segment]
            figures += own
            crops += [picture.crop(figure.xyxy, _FACE) for figure in own]
        batches = [crops[start : start + _BATCH] for start in range(0, len(crops), _BATCH)]

        @cache
        def embedded(features: FaceFeatures) -> Floats:
            embed = self._clip_images if features == "clip" else self._vggface2
            return unit(np.concatenate([embed(batch) for batch in batches]))

        def describe(phrases: Sequence[str], which: Sequence[int]) -> Floats:
            return self._clip_phrases(phrases) @ embedded("clip")[list(which)].T

        if not crops:
            return Sighting(sizes, [], {}, describe, [])
        vectors = embedded(self.features)
        return Sighting(sizes, figures, {self.features: vectors}, describe, k_means(vectors))

    @torch.inference_mode()
    def _clip_images(self, crops: Sequence[Image.Image]) -> Floats:
        model, processor = self._clip
        inputs = processor(images=crops, return_tensors="pt")
        return np.asarray(model.get_image_features(**inputs).pooler_output)

    @torch.inference_mode()
    def _clip_phrases(self, phrases: Sequence[str]) -> Floats:
        model, processor = self._clip
        inputs = processor(text=phrases, padding="max_length", truncation=True, return_tensors="pt")
        return unit(np.asarray(model.get_text_features(**inputs).pooler_output))

    @torch.inference_mode()
    def _vggface2(self, crops: Sequence[Image.Image]) -> Floats:
        pixels = torch.from_numpy(np.stack([np.asarray(crop) for crop in crops]))
        return np.asarray(self._inception((pixels.permute(0, 3, 1, 2) - 127.5) / 128))

    @cached_property
    def _clip(self) -> tuple[Any, Any]:
        try:
            model = AutoModel.from_pretrained(self.clip_model)
            return model, AutoProcessor.from_pretrained(self.clip_model)
        except (OSError, ValueError) as error:
            remedy = "Check the network, or name a CLIP or SigLIP model that you have"
            raise ModelError(self.clip_model, "this model cannot be loaded", remedy) from error

    @cached_property
    def _inception(self) -> Any:
        try:
            return InceptionResnetV1(pretrained="vggface2").eval()
        except (OSError, RuntimeError) as error:
            remedy = "Check the network, or use CLIP features"
            raise ModelError("VGGFace2", "its weights cannot be loaded", remedy) from error
