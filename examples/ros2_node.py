"""A ROS 2 node that publishes each fruit, in the colour camera's optical frame, as vision_msgs/Detection3DArray.

A detection's box is the fruit, and the pose of its one result is where to cut. It has not been run under ROS.

    python3 ros2_node.py --ros-args -r colour:=/camera/camera/color/image_raw \
        -r depth:=/camera/camera/aligned_depth_to_color/image_raw -r info:=/camera/camera/color/camera_info
"""
import json
import subprocess

import numpy as np
import rclpy
from cv_bridge import CvBridge
from geometry_msgs.msg import Point, Vector3
from message_filters import ApproximateTimeSynchronizer, Subscriber
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, Image
from vision_msgs.msg import Detection3D, Detection3DArray, ObjectHypothesisWithPose

# Frames that come while one is being detected are dropped, so the answers never fall behind.
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


def point(xyz):
    return Point(x=float(xyz[0]), y=float(xyz[1]), z=float(xyz[2]))


def detection(box, header):
    result = ObjectHypothesisWithPose()
    result.hypothesis.class_id = box["class"]
    result.hypothesis.score = float(box["score"])
    result.pose.pose.position = point(box["cutXyz"])
    message = Detection3D(header=header, id=str(box["id"]), results=[result])
    message.bbox.center.position = point(box["xyz"])
    metres = box["diameterMm"] / 1000
    message.bbox.size = Vector3(x=metres, y=metres, z=metres)
    return message


class Strawberries(Node):
    def __init__(self):
        super().__init__("strawberry")
        self.bridge = CvBridge()
        self.detect = None
        self.publisher = self.create_publisher(Detection3DArray, "fruit", 1)
        topics = [(Image, "colour"), (Image, "depth"), (CameraInfo, "info")]
        subscribers = [Subscriber(self, kind, name, qos_profile=NEWEST) for kind, name in topics]
        self.frames = ApproximateTimeSynchronizer(subscribers, 5, 0.02)
        self.frames.registerCallback(self.on_frame)

    def on_frame(self, colour, depth, info):
        if self.detect is None:
            fx, _, cx, _, fy, cy = info.k[:6]
            command = f"""strawberry detect --model berry --raw rgb24:{colour.width}x{colour.height} --raw-depth
                --intrinsics {fx},{fy},{cx},{cy} --points --jsonl"""
            self.detect = subprocess.Popen(command.split(), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        millimetres = self.bridge.imgmsg_to_cv2(depth)
        if depth.encoding == "32FC1":
            millimetres = np.nan_to_num(1000 * millimetres, posinf=0, neginf=0).clip(0, 65535).round()
        self.detect.stdin.write(self.bridge.imgmsg_to_cv2(colour, "rgb8").tobytes())
        self.detect.stdin.write(millimetres.astype("<u2").tobytes())
        self.detect.stdin.flush()
        boxes = json.loads(self.detect.stdout.readline())["boxes"]
        detections = [detection(box, colour.header) for box in boxes if "cutXyz" in box]
        self.publisher.publish(Detection3DArray(header=colour.header, detections=detections))


if __name__ == "__main__":
    rclpy.init()
    rclpy.spin(Strawberries())
