"""The same models in stock PyTorch, in fp32."""

from functools import cache


@cache
def stock(model, processor, name):
    import transformers

    transformers.logging.set_verbosity_error()

    return tuple(getattr(transformers, kind).from_pretrained(name) for kind in (model, processor))


def pictures_yardstick(story, cast):
    """DETR at its default size on each photo, then DINOv2 and SigLIP on each figure we keep."""
    from PIL import Image, ImageOps

    boxes = {(one.segment, one.xyxy) for who in cast.characters for one in who.appearances}
    detector = stock("DetrForObjectDetection", "AutoImageProcessor", "facebook/detr-resnet-50")
    encoders = (
        stock("AutoModel", "AutoImageProcessor", "facebook/dinov2-small"),
        stock("SiglipVisionModel", "AutoImageProcessor", "google/siglip-base-patch16-224"),
    )
    for segment, path in story.pictures.items():
        photo = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
        detector[0](**detector[1](images=photo, return_tensors="pt"))
        if crops := [photo.crop(box) for at, box in boxes if at == segment]:
            for model, processor in encoders:
                model(**processor(images=crops, return_tensors="pt"))


def text_yardstick(story, cast):
    """One forward pass of RoBERTa-base in windows of 256."""
    model, tokenizer = stock("AutoModel", "AutoTokenizer", "FacebookAI/roberta-base")
    for window in tokenizer(story.text, return_tensors="pt").input_ids.split(256, 1):
        model(window)


def yardstick(story, cast):
    import torch

    with torch.inference_mode():
        (pictures_yardstick if story.pictures else text_yardstick)(story, cast)
