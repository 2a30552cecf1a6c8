# A rover with a command of its own above drive/auto, and a request.
extends: rover.yaml
types: sources-types
drive: {sources: [dock/command, drive/auto]}
safety: {requests: [safety/request]}
inputs: [drive/teleop, drive/auto, dock/command, safety/request]
