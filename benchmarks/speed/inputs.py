"""The inputs to time, made from the corpora. Each is made once and kept in a folder."""

import json
import shutil
from itertools import cycle, islice

from long_video import long_video
from PIL import Image


class Inputs:
    def __init__(self, data, folder):
        self.data, self.folder = data, folder
        self.captions = (data / "vist-text/unlabelled.txt").read_text("utf-8").splitlines()

    def made(self, name, make):
        path = self.folder / name
        if not path.exists():
            make(unfinished := path.with_stem(f"{path.stem}-unfinished"))
            for part in self.folder.glob(f"{unfinished.stem}*"):
                part.rename(part.with_stem(path.stem))
        return path

    def album(self, name, photos, longest=None):
        """With a sentence of a photo story for each."""

        def make(folder):
            folder.mkdir(exist_ok=True)
            for number, photo in enumerate(photos):
                if longest:
                    image = Image.open(photo).convert("RGB")
                    size = [round(side * longest / max(image.size)) for side in image.size]
                    image.resize(size).save(folder / f"{number}.jpg", quality=90)
                else:
                    shutil.copyfile(photo, folder / f"{number}.jpg")
            sentences = (one.strip() for story in self.captions for one in story.split(". ") if one)
            (folder / "captions.txt").write_text("\n".join(islice(sentences, len(photos))), "utf-8")

        return self.made(name, make)

    def everyday(self, count):
        """COCO's photos of people."""
        labels = json.loads((self.data / "coco-val128/annotations.json").read_bytes())
        peopled = (one for one in labels if any(o["category"] == "person" for o in one["objects"]))
        photos = [self.data / "coco-val128" / one["image"] for one in peopled]
        return self.album(f"photos-{count}", list(islice(cycle(photos), count)))

    def crews(self, longest):
        return self.album(f"crews-{longest}", sorted(self.data.glob("large-photos/*.jpg")), longest)

    def sentences(self):
        return self.made("sentences.txt", lambda path: path.write_text(self.captions[0], "utf-8"))

    def words(self, count):
        """Short stories, one after another and round again."""

        def make(path):
            paragraphs = (
                paragraph
                for story in cycle(sorted(self.data.glob("mysteries/*.txt")))
                for paragraph in story.read_text("utf-8").split("\n\n")
            )
            with path.open("w", encoding="utf-8") as file:
                written = 0
                while written < count:
                    file.write((paragraph := next(paragraphs)) + "\n\n")
                    written += len(paragraph.split())

        return self.made(f"words-{count}.txt", make)

    def corpus(self):
        lines = "".join(json.dumps({"text": story}) + "\n" for story in self.captions)
        return self.made("corpus.jsonl", lambda path: path.write_text(lines))

    def video(self, minutes):
        clips = sorted(self.data.glob("videos/*.mp4")) + sorted(self.data.glob("videos/*.webm"))
        return self.made(f"video-{minutes}.mp4", lambda path: long_video(minutes, path, clips))
