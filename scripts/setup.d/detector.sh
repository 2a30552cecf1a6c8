# shellcheck shell=bash
# The example detector runs its models in OpenCV's Python module.
need_debian python3-opencv
