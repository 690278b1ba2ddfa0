"""Meridian's records on confluent-kafka. Copy this file into your project; there is nothing else to install."""

import json
import os
import struct
import time
import uuid
from collections.abc import Callable
from typing import Any

import numpy as np
from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition
from numpy.typing import ArrayLike

SAMPLES = "meridian.samples"
ESTIMATES = "meridian.estimates"
PATIENCE_SECONDS = 30
ARRAYS = {"point", "query", "mean", "variances", "weights", "centre", "scale"}

Estimate = dict[str, Any]


def as_json(**fields: Any) -> bytes:
    """A JSON record, such as as_json(x=array, label="rest"), as_json(xs=arrays) or as_json(command="reset")."""
    return json.dumps(fields, default=lambda array: array.tolist()).encode()


def as_binary(samples: ArrayLike) -> bytes:
    """A binary record of an array of vectors (count, length) or of matrices (count, rows, columns)."""
    xs = np.asarray(samples, "<f8")
    count, rows, columns = xs.shape if xs.ndim == 3 else (xs.shape[0], 0, xs.shape[1])
    return struct.pack("<BBHIII", 1, xs.itemsize, 0, count, rows, columns) + xs.tobytes()


def parse(record: bytes) -> Estimate:
    """An estimate with its lists of numbers as arrays. The point of a product stays a list, as its parts may differ."""
    estimate: Estimate = json.loads(record)
    lists = {"point", "query"} if " x " in str(estimate.get("manifold")) else set()
    return estimate | {name: np.array(estimate[name]) for name in ARRAYS - lists if estimate.get(name) is not None}


class Meridian:
    """Sends records to a job, and follows its estimates."""

    def __init__(self, servers: str = os.environ.get("KAFKA_SERVERS", "127.0.0.1:9092")) -> None:
        self.estimates: dict[str, Estimate] = {}
        self._producer = Producer(
            {
                "bootstrap.servers": servers,
                # Java's partitioner, so that every producer puts a model on the same partition.
                "partitioner": "murmur2_random",
                # Keeps the order across retries.
                "enable.idempotence": True,
                "message.max.bytes": 16 << 20,
                "message.timeout.ms": 1000 * PATIENCE_SECONDS,
            }
        )
        self._consumer = Consumer(
            {
                "bootstrap.servers": servers,
                "group.id": str(uuid.uuid4()),
                "enable.auto.commit": False,
                "auto.offset.reset": "earliest",
                "enable.partition.eof": True,
            }
        )
        try:
            topic = self._consumer.list_topics(ESTIMATES, timeout=10).topics[ESTIMATES]
        except KafkaException:
            raise ConnectionError(f"Kafka at {servers} does not answer; start `meridian run`") from None
        if topic.error:
            raise KafkaException(topic.error)
        self._consumer.assign([TopicPartition(ESTIMATES, partition) for partition in topic.partitions])
        self._unread = set(topic.partitions)
        self._wait_until(lambda: not self._unread, "the end of the estimates topic")

    def send(self, model: str, *records: bytes) -> None:
        """Returns once the broker has them all."""
        errors = []
        for record in records:
            while True:
                try:
                    self._producer.produce(SAMPLES, record, model, on_delivery=lambda error, _: errors.append(error))
                    break
                except BufferError:
                    self._producer.flush()
        self._producer.flush()
        for error in filter(None, errors):
            raise KafkaException(error)

    def count(self, model: str) -> int:
        """The number of samples in the latest estimate that has been read."""
        return int(self.estimates.get(model, {}).get("n", 0))

    def estimate(self, model: str, **least: int) -> Estimate:
        """Waits for an estimate of the model whose fields have reached these values, such as n=100."""
        what = f"the estimate of {model}; does the job run, and does its dashboard show rejects?"

        def reached() -> bool:
            latest = self.estimates.get(model)
            if latest and latest["status"] == "too-large":
                raise ValueError(latest["warning"])
            return latest is not None and all(latest[field] >= least[field] for field in least)

        self._wait_until(reached, what)
        return self.estimates[model]

    def _wait_until(self, done: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not done():
            message = self._consumer.poll(0.5)
            if message is not None:
                self._note(message)
                # Only a silence counts while a long topic is being read.
                deadline = time.monotonic() + PATIENCE_SECONDS if self._unread else deadline
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited in vain for {what}")

    def _note(self, message: Any) -> None:
        if message.error() and message.error().name() == "_PARTITION_EOF":
            self._unread.discard(message.partition())
        elif message.error():
            raise KafkaException(message.error())
        elif message.value() is None:
            self.estimates.pop(message.key().decode(), None)
        else:
            self.estimates[message.key().decode()] = parse(message.value())
