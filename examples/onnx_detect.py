"""Runs one of strawberry's ONNX files with ONNX Runtime alone, and prints the fruit in each photo as a line of JSON.

    pip install onnxruntime pillow
    python onnx_detect.py model.int8.onnx photo.jpg...
"""
import json
import sys

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

STRIDE, GREY, NMS_IOU = 32, 114, 0.5


def letterbox(photo, size):
    """The network's input, where the photo starts in it, and how much the photo was scaled along each axis."""
    scaled = np.maximum(1, np.floor(np.array(photo.size) * size / max(photo.size) + 0.5)).astype(int)
    padded = -(-scaled // STRIDE) * STRIDE
    corner = (padded - scaled) // 2  # The padding is centred.
    canvas = Image.new("RGB", padded.tolist(), (GREY,) * 3)
    canvas.paste(photo.resize(scaled.tolist(), Image.BILINEAR), corner.tolist())
    return np.asarray(canvas, np.float32).transpose(2, 0, 1)[None] / 255, corner, scaled / photo.size


def suppress(corners, scores):
    """Greedy NMS across all classes: the indices that survive, best first."""
    areas = (corners[:, 1] - corners[:, 0]).prod(1)
    left = np.argsort(-scores, kind="stable")
    left = left[areas[left] > 0]
    while len(left):
        best, left = left[0], left[1:]
        yield best
        sides = np.minimum(corners[best, 1], corners[left, 1]) - np.maximum(corners[best, 0], corners[left, 0])
        shared = sides.clip(0).prod(1)
        left = left[shared / (areas[best] + areas[left] - shared) <= NMS_IOU]


def detect(session, photo):
    facts = json.loads(session.get_modelmeta().custom_metadata_map["strawberry"])
    thresholds = [facts.get("thresholds", {}).get(name, facts["threshold"]) for name in facts["classes"]]
    images, corner, scale = letterbox(photo, facts["size"])
    results = session.run(None, {"images": images})

    # From here on, each output has a row for each cell that scores high enough.
    cells = results[0][0, 4:].max(0) >= min(thresholds)
    rows = {output.name: values[0].T[cells].astype(float) for output, values in zip(session.get_outputs(), results)}
    centres, sizes, scores = np.split(rows["output0"], [2, 4], axis=1)

    def in_photo(points):
        return (points - corner) / scale

    corners = in_photo(np.stack([centres - sizes / 2, centres + sizes / 2], 1)).clip(0, photo.size)
    for at in suppress(corners, scores.max(1)):
        best = scores[at].argmax()
        if scores[at, best] < thresholds[best]:
            continue
        fruit = {"class": facts["classes"][best], "xyxy": corners[at].ravel().tolist(), "score": scores[at, best]}
        if "outline" in rows:
            radii = rows["outline"][at].clip(0)
            angles = 2 * np.pi * np.arange(len(radii)) / len(radii)
            rays = np.stack([np.cos(angles), np.sin(angles)], 1) * sizes[at] / 2
            fruit["outline"] = [in_photo(centres[at] + radii[:, None] * rays).clip(*corners[at]).ravel().tolist()]
        if "points" in rows:
            points = in_photo(centres[at] + rows["points"][at].reshape(-1, 2) * np.sqrt(sizes[at].prod()))
            fruit["points"] = dict(zip(facts["outputs"]["points"], points.tolist()))
        yield fruit | {name: rows[name][at, 0] for name in ("visible", "ripeness") if name in rows}


if __name__ == "__main__":
    session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
    for path in sys.argv[2:]:
        photo = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
        print(json.dumps({"path": path, "boxes": list(detect(session, photo))}))
