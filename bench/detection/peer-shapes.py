"""Exports untrained segmentation and pose models from Ultralytics, and saves what each finds as FOLDER/found.json.

  peer-shapes.py PHOTO FOLDER
"""
import contextlib
import json
import os
import sys

import cv2
import torch
from ultralytics import YOLO

photo, folder = sys.argv[1:]
EXPORTS = [
    ("yolo11n-seg", {}),
    ("yolo11n-seg", {"nms": True, "conf": 0.001}),
    ("yolo26n-seg", {"nms": False, "dynamic": True}),
    ("yolo11n-pose", {"dynamic": True}),
    ("yolo26n-pose", {"nms": False}),
]
pixels = torch.from_numpy(cv2.imread(photo)[..., ::-1].copy()).permute(2, 0, 1)[None] / 255
found = []
with contextlib.redirect_stdout(sys.stderr):
    for index, (name, options) in enumerate(EXPORTS):
        torch.manual_seed(index)
        model = YOLO(f"{name}.yaml")
        # An untrained network's signal fades, unless its norms have seen a photo.
        for layer in model.model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = 1
        with torch.no_grad():
            # Random kernels would make masks of speckles, where trained ones are smooth.
            for parameter_name, kernel in model.model.model[-1].named_parameters():
                if "proto" in parameter_name and kernel.dim() == 4:
                    kernel.copy_(kernel.mean((2, 3), keepdim=True).expand_as(kernel))
            model.model.train()(pixels)
            # Its scores start too low to give any box.
            for parameter_name, bias in model.model.model[-1].named_parameters():
                if "cv3" in parameter_name and parameter_name.endswith(".2.bias"):
                    bias.fill_(-5)
        model.save(os.path.join(folder, f"{index}.pt"))
        path = YOLO(os.path.join(folder, f"{index}.pt")).export(format="onnx", imgsz=256, simplify=False, **options)
        [result] = YOLO(path, task=model.task).predict(photo, imgsz=256, conf=0.001, max_det=10, retina_masks=True)
        boxes = [{"xyxy": xyxy} for xyxy in result.boxes.xyxy.tolist()]
        for at, box in enumerate(boxes):
            if result.masks:
                # An outline has no holes.
                mask = result.masks.data[at].byte().numpy().copy()
                cv2.drawContours(mask, cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], -1, 1, -1)
                box["pixels"] = mask.T.flatten().nonzero()[0].tolist()
            if result.keypoints:
                box["points"] = result.keypoints.data[at].tolist()
        found.append({"name": f"{name} {options}", "path": str(path), "boxes": boxes})
with open(os.path.join(folder, "found.json"), "w") as file:
    json.dump(found, file)
