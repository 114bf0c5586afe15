"""Follows the manual's steps for Label Studio in the real application, in this process and with a database of its own.

Usage: LABEL_STUDIO/bin/python bench/datasets/label-studio.py SOURCE

The source's photos need different names. One from `strawberry synth` has outlines and points.
"""

import json
import os
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from exports import assert_same_boxes, boxes_by_stem, dataset


def start(scratch, export):
    """A client that is logged in to a new Label Studio."""
    os.environ.update(
        LABEL_STUDIO_LOCAL_FILES_SERVING_ENABLED="true",
        LABEL_STUDIO_LOCAL_FILES_DOCUMENT_ROOT=str(export),
        LABEL_STUDIO_BASE_DATA_DIR=str(scratch / "data"),
        DJANGO_SETTINGS_MODULE="core.settings.label_studio",
        LOG_LEVEL="ERROR",
        # It would otherwise report to its makers.
        COLLECT_ANALYTICS="false",
        LATEST_VERSION_CHECK="false",
        FEATURE_FLAGS_OFFLINE="true",
        SENTRY_DSN="",
    )
    sys.path.insert(0, find_spec("label_studio").submodule_search_locations[0])
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from organizations.models import Organization
    from rest_framework.test import APIClient
    from users.models import User

    user = User.objects.create_user(email="check@example.com", password=None)
    user.active_organization = Organization.create_organization(created_by=user, title="check")
    user.save()
    client = APIClient()
    client.force_authenticate(user)
    return client


def answer(response):
    assert response.status_code < 300, response.content[:2000]
    return response.getvalue()


with tempfile.TemporaryDirectory() as scratch:
    scratch = Path(scratch).resolve()
    export = scratch / "to-correct"
    images = dataset(sys.argv[1], "--to", "label-studio", "--out", export, "--force")["images"]
    client = start(scratch, export)
    post = lambda address, body: json.loads(answer(client.post(address, body, format="json")))
    config = (export / "config.xml").read_text()
    project = post("/api/projects/", {"title": "check", "label_config": config})["id"]
    post("/api/storages/localfiles", {"project": project, "path": str(export / "images")})
    tasks = json.loads((export / "tasks.json").read_text())

    from label_studio_sdk.label_interface import LabelInterface

    interface = LabelInterface(config)
    for task, image in zip(tasks, images):
        assert answer(client.get(task["data"]["image"])) == (export / image["path"]).read_bytes(), image["path"]
        # Only predictions are validated on import, so the labels are given as both.
        task["predictions"] = task["annotations"]
        assert not (faults := interface.validate_prediction(task["predictions"][0], return_errors=True)), faults
    imported = post(f"/api/projects/{project}/import", tasks)
    assert imported["annotation_count"] == imported["prediction_count"] == len(images), imported

    print(f"| step | the same |\n| --- | --- |\n| photos served, and pre-labels accepted | {len(images)} |")
    for form in ("JSON", "JSON_MIN"):
        (export / "tasks.json").write_bytes(answer(client.get(f"/api/projects/{project}/export?exportType={form}")))
        again = dataset(export)
        points = lambda photos: sum(len(box.get("points", [])) for image in photos for box in image["boxes"])
        assert form != "JSON" or points(again["images"]) == points(images)
        print(f"| its {form} export, read back | {assert_same_boxes(boxes_by_stem(again), images, 0.02)} boxes |")
