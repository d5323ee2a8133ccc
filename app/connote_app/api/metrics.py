"""Prometheus metrics. With several workers, each writes to shared files and any one reports the sum."""

import os
from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily

from connote.store import NoModel
from connote_app.api.live import LiveModels

_SECONDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Metrics:
    def __init__(self, models: LiveModels) -> None:
        self._models = models
        self._registry = CollectorRegistry()
        shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        if shared:
            multiprocess.MultiProcessCollector(self._registry)
        own = None if shared else self._registry
        requests = Counter(
            "connote_requests", "Requests answered", ["method", "route", "status"], registry=own
        )
        seconds = Histogram(
            "connote_request_seconds", "Time to answer", ["method", "route"], registry=own, buckets=_SECONDS
        )
        self._registry.register(self)
        # Finding a series by its labels costs more than updating it.
        self._series = cache(
            lambda method, route, status: (
                requests.labels(method, route, status),
                seconds.labels(method, route),
            )
        )

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        counter, histogram = self._series(method, route, status)
        counter.inc()
        histogram.observe(seconds)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        version, problem = self._models.ready(), self._models.store_problem
        serving = GaugeMetricFamily("connote_model_info", "The default model being served", labels=["model"])
        if version:
            serving.add_metric([version.model], 1)
        yield serving
        readable = problem is None or isinstance(problem, NoModel)
        yield GaugeMetricFamily(
            "connote_store_up", "Whether the last look at the store worked", int(readable)
        )

    def render(self) -> bytes:
        return generate_latest(self._registry)
