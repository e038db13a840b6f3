"""joblib's pieces on a Dask cluster. Workers get their data from the scheduler and never see the workspace.

The data travels as a worker plugin. The scheduler sends a plugin to each worker once, to one that joins or
restarts too, and so no piece depends on a worker that may be lost. Scattered data would.
"""

import logging
import socket
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import joblib
from joblib._dask import DaskDistributedBackend

from modeling.errors import CourtspaceError
from modeling.training.losses import Send
from modeling.training.workers import Arguments, Calls

try:
    import distributed
except ImportError:
    raise CourtspaceError('A scheduler needs Dask. Install it with: pip install "dask[distributed]"') from None

CONNECT_SECONDS, WORKER_SECONDS = 5, 10
PREFIX = "courtspace/"
Versions = Callable[[], object]  # called on each machine, it says which code is installed there


class Shipment(distributed.WorkerPlugin):
    def __init__(self, calls: Calls, versions: Versions) -> None:
        self.calls, self.versions, self.senders_versions = calls, versions, versions()


class _Backend(DaskDistributedBackend):
    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(super().effective_n_jobs(n_jobs), 2)  # with one, joblib would keep the work in this process


@dataclass(frozen=True)
class Cluster:
    client: distributed.Client
    address: str
    versions: Versions

    @contextmanager
    def backend(self, calls: Calls, send: Send | None) -> Iterator[tuple[Callable[[int], Arguments], Send | None]]:
        """Within this, `joblib.Parallel` runs on the cluster."""
        client, name = self.client, f"{PREFIX}{self.client.id}/{uuid.uuid4().hex}"
        try:
            client.register_plugin(Shipment(calls, self.versions), name)
            if send:
                client.subscribe_topic(name, lambda event: send(event[1]))
            with joblib.parallel_config(_Backend(client=client), n_jobs=-1):
                yield lambda number: partial(_arguments, name, number), send and partial(_relay, name)
        except (OSError, CancelledError, distributed.KilledWorker) as error:
            raise CourtspaceError(
                f"The cluster at {self.address} stopped answering ({type(error).__name__}). "
                "Train again to go on from the finished trials."
            ) from None
        except ImportError as error:
            raise CourtspaceError(f"Install Courtspace on the scheduler and on every worker: {error}.") from None
        finally:
            with suppress(Exception):
                if client.status == "running":
                    client.unregister_worker_plugin(name)


@contextmanager
def connect(address: str, versions: Versions) -> Iterator[Cluster]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        place = urlsplit(address if "://" in address else f"tcp://{address}")
        socket.create_connection((place.hostname or "", place.port or 0), CONNECT_SECONDS).close()  # Dask would retry
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise CourtspaceError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give an address "
            "like tcp://host:8786."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, WORKER_SECONDS)
            abandoned = client.run_on_scheduler(_abandoned)
        except TimeoutError:
            raise CourtspaceError(f"The scheduler has no workers. Start some with `dask worker {address}`.") from None
        except ImportError as error:
            raise CourtspaceError(f"Install Courtspace on the scheduler and on every worker: {error}.") from None
        for name in abandoned:
            with suppress(ValueError):  # another job cleared it first
                client.unregister_worker_plugin(name)
        yield Cluster(client, address, versions)


def _abandoned(dask_scheduler: Any) -> list[str]:
    """The shipments of jobs that were killed."""
    ours = (name for name in dask_scheduler.worker_plugins if name.startswith(PREFIX))
    return [name for name in ours if name.split("/")[1] not in dask_scheduler.clients]


def _arguments(name: str, number: int) -> tuple[Any, ...]:
    shipment: Any = distributed.get_worker().plugins[name]
    if shipment.versions() != shipment.senders_versions:
        raise CourtspaceError("A worker has another version of Courtspace. Install the same one on each.")
    return tuple(shipment.calls[number])


def _relay(topic: str, line: str) -> None:
    distributed.get_worker().log_event(topic, line)
