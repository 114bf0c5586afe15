"""What the checks of `strawberry dataset --to` share."""

import json
import subprocess
from pathlib import Path

PROGRAM = Path(__file__).parents[2] / "bin" / "run.js"


def dataset(*arguments):
    """The manifest that `strawberry dataset` prints."""
    return json.loads(subprocess.run(["node", PROGRAM, "dataset", *arguments], check=True, stdout=subprocess.PIPE).stdout)


def assert_same_boxes(found, images, tolerance):
    """`found` has each photo's boxes as (class, left, top, right, bottom), by the photo's stem. Returns how many."""
    assert len(found) == len(images), f"{len(found)} of {len(images)} photos"
    for image in images:
        theirs = found[Path(image["path"]).stem]
        assert len(theirs) == len(image["boxes"]), f"{image['path']}: {len(theirs)} of {len(image['boxes'])} boxes"
        for box in image["boxes"]:
            errors = [max(abs(a - b) for a, b in zip(corners, box["xyxy"])) for name, *corners in theirs if name == box["class"]]
            assert min(errors) <= tolerance, f"{image['path']}: {box['xyxy']} is {min(errors):.2f} px off"
    return sum(map(len, found.values()))


def boxes_by_stem(manifest):
    return {Path(image["path"]).stem: [(box["class"], *box["xyxy"]) for box in image["boxes"]] for image in manifest["images"]}
