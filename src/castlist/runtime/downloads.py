"""The publishers' files, kept in the Hugging Face cache and checked by hash."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from castlist.errors import ModelError
from castlist.runtime.catalog import HubFile
from castlist.runtime.hashes import sha256


def downloaded(file: HubFile) -> Path | None:
    found = try_to_load_from_cache(file.repository, file.name, revision=file.revision)
    return Path(found) if isinstance(found, str) else None


def fetch(file: HubFile) -> Path:
    """The checked file. It is downloaded, with a progress bar, if it is absent or damaged."""
    path = downloaded(file)
    if path and sha256(path) == file.sha256:
        return path
    source = f"{file.repository}/{file.name}"
    try:
        path = Path(
            hf_hub_download(
                file.repository, file.name, revision=file.revision, force_download=path is not None
            )
        )
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        cause = (
            f"this model ({file.size / 1e6:.0f} MB) cannot be downloaded ({type(error).__name__})"
        )
        remedy = "Check the network and the disk, then run `castlist models fetch`"
        raise ModelError(source, cause, remedy) from error
    if sha256(path) != file.sha256:
        cause = "the download does not have the SHA-256 hash of the published file"
        raise ModelError(
            source, cause, "Check any proxy or mirror, then run `castlist models fetch`"
        )
    return path
