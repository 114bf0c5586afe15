"""Short trials that find Ultralytics' fastest export and batch size for each input, as JSON.

Usage: fastest.py EXPORTS SECONDS INPUT...

Also times each network of a fixed size alone, straight in OpenVINO at its setting for latency.
"""
import json
import os
import statistics
import sys
import time
from pathlib import Path

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", CI="true")

import numpy
import openvino
from ultralytics import YOLO

folder, seconds, inputs = Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]
exports = sorted(folder.glob("*_openvino_model"))


def latency(export):
    request = openvino.compile_model(next(export.glob("*.xml")), "CPU", {"PERFORMANCE_HINT": "LATENCY"}).create_infer_request()
    request.get_input_tensor().data[:] = numpy.random.default_rng(0).random((1, 3, 640, 640))
    times, end = [], time.perf_counter() + 2 * seconds
    while len(times) < 5 or time.perf_counter() < end:
        start = time.perf_counter()
        request.start_async()
        request.wait()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def rate(model, source, batch):
    """Over whole batches, after the first."""
    times = []
    for at, _ in enumerate(model.predict(source, imgsz=640, conf=0.25, batch=batch, device="cpu", stream=True)):
        if at % batch == 0:
            times.append(time.perf_counter())
            if len(times) > 2 and times[-1] - times[0] > seconds:
                break
    return batch * (len(times) - 1) / (times[-1] - times[0])


networks = [{"model": str(export), "ms": latency(export)} for export in exports if "_fixed_" in export.name]
trials = {source: [] for source in inputs}
for export in exports:
    for batch in (1, 8) if "_free_" in export.name else (1,):
        model = YOLO(export, task="detect")
        for source in inputs:
            trials[source].append({"model": str(export), "batch": batch, "rate": rate(model, source, batch)})
json.dump({"networks": networks, "trials": trials}, sys.stdout)
