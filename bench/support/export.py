"""Exports each .pt file in a folder as Ultralytics' users would for a CPU: OpenVINO INT8 at a fixed and at a free size, and ONNX.

Usage: export.py FOLDER DATA_YAML

What is there already is kept. Calibration takes few photos, since it does not change the speed.
"""
import os
import sys
from pathlib import Path

# CI turns OpenVINO's telemetry off.
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", CI="true")

from ultralytics import YOLO

folder, data = Path(sys.argv[1]), sys.argv[2]
for weights in sorted(folder.glob("*.pt")):
    if not weights.with_suffix(".onnx").exists():
        YOLO(weights).export(format="onnx", imgsz=640, simplify=False)
    for size in ("fixed", "free"):
        target = folder / f"{weights.stem}_{size}_openvino_model"
        if not target.exists():
            Path(YOLO(weights).export(format="openvino", int8=True, imgsz=640, dynamic=size == "free", data=data)).rename(target)
