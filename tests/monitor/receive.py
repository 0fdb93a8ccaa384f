"""Decodes one datagram from standard input with an independent library, and prints it as JSON."""

import json
import sys

datagram = sys.stdin.buffer.read()
if sys.argv[1] == "vmc":
    from pythonosc.osc_packet import OscPacket

    print(json.dumps([[timed.message.address, *timed.message.params] for timed in OscPacket(datagram).messages]))
else:
    from pylivelinkface import FaceBlendShape, PyLiveLinkFace

    found, face = PyLiveLinkFace.decode(datagram)
    values = {shape.name: float(face.get_blendshape(shape)) for shape in FaceBlendShape}
    print(json.dumps({"found": found, "name": face.name, "fps": face.fps, "values": values}))
