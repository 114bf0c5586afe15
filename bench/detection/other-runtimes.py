"""Whether our ONNX files give the same results in OpenCV's dnn, OpenVINO and Ultralytics as in ONNX Runtime.

Usage: python other-runtimes.py PHOTO MODEL.onnx...

Run it in each environment that matters, such as one with OpenCV 4 and one with 5. A runtime that is not installed is skipped.
"""
import importlib.util
import os
import sys

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", ORT_DISABLE_TELEMETRY="1")
import cv2
import numpy as np
import onnxruntime

photo, *models = sys.argv[1:] or sys.exit(__doc__)


def in_opencv(model, images, names):
    net = cv2.dnn.readNetFromONNX(model)
    net.setInput(images)
    return net.forward(names)


def in_openvino(model, images, names):
    import openvino

    results = openvino.Core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})(images)
    return [results[name] for name in names]


def compare(run, model):
    """Every output, at the cells that hold fruit. Integer kernels round differently, so INT8 cannot agree exactly."""
    session = onnxruntime.InferenceSession(model)
    height, width = session.get_inputs()[0].shape[2:]
    size = (width, height) if isinstance(width, int) else (640, 384)
    images = cv2.dnn.blobFromImage(cv2.imread(photo), 1 / 255, size, swapRB=True)
    names = [output.name for output in session.get_outputs()]
    expected = session.run(names, {"images": images})
    fruit = expected[0][0, 4:].max(0) > 0.25
    assert fruit.any(), "the photo shows no fruit"
    errors = [np.abs(found - exact)[0][:, fruit] for found, exact in zip(run(model, images, names), expected)]
    pixels, others = errors[0][:4].mean(), max(error.mean() for error in [errors[0][4:], *errors[1:]])
    assert pixels < 1 and others < 0.03, f"differs by {pixels:.3f} px and {others:.4f}"
    return f"within {pixels:.3f} px and {others:.4f}"


def in_ultralytics(model):
    from ultralytics import YOLO

    one = [len(result.boxes) for result in YOLO(model).predict(photo, device="cpu")]
    several = [len(result.boxes) for result in YOLO(model).predict([photo] * 3, device="cpu")]
    assert one[0] > 0 and several == one * 3, f"{one} boxes alone, {several} in a list"
    return f"{one[0]} boxes, alone and in a list"


CHECKS = {
    "cv2": lambda model: compare(in_opencv, model),
    "openvino": lambda model: compare(in_openvino, model),
    "ultralytics": in_ultralytics,
}
failed = False
print("| runtime | model | result |\n| --- | --- | --- |")
for name, check in CHECKS.items():
    if not importlib.util.find_spec(name):
        continue
    version = importlib.import_module(name).__version__.split("-")[0]
    for model in models:
        try:
            result = check(model)
        except Exception as error:
            failed, result = True, f"FAILED: {' '.join(str(error).split())[:200]}"
        print(f"| {name} {version} | {os.path.basename(model)} | {result} |")
sys.exit(failed)
