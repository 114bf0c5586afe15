"""Ultralytics' detections on a folder of photos, with its rate and peak memory, as JSON.

Usage: predict.py MODEL PHOTOS SIZE CONFIDENCE THREADS [by-class]

Suppression is as ours, unless by-class asks for its own default.
"""
import json
import os
import resource
import sys
import time

model, photos, size, confidence, threads, *by_class = sys.argv[1:]
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", OMP_NUM_THREADS=threads, ORT_DISABLE_TELEMETRY="1")

import ultralytics.utils.torch_utils
from ultralytics import YOLO

ultralytics.utils.torch_utils.NUM_THREADS = int(threads)  # By default it leaves one core idle.

settings = dict(imgsz=int(size), conf=float(confidence), iou=0.7 if by_class else 0.5, agnostic_nms=not by_class, device="cpu", stream=True)
images, times = [], []
for result in YOLO(model, task="detect").predict(photos, **settings):
    boxes = [{"class": result.names[int(number)], "xyxy": xyxy, "score": score} for *xyxy, score, number in result.boxes.data.tolist()]
    images.append({"path": os.path.basename(result.path), "width": result.orig_shape[1], "height": result.orig_shape[0], "boxes": boxes})
    times.append(time.perf_counter())

rate = (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else None
json.dump({"images": images, "rate": rate, "peakKb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}, sys.stdout)
