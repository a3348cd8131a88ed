"""Settings to a pipeline."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from castlist.errors import ModelError
from castlist.film.stage import Viewer
from castlist.importance import Ranker
from castlist.pipeline import Pipeline
from castlist.runtime.sessions import uses_gpu
from castlist.runtime.store import Store
from castlist.settings import Settings
from castlist.stages import FilmStage, GroundingStage, RankingStage, TextStage, VisionStage
from castlist.text.stage import TextReader
from castlist.vision.stage import FigureFinder


@lru_cache(maxsize=2)
def build_pipeline(settings: Settings) -> Pipeline:
    with needing_extra("paper"):
        vision = _vision(settings)
        return Pipeline(
            _text(settings), vision, _grounding(settings), _ranking(settings), _film(vision)
        )


def _text(settings: Settings) -> TextStage:
    if settings.stage("text") == "paper":
        from castlist.baselines.liu_keller.mentions import WordNetReader

        return WordNetReader(TextReader())
    return TextReader()


def _vision(settings: Settings) -> VisionStage:
    gpu = uses_gpu(settings.device)
    if settings.stage("vision") == "paper":
        from castlist.baselines.liu_keller.faces import FaceFinder

        return FaceFinder(settings.face_features, settings.clip_model)
    if settings.face_model:
        from castlist.vision.faces import WithFaces

        return WithFaces(FigureFinder(Store(gpu)), settings.face_model, gpu=gpu)
    return FigureFinder(Store(gpu))


def _film(vision: VisionStage) -> FilmStage | None:
    return Viewer(vision.eyes) if isinstance(vision, FigureFinder) else None


def _grounding(settings: Settings) -> GroundingStage:
    from castlist.baselines.largest import LargestFigure
    from castlist.baselines.liu_keller.alignment import Aligner
    from castlist.grounding.stage import Grounder

    if settings.stage("grounding") == "paper":
        return Aligner(settings.similarity, settings.group_threshold)
    return LargestFigure() if settings.stage("grounding") == "largest" else Grounder()


def _ranking(settings: Settings) -> RankingStage:
    from castlist.baselines.liu_keller.counting import CountRanker

    return CountRanker() if settings.stage("ranking") == "paper" else Ranker()


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'Install the extra, as in `pip install ".[{extra}]"`'
        raise ModelError(error.name, "these settings need this package", remedy) from error
