"""Checks that Ultralytics and pycocotools load `strawberry dataset --to` unchanged, and find the same boxes.

Usage: PEER/bin/python bench/datasets/exports-load.py SOURCE
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from pycocotools.coco import COCO
from torchvision.datasets import VOCDetection
from ultralytics.data.dataset import YOLODataset
from ultralytics.data.utils import check_det_dataset

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from exports import dataset


def export(form, folder, drop="outlines,points"):
    return dataset(sys.argv[1], "--to", form, "--out", folder, "--drop", drop, "--force")


def from_yolo(folder, split):
    data = check_det_dataset(str(folder / "data.yaml"), autodownload=False)
    for label in YOLODataset(data[split], data=data, augment=False).labels:
        height, width = label["shape"]
        corners = [np.r_[box[:2] - box[2:] / 2, box[:2] + box[2:] / 2] * [width, height, width, height] for box in label["bboxes"]]
        yield Path(label["im_file"]), [(data["names"][int(id)], *box) for (id,), box in zip(label["cls"], corners)]


def from_coco(folder, split):
    coco = COCO(folder / "annotations" / f"instances_{split}.json")
    for id, image in coco.imgs.items():
        boxes = [(coco.cats[each["category_id"]]["name"], *each["bbox"]) for each in coco.imgToAnns[id]]
        yield folder / "images" / split / image["file_name"], [(name, x, y, x + w, y + h) for name, x, y, w, h in boxes]


def from_voc(folder, split):
    """Ultralytics has no reader for VOC, so torchvision's stands in."""
    voc = VOCDetection(folder.parent.parent, year="2007", image_set=split)
    for index in range(len(voc)):
        labels = voc[index][1]["annotation"]
        boxes = [(each["name"], *(float(each["bndbox"][key]) for key in ("xmin", "ymin", "xmax", "ymax"))) for each in labels["object"]]
        yield folder / "JPEGImages" / labels["filename"], boxes


for form, read in {"yolo": from_yolo, "coco": from_coco, "voc": from_voc}.items():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve() / "VOCdevkit" / "VOC2007"
        images = export(form, folder)["images"]
        found = {path: boxes for split in {image["split"] for image in images} for path, boxes in read(folder, split)}
        assert len(found) == len(images), f"{form}: {len(found)} of {len(images)} photos"
        for image in images:
            theirs = found[folder / image["path"]]
            assert len(theirs) == len(image["boxes"]), image["path"]
            for (name, *corners), box in zip(theirs, image["boxes"]):
                assert name == box["class"] and np.allclose(corners, box["xyxy"], atol=0.02), image["path"]
        print(f"{form}: the same {sum(map(len, found.values()))} boxes on {len(found)} photos")

for task, drop, field in [("segment", "points", "outline"), ("pose", "outlines", "points")]:
    with tempfile.TemporaryDirectory() as scratch:
        images = [image for image in export("yolo", scratch, drop)["images"] if image["split"] == "train"]
        boxes = [box for image in images for box in image["boxes"]]
        if not any(field in box for box in boxes):
            continue
        data = check_det_dataset(f"{scratch}/data.yaml", autodownload=False)
        labels = YOLODataset(data["train"], data=data, task=task, augment=False).labels
        if task == "segment":
            theirs, ours = sum(len(label["segments"]) for label in labels), len(boxes)
        else:
            theirs = sum(int((label["keypoints"][..., 2] > 0).sum()) for label in labels)
            ours = sum(len(box.get("points", [])) for box in boxes)
        assert theirs == ours, f"{task}: {theirs} of {ours}"
        print(f"yolo for {task}: all {ours} {'polygons' if task == 'segment' else 'points'} of train")
