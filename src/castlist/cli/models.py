"""castlist models"""

from typing import TYPE_CHECKING, Annotated

import typer

from castlist.errors import ModelError
from castlist.runtime.catalog import MODELS, Model
from castlist.settings import Device

if TYPE_CHECKING:
    from castlist.runtime.store import Store

app = typer.Typer(rich_markup_mode=None)
DeviceOption = Annotated[Device, typer.Option(help="The device that the models are for.")]


@app.callback(invoke_without_command=True)
def models(context: typer.Context) -> None:
    """List, fetch and verify the picture and speech models. The text model is built in."""
    if context.invoked_subcommand is None:
        list_models()


@app.command("list")
def list_models(device: DeviceOption = "auto") -> None:
    """Show each model, its source and whether it is ready."""
    store = _store(device)
    print(f"Models are kept in {store.folder}")
    for model in _models():
        source = f"{model.source.repository}, {model.source.size / 1e6:.0f} MB"
        print(f"{store.state(model):8} {model.job:27} {source}")


@app.command()
def fetch(device: DeviceOption = "auto") -> None:
    """Download and prepare whatever is absent or damaged, so that castlist works offline."""
    store = _store(device)
    for model in _models():
        store.ready(model)
    list_models(device)


@app.command()
def verify(device: DeviceOption = "auto") -> None:
    """Check every model against its hash. The exit status is 2 unless all are ready."""
    store = _store(device)
    if faults := [
        f"{one.file} is {state}" for one in _models() if (state := store.state(one)) != "ready"
    ]:
        raise ModelError(store.folder, ", ".join(faults), "Run `castlist models fetch`")
    print(f"All {len(_models())} files match their hashes.")


def _models() -> tuple[Model, ...]:
    from castlist import speech
    from castlist.speech.models import files_of

    return (*MODELS, *files_of(speech.DEFAULT_MODEL)) if speech.installed() else MODELS


def _store(device: Device) -> "Store":
    from castlist.runtime.sessions import uses_gpu
    from castlist.runtime.store import Store

    return Store(uses_gpu(device))
