"""Reads .ray and .key files as strictly as the courses' own parsers, one dialect at a time.

It shares nothing with keyrender: no comments, no free order, no directive of another dialect.
"""
import re
from collections import Counter
from pathlib import Path

SOLIDS = {"#shape_sphere": 4, "#shape_box": 6, "#shape_cylinder": 5, "#shape_cone": 5}
LIGHTS = {"#light_dir": 3, "#light_point": 6, "#light_spot": 11}  # numbers after the colours
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


class Refused(Exception):
    pass


def require(holds, fault):
    if not holds:
        raise Refused(fault)


class Tokens:
    def __init__(self, path):
        self.left = path.read_bytes().decode("ascii").split()[::-1]

    def peek(self):
        return self.left[-1] if self.left else None

    def take(self, wanted=None):
        require(self.left, "the file ends early")
        require(wanted in (None, self.peek()), f"expected {wanted}, not {self.peek()}")
        return self.left.pop()

    def numbers(self, count):
        words = [self.take() for _ in range(count)]
        require(all(map(NUMBER.fullmatch, words)), f"not all numbers: {words}")
        return [float(word) for word in words]

    def index(self, count, least=0):
        word = self.take()
        require(re.fullmatch(r"-?\d+", word) and least <= int(word) < count, f"bad index {word}")
        return int(word)


def read_key(path):
    """The joints' names, the duration, and the matrices by frame and joint."""
    tokens = Tokens(path)
    tokens.take("#DOFS")
    names = [tokens.take() for _ in range(tokens.index(10**9, 1))]
    require(len({name.lower() for name in names}) == len(names), "two joints of one name")
    tokens.take("#DURATION")
    duration, = tokens.numbers(1)
    require(duration > 0, "no duration")
    tokens.take("#FRAMES")
    frames = [[tokens.numbers(16) for _ in names] for _ in range(tokens.index(10**9, 1))]
    require(all(key[3::4] == [0, 0, 0, 1] for frame in frames for key in frame), "a bottom row")
    require(tokens.peek() is None, "text after the keys")
    return names, duration, frames


