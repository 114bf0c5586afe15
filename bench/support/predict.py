"""Ultralytics' detections on a folder of photos or a video, with its rate and peak memory, as JSON.

Usage: predict.py MODEL SOURCE SETTINGS

SETTINGS is JSON: size, confidence and threads, and optionally batch, track and byClass.
Suppression is as ours, unless byClass asks for its own default. track uses ByteTrack, its fastest tracker.
"""
import json
import os
import resource
import sys
import time

model, source, given = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
threads, batch, by_class = given["threads"], given.get("batch", 1), given.get("byClass", False)
# CI turns OpenVINO's telemetry off.
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", OMP_NUM_THREADS=str(threads), CI="true", ORT_DISABLE_TELEMETRY="1")

import ultralytics.utils.torch_utils
from ultralytics import YOLO

ultralytics.utils.torch_utils.NUM_THREADS = threads  # By default it leaves one core idle.

settings = dict(imgsz=given["size"], conf=given["confidence"], batch=batch, iou=0.7 if by_class else 0.5, agnostic_nms=not by_class, device="cpu", stream=True)
images, times = [], []
yolo = YOLO(model, task="detect")
for result in yolo.track(source, tracker="bytetrack.yaml", **settings) if given.get("track") else yolo.predict(source, **settings):
    boxes = [{"class": result.names[int(number)], "xyxy": row[:4], "score": score} for *row, score, number in result.boxes.data.tolist()]
    images.append({"path": os.path.basename(result.path), "width": result.orig_shape[1], "height": result.orig_shape[0], "boxes": boxes})
    times.append(time.perf_counter())

# The first batch is left out, as it holds the warm-up.
rate = (len(times) - batch) / (times[-1] - times[batch - 1]) if len(times) > batch else None
json.dump({"images": images, "rate": rate, "peakKb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}, sys.stdout)
