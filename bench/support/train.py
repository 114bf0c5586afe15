"""Trains Ultralytics from scratch with its own recipe, and leaves the seconds of each epoch in PROJECT/epochs.json.

Usage: train.py SETTINGS, a JSON object of its train() arguments with model, data and project among them
"""
import json
import os
import sys
import time

settings = json.loads(sys.argv[1])
cores = len(os.sched_getaffinity(0))
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", OMP_NUM_THREADS=str(cores))

import ultralytics.data.utils
import ultralytics.utils.torch_utils
from ultralytics import YOLO

ultralytics.utils.torch_utils.NUM_THREADS = cores  # By default it leaves one core idle.
ultralytics.data.utils.check_font = lambda *_: None  # It would download one.

starts, ends = [], []
model = YOLO(settings.pop("model"))
model.add_callback("on_train_epoch_start", lambda _: starts.append(time.perf_counter()))
model.add_callback("on_train_epoch_end", lambda _: ends.append(time.perf_counter()))
model.train(name="run", batch=16, device="cpu", cache="ram", amp=False, pretrained=False, plots=False, **settings)
with open(os.path.join(settings["project"], "epochs.json"), "w") as file:
    json.dump({"epochs": [end - start for start, end in zip(starts, ends)]}, file)
