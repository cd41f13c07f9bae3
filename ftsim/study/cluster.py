"""Playing on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from ftsim.engine.compiler import engine_version
from ftsim.errors import FtsimError, InputError

_WAIT_SECONDS = 20


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster, and how many jobs it can play at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            '--scheduler: needs Dask. In ftsim\'s folder, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler: cannot reach {address}: {error}. Give the address that `dask scheduler` "
            "prints, such as tcp://10.0.0.5:8786."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            engines = client.run(engine_version)
        except (TimeoutError, ImportError, OSError):
            engines = {}
        if set(engines.values()) != {engine_version()}:
            raise InputError(
                f"--scheduler: {address} needs at least one worker, and every worker needs this "
                "same version of ftsim. Install it there and start `dask worker` again."
            )
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except KilledWorker:
            raise FtsimError(
                "Dask workers keep dying. Repeat the command: rows that were stored are kept."
            ) from None