class Scene:
    def __init__(self, path, dialect, is_included=False):
        self.folder, self.dialect, self.tokens = Path(path).parent, dialect, Tokens(Path(path))
        self.seen = Counter()  # directives, of this file alone
        self.claimed = {}
        self.joints, self.keyed = [], []
        self.material = None
        self.read_declarations()
        self.vertex_count = self.seen["#vertex"]
        while self.tokens.peek():
            self.read_shape()
        require(is_included or self.seen["#camera"] == 1, "no camera")
        require(set(self.joints) <= set(self.keyed), "a joint is in no key file")

    def next_directive(self):
        directive = self.tokens.take()
        self.seen[directive] += 1
        return directive

    def declarations(self):
        """Each directive of the dialect, with its run and its reader."""
        tokens = self.tokens
        colours = 3 if self.dialect == "a" else 9
        lights = {**LIGHTS, "#light_sphere": 7} if self.dialect == "c" else LIGHTS
        table = {name: (0, lambda n=n: tokens.numbers(colours + n)) for name, n in lights.items()}
        table.update({"#camera": (0, lambda: tokens.numbers(10)),
                      "#texture": (1, self.read_texture), "#material": (1, self.read_material),
                      "#ray_file": (1, self.read_include), "#key_file": (1, self.read_key_file)})
        if self.dialect != "b":
            table["#vertex"] = (1, self.read_vertex)
        if self.dialect != "c":
            table["#background"] = (0, lambda: tokens.numbers(3))
        if self.dialect == "a":
            table["#ambient"] = (0, lambda: tokens.numbers(3))
            for noun in "light", "texture", "material", "vertex", "ray_file", "key_file":
                table[f"#{noun}_num"] = (0, lambda noun=noun: self.read_count(noun))
        return table

    def read_declarations(self):
        table, run, counts = self.declarations(), 0, Counter()
        while self.tokens.peek() in table:
            directive = self.next_directive()
            own_run, read = table[directive]
            require(self.dialect != "c" or own_run >= run, f"{directive} comes late")
            run = own_run
            read()
            noun = "light" if directive in LIGHTS else directive[1:]
            if self.dialect == "a" and f"#{noun}_num" in table:
                require(noun in self.claimed, f"{directive} before its count")
                counts[noun] += 1
        require(counts == Counter(self.claimed), "a wrong count")
        require(self.dialect != "c" or self.seen["#key_file"] <= 1, "several key files")

    def read_count(self, noun):
        require(noun not in self.claimed, "a count comes twice")
        self.claimed[noun] = self.tokens.index(10**9)

    def read_texture(self):
        require((self.folder / self.tokens.take()).read_bytes()[:2] in (b"BM", b"\xff\xd8"),
                "a texture is no BMP or JPEG file")

    def read_material(self):
        self.tokens.numbers(17)
        self.tokens.index(self.seen["#texture"], -1)
        require(re.fullmatch("!.*!", self.tokens.take()), "no material string")

    def read_vertex(self):
        require(any(self.tokens.numbers(8)[3:6]), "a zero normal")

    def read_include(self):
        Scene(self.folder / self.tokens.take(), self.dialect, is_included=True)

    def read_key_file(self):
        self.keyed += read_key(self.folder / self.tokens.take())[0]

    def read_until(self, closer, read):
        while self.tokens.peek() != closer:
            read()
        self.tokens.take()

    def read_corners(self):
        require(len({self.tokens.index(self.vertex_count) for _ in range(3)}) == 3,
                "a triangle repeats a vertex")

    def read_shape(self):
        directive = self.next_directive()
        solids = {**SOLIDS, "#shape_torus": 5} if self.dialect == "c" else SOLIDS
        if directive in solids:
            self.tokens.index(self.seen["#material"])
            self.tokens.numbers(solids[directive])
        elif directive == "#ray_file_instance":
            self.tokens.index(self.seen["#ray_file"])
        elif self.dialect == "c":
            self.read_modern_shape(directive)
        else:
            self.read_older_shape(directive)

    def read_older_shape(self, directive):
        if directive == "#group_begin":
            require(self.tokens.numbers(16)[12:] == [0, 0, 0, 1], "a bottom row")
            self.read_until("#group_end", self.read_shape)
        elif directive == "#joint_begin":
            self.joints.append(self.tokens.take())
            self.read_until("#joint_end", self.read_shape)
        elif directive == "#shape_triangle" and self.dialect == "a":
            self.tokens.index(self.seen["#material"])
            self.read_corners()
        else:
            require(directive == "#shape_triangles_begin" and self.dialect == "b", directive)
            self.tokens.index(self.seen["#material"])
            self.vertex_count = 0
            self.read_until("#shape_triangles_end", self.read_list_item)

    def read_list_item(self):
        directive = self.next_directive()
        if directive == "#vertex":
            self.read_vertex()
            self.vertex_count += 1
        else:
            require(directive == "#shape_triangle", directive)
            self.read_corners()

    def read_list(self):
        self.tokens.take("#shape_list_begin")
        self.read_until("#shape_list_end", self.read_shape)

    def read_modern_shape(self, directive):
        if directive == "#static_affine":
            require(self.tokens.numbers(16)[3::4] == [0, 0, 0, 1], "a bottom row")
            self.read_shape()
        elif directive == "#dynamic_affine":
            self.joints.append(self.tokens.take())
            self.read_shape()
        elif directive == "#shape_list_begin":
            self.read_until("#shape_list_end", self.read_shape)
        elif directive == "#shape_triangles":
            self.material = self.tokens.index(self.seen["#material"])
            self.read_list()
            self.material = None
        elif directive == "#shape_triangle":
            require(self.material is not None, "a triangle outside #shape_triangles")
            self.read_corners()
        elif directive == "#shape_difference":
            self.read_shape()
            self.read_shape()
        else:
            require(directive in ("#shape_union", "#shape_intersection"), directive)
            self.read_list()
