"""Checks our files against Datumaro, the library that CVAT imports and exports with, in both directions.

Usage: DATUMARO/bin/python bench/datasets/datumaro-cvat.py SOURCE

The source's photos need different names. One from `strawberry synth` has outlines and points.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import datumaro as dm

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from exports import assert_same_boxes, boxes_by_stem, dataset

# VOC and KITTI hold whole pixels, or tenths.
WRITTEN = {"cvat": 0.02, "coco": 0.02, "voc": 1, "yolo": 0.02, "yolo_ultralytics": 0.02, "label_me": 1, "kitti_detection": 1}


def photo_and_boxes(item, labels):
    assert Path(item.media.path).is_file(), f"Datumaro does not find the photo of {item.id}"
    boxes = [(labels[each.label].name, *each.points) for each in item.annotations if isinstance(each, dm.Bbox)]
    return Path(item.media.path).stem, boxes


def count(theirs, kind):
    return sum(isinstance(each, kind) for item in theirs for each in item.annotations)


with tempfile.TemporaryDirectory() as scratch:
    scratch = Path(scratch).resolve()
    print("| direction | format | the same |\n| --- | --- | --- |")
    plain = dataset(sys.argv[1], "--drop", "outlines,points", "--to", "cvat", "--out", scratch / "plain")["images"]
    theirs = dm.Dataset.import_from(str(scratch / "plain"), "cvat")
    labels = theirs.categories()[dm.AnnotationType.label]
    boxes = assert_same_boxes(dict(photo_and_boxes(item, labels) for item in theirs), plain, 0.02)
    # CVAT takes an item for the photo whose path in the uploaded archive is the item's id.
    uploaded = {str(Path(image["path"]).relative_to("images").with_suffix("")) for image in plain}
    assert {item.id for item in theirs} == uploaded, "CVAT would match photos by their numbers"
    print(f"| to Datumaro | cvat | {boxes} boxes, and {len(uploaded)} paths |")

    images = dataset(sys.argv[1], "--to", "cvat", "--out", scratch / "whole")["images"]
    whole = dm.Dataset.import_from(str(scratch / "whole"), "cvat")
    rings, points = (sum(len(box.get(key, [])) for image in images for box in image["boxes"]) for key in ("outline", "points"))
    assert (count(whole, dm.Polygon), count(whole, dm.Points)) == (rings, points)
    print(f"| to Datumaro | cvat | {rings} polygons and {points} points |")
    whole.export(str(scratch / "again"), "cvat", save_media=True)
    again = dataset(scratch / "again")
    assert_same_boxes(boxes_by_stem(again), images, 0.02)
    assert sum(len(box.get("points", [])) for image in again["images"] for box in image["boxes"]) == points
    print("| from Datumaro | cvat | the fruit that those make up |")

    # Its YOLO exports need both splits.
    theirs.transform("random_split", splits=[("train", 0.5), ("val", 0.5)], seed=0)
    for form, tolerance in WRITTEN.items():
        theirs.export(str(scratch / form), form, save_media=True)
        archive = shutil.make_archive(scratch / form, "zip", scratch / form)
        print(f"| from Datumaro | {form}, zipped | {assert_same_boxes(boxes_by_stem(dataset(archive)), plain, tolerance)} boxes |")
