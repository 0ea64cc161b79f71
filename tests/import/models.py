"""Writes small models for the tests, and looks at their pictures."""
import base64
import json
import struct
import zlib

from harness import CAMERA, LIGHT, Case

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
BLACK = (0, 0, 0)
CORNERS = [(-2, -2, 0), (2, -2, 0), (2, 2, 0), (-2, 2, 0)]
UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
QUARTER_COLOURS = [RED, GREEN, BLUE, WHITE]


def png(rows):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    pixels = b"".join(b"\0" + bytes(level for pixel in row for level in pixel) for row in rows)
    kind = 6 if len(rows[0][0]) == 4 else 2
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR" + struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, kind, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(pixels)) + chunk(b"IEND"))


def quartered(a, b, c, d):
    return png([[a] * 8 + [b] * 8] * 8 + [[c] * 8 + [d] * 8] * 8)


QUARTERS = quartered(*QUARTER_COLOURS)


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Gltf(dict):
    """A document, and the bytes of its one buffer."""

    TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
    SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

    def __init__(self):
        super().__init__(asset={"version": "2.0"}, scenes=[{"nodes": [0]}])
        self.buffer = b""

    def add(self, kind, item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, data):
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)}
        self.buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, rows, code="f", **more):
        rows = [row if isinstance(row, (tuple, list)) else [row] for row in rows]
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        return self.add("accessors", {"bufferView": self.view(data), "count": len(rows),
                                      "type": self.SHAPES[len(rows[0])],
                                      "componentType": self.TYPES[code], **more})

    def texture(self, picture=QUARTERS, **sampler):
        """Returns what a material holds to use it."""
        image = self.add("images", {"bufferView": self.view(picture), "mimeType": "image/png"})
        return {"index": self.add("textures", {"source": image,
                                               "sampler": self.add("samplers", sampler)})}

    def animate(self, node, path, times, values, curve="LINEAR", name=None, code="f"):
        sampler = {"input": self.accessor(times), "interpolation": curve,
                   "output": self.accessor(values, code, normalized=code != "f")}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", {"name": name, "samplers": [sampler], "channels": [channel]})

    @property
    def primitive(self):
        return self["meshes"][0]["primitives"][0]

    @property
    def material(self):
        return self["materials"][0]

    def text(self, uri=None):
        buffer = {"byteLength": len(self.buffer), "uri": uri or data_uri(self.buffer)}
        return json.dumps({**self, "buffers": [buffer]}, separators=(",", ":"))

    def binary(self):
        text = json.dumps({**self, "buffers": [{"byteLength": len(self.buffer)}]},
                          separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = (struct.pack("<I4s", len(text), b"JSON") + text
                + struct.pack("<I4s", len(self.buffer), b"BIN\0") + self.buffer)
        return struct.pack("<4sII", b"glTF", 2, len(body) + 12) + body


def square(picture=None, **sampler):
    """A matte white square on the node "mill", which has the child "tip"."""
    model = Gltf()
    model["nodes"] = [{"name": "mill", "mesh": 0, "children": [1]},
                      {"name": "tip", "translation": [3, 0, 0]}]
    attributes = {"POSITION": model.accessor(CORNERS), "TEXCOORD_0": model.accessor(UVS)}
    model["meshes"] = [{"primitives": [{"attributes": attributes, "material": 0,
                                        "indices": model.accessor([0, 1, 2, 0, 2, 3], "H")}]}]
    model["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0}}]
    if picture:
        model.material["pbrMetallicRoughness"]["baseColorTexture"] = model.texture(
            picture, **sampler)
    return model


class ModelCase(Case):
    def quarters(self, model, *flags, **options):
        """The colours at x and y of -1 and 1, in reading order, under a light from the front."""
        if isinstance(model, Gltf):
            model = self.write("model.glb", model.binary())
        scene = self.write("scene.ray", f"{CAMERA}{LIGHT}#model {model}\n")
        pixels = self.still(scene, "--time", 0, *flags, **options)[-64 * 48 * 3:]
        return [tuple(pixels[3 * (64 * y + x):][:3][::-1]) for y in (32, 16) for x in (24, 40)]

    def assert_shows(self, model, expected, *flags, levels=2, **options):
        """Unless it `says` something, the model must raise no warning."""
        strict = [] if "says" in options else ["--strict"]
        got = self.quarters(model, *strict, *flags, **options)
        worst = max(abs(a - b) for pair in zip(got, expected) for a, b in zip(*pair))
        self.assertLessEqual(worst, levels, f"{got} is not {expected}")

    def assert_refused(self, name, content, says):
        self.keyrender("pose", "--in", self.write(name, content), status=3, says=says)
