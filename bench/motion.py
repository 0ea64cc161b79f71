"""The benchmark's crowd and fountain, and a timer for posing alone."""
import ctypes
import json
from math import cos, pi, radians, sin
from pathlib import Path
from time import process_time

from vectors import Vector

ROWS, COLUMNS = 25, 40

# Each joint's depth in the figure, its offset from the one above, and the degrees that it swings.
SKELETON: list[tuple[str, int, Vector, float]] = [
    ("pelvis", 0, (0, 0.95, 0), 3), ("chest", 1, (0, 0.25, 0), 4), ("neck", 2, (0, 0.25, 0), 3),
    ("head", 3, (0, 0.15, 0), 5)]
for side, x in (("left", 1), ("right", -1)):
    SKELETON += [(f"{side}_shoulder", 2, (0.2 * x, 0.2, 0), 25 * x),
                 (f"{side}_elbow", 3, (0, -0.3, 0), 15 * x),
                 (f"{side}_wrist", 4, (0, -0.27, 0), 10 * x)]
for side, x in (("left", 1), ("right", -1)):
    SKELETON += [(f"{side}_hip", 1, (0.1 * x, -0.05, 0), -25 * x),
                 (f"{side}_knee", 2, (0, -0.42, 0), -15 * x),
                 (f"{side}_ankle", 3, (0, -0.42, 0), 10 * x),
                 (f"{side}_toe", 4, (0, -0.03, 0.14), 10 * x)]

PAINT = "#material 0 0 0  0.8 0.5 0.3  0.8 0.5 0.3  0 0 0 1  0 0 0 1 -1 !!\n"
STAGE = ("#camera 0 14 38  0 -14 -36  0 1 0  0.6\n#background 0.5 0.6 0.8\n#ambient 0.3 0.3 0.3\n"
         "#light_dir 1 1 1  -1 -2 -1\n"
         "#material 0 0 0  0.4 0.4 0.4  0.4 0.4 0.4  0 0 0 1  0 0 0 1 -1 !!\n"
         "#shape_box 0  0 -0.5 0  200 1 200\n")


def moved(x: float, y: float, z: float) -> str:
    return f"#group_begin 1 0 0 {x} 0 1 0 {y} 0 0 1 {z} 0 0 0 1\n"


def figure() -> str:
    """Two spheres a joint: one on it, and one halfway to the joint above."""
    text, open_joints = PAINT, 0
    for name, depth, (x, y, z), _ in SKELETON:
        text += "#joint_end\n#group_end\n" * (open_joints - depth)
        text += f"#shape_sphere 0  {x / 2} {y / 2 if depth else y} {z / 2}  0.09\n"
        text += f"{moved(x, y, z)}#joint_begin {name}\n#shape_sphere 0  0 0 0  0.08\n"
        open_joints = depth + 1
    return text + "#joint_end\n#group_end\n" * open_joints


def swinging(names: list[str], headers: str = "") -> str:
    swings = {name: swing for name, _, _, swing in SKELETON}
    text = f"{headers}#DOFS {len(names)} {' '.join(names)}\n#DURATION 1\n#FRAMES 30\n"
    for key in range(30):
        for name in names:
            angle = radians(swings[name]) * sin(2 * pi * key / 30)
            c, s = cos(angle), sin(angle)
            text += f"1 0 0 0  0 {c} {s} 0  0 {-s} {c} 0  0 0 0 1\n"
    return text


def write_crowd(folder: Path) -> Path:
    """Every actor walks at its own offset, and fades a wave in and out over that."""
    (folder / "figure.ray").write_text(figure())
    (folder / "stride.key").write_text(swinging([name for name, *_ in SKELETON]))
    (folder / "wave.key").write_text(swinging(["left_shoulder", "left_elbow", "left_wrist"]))
    (folder / "crowd.ray").write_text(STAGE + "#ray_file figure.ray\n" + "".join(
        moved(column - COLUMNS / 2, 0, 1.2 * row - 15) + "#ray_file_instance 0\n#group_end\n"
        for row in range(ROWS) for column in range(COLUMNS)))
    wave = {"key": "wave.key", "start": 0.5, "speed": 0.5, "reverse": True}
    shot = folder / "crowd.json"
    shot.write_text(json.dumps({
        "version": 1, "scene": "crowd.ray", "keys": "stride.key",
        "options": {"factor": "quaternion", "fps": 24, "duration": 2},
        "actors": {"all": {"joint": "pelvis", "stagger": 0.00137, "layers": [wave]}},
        "cues": ["step loop"]}))
    return shot


def write_fountain(folder: Path, alive: int) -> Path:
    """Each particle lives 4 s, in which it bounces, slides and comes to rest."""
    (folder / "stage.ray").write_text(STAGE)
    shot = folder / "fountain.json"
    shot.write_text(json.dumps({
        "version": 1, "scene": "stage.ray", "simulation": {"floor": 0, "warm_up": 4},
        "particles": {"jet": {"at": [0, 1, 0], "rate": alive / 4, "life": 4, "speed": [3, 8],
                              "spread": 30, "drag": 0.1}}}))
    return shot


class Reporter(ctypes.Structure):
    _fields_ = [("report", ctypes.c_void_p), ("context", ctypes.c_void_p)]


def time_posing(library_path: Path, shot: Path, times: list[float]) -> tuple[int, float]:
    """The joints, and the CPU seconds that kr_project_pose takes for all those times."""
    library = ctypes.CDLL(str(library_path))
    library.kr_options_create.restype = ctypes.c_void_p
    options, project = ctypes.c_void_p(library.kr_options_create()), ctypes.c_void_p()
    library.kr_options_set(options, b"shot", bytes(shot), Reporter())
    if library.kr_project_load(options, Reporter(), ctypes.byref(project)) != 0:
        raise RuntimeError(f"{shot} does not load")
    count = int(library.kr_project_joint_count(project))
    joints = (ctypes.c_double * 17 * count)()
    start = process_time()
    for seconds in times:
        library.kr_project_pose(project, ctypes.c_double(seconds), joints)
    cost = process_time() - start
    library.kr_project_destroy(project)
    library.kr_options_destroy(options)
    return count, cost
