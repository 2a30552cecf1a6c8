# A camera and an object detector, with no motors. README.md says how to run it.
version: 1
name: lookout

cameras:
  front: {source: /dev/video0, width: 640, height: 480, fps: 30, preview_width: 640}

tracker: {enabled: false}

workers:
  start: [src/vision/detect.system.py]

systems:
  detect:
    model: models/detector.onnx   # any ONNX detector that README.md lists

sim:
  balls:
    ball: {x: 0.5, y: 0.1}
