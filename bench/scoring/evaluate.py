"""Prints pycocotools' mAP50, mAP75, mAP50:95 and mAP50:95 by size, without its cap of 100 boxes a photo.

  evaluate.py ANNOTATIONS.json RESULTS.json [bbox|segm]
"""
import contextlib
import json
import sys

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

with contextlib.redirect_stdout(sys.stderr):
    labels = COCO(sys.argv[1])
    evaluation = COCOeval(labels, labels.loadRes(sys.argv[2]), (sys.argv[3:] or ["bbox"])[0])
    evaluation.params.maxDets = [10**9]
    evaluation.evaluate()
    evaluation.accumulate()

precision = evaluation.eval["precision"][..., 0]  # IoU level, recall level, class, size
parts = [precision[0, ..., 0], precision[5, ..., 0], *(precision[..., size] for size in range(4))]
print(json.dumps([part[part > -1].mean() for part in parts]))
