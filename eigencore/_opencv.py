"""OpenCV, for functions to import when they first need it: `from eigencore._opencv import cv2`.

OpenCV swaps its own entry in `sys.modules` as it loads, so a second thread that imports it at that
moment gets half a module. Python makes the threads that import this module wait their turn.
"""

import cv2

__all__ = ["cv2"]
