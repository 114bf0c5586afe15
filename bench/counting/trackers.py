# For rows.js: runs Ultralytics' trackers, at their default settings, on our boxes, and scores them and ours against the truth.
# Each file is replaced by its scores. IDF1 is that of Ristani and others (2016), at an IoU of 0.5.
import json
import sys
from collections import Counter

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment
from ultralytics.engine.results import Boxes
from ultralytics.trackers import BOTSORT, BYTETracker
from ultralytics.utils import YAML, IterableSimpleNamespace
from ultralytics.utils.checks import check_yaml

PEERS = {"ByteTrack": (BYTETracker, "bytetrack.yaml"), "BoT-SORT": (BOTSORT, "botsort.yaml")}


def track(name, row):
    """The boxes that we print, with the peer's ids. It gets the weak ones too, and splits them where we do."""
    kind, defaults = PEERS[name]
    settings = IterableSimpleNamespace(**YAML.load(check_yaml(defaults)))
    tracker, video, frames = kind(settings), cv2.VideoCapture(row["video"]), []
    for image, weak in zip(row["images"], row["weak"]):
        strong = image["boxes"]
        low = (settings.track_low_thresh + settings.track_high_thresh) / 2
        table = [[*box["xyxy"], max(box["score"], settings.new_track_thresh + 0.01), 0] for box in strong]
        table += [[*box["xyxy"], low, 0] for box in weak]
        picture = video.read()[1] if kind is BOTSORT else None
        found = Boxes(np.array(table, np.float32).reshape(-1, 6), (image["height"], image["width"]))
        tracks = tracker.update(found, picture)
        # A row ends with the id, the score, the class and the box's place in the table.
        frames.append([{**strong[int(each[-1])], "id": int(each[4])} for each in tracks if each[5] > low + 0.01])
    return frames


def overlaps(truth, boxes):
    a, b = (np.array([box["xyxy"] for box in each], float).reshape(-1, 4) for each in (truth, boxes))
    shared = (np.minimum(a[:, None, 2:], b[:, 2:]) - np.maximum(a[:, None, :2], b[:, :2])).clip(0).prod(2)
    return shared / ((a[:, 2:] - a[:, :2]).prod(1)[:, None] + (b[:, 2:] - b[:, :2]).prod(1) - shared)


def score(labels, frames):
    together, last, switches, box_count = Counter(), {}, 0, 0
    for image, boxes in zip(labels, frames):
        truth = image["boxes"]
        iou = overlaps(truth, boxes)
        box_count += sum(not box.get("ignore") for box in truth) + len(boxes)
        for at, found in zip(*linear_sum_assignment(iou * (iou >= 0.5), maximize=True)):
            if iou[at, found] < 0.5:
                continue
            if truth[at].get("ignore"):
                box_count -= 1
                continue
            fruit, given = truth[at]["id"], boxes[found]["id"]
            together[fruit, given] += 1
            switches += last.get(fruit, given) != given
            last[fruit] = given
    table = np.zeros(np.max([*together, (0, 0)], axis=0) + 1, int)
    for pair, count in together.items():
        table[pair] = count
    agreeing = int(table[linear_sum_assignment(table, maximize=True)].sum())
    ids = len({box["id"] for boxes in frames for box in boxes})
    return {"boxes": frames, "ids": ids, "agreeing": agreeing, "boxCount": box_count, "switches": switches}


for path in sys.argv[1:]:
    with open(path) as file:
        row = json.load(file)
    with open(row["labels"]) as file:
        labels = json.load(file)["images"]
    tracked = {"ours": [image["boxes"] for image in row["images"]], **{name: track(name, row) for name in PEERS}}
    with open(path, "w") as file:
        json.dump({name: score(labels, frames) for name, frames in tracked.items()}, file)
