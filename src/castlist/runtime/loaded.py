"""The picture models that this process has loaded."""

from functools import partial
from threading import Lock

from castlist.runtime.catalog import Model
from castlist.runtime.sessions import Session, open_session
from castlist.runtime.store import Store
from castlist.runtime.threads import side_by_side

_sessions: dict[tuple[Store, Model], Session] = {}
_loading = Lock()


def load(store: Store, *models: Model) -> None:
    """Those that are not loaded yet, side by side. A download stays where Ctrl-C can stop it."""
    with _loading:
        paths = {(store, one): store.ready(one) for one in models if (store, one) not in _sessions}
        opened = side_by_side(partial(open_session, gpu=store.gpu, shared=True), paths.values())
        _sessions.update(zip(paths, opened, strict=True))


def session(store: Store, model: Model) -> Session:
    if (store, model) not in _sessions:
        load(store, model)
    return _sessions[store, model]
