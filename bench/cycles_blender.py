"""Runs inside Blender 3.4. Renders a scene with Cycles, and prints the CPU seconds of its samples.

    blender -b --factory-startup -P cycles_blender.py -- SCENE OUT WIDTH SAMPLES THREADS [SKY]

There is no denoising, adaptive sampling or tone curve. The pixel filter is a box, paths have at
most 8 bounces, and indirect light is clamped at 10, as by default.
"""
import sys
from importlib import import_module
from math import pi
from time import process_time
from typing import Any

bpy: Any = import_module("bpy")


def use_lambert() -> None:
    """Blender's principled diffuse is Disney's, and glTF's is Lambert's."""
    for material in (own for own in bpy.data.materials if own.name.startswith("matte")):
        nodes = material.node_tree.nodes
        lambert = nodes.new("ShaderNodeBsdfDiffuse")
        colour = nodes["Principled BSDF"].inputs["Base Color"].default_value
        lambert.inputs["Color"].default_value = colour
        material.node_tree.links.new(lambert.outputs[0], nodes["Material Output"].inputs["Surface"])


def make_world(sky: list[str]) -> Any:
    world = bpy.data.worlds.new("world")
    world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    nodes["Background"].inputs["Color"].default_value = (0, 0, 0, 1)
    if sky:
        direction, turn, picture = (nodes.new("ShaderNode" + kind)
                                    for kind in ("TexCoord", "Mapping", "TexEnvironment"))
        turn.inputs["Rotation"].default_value[2] = -pi / 2  # Blender has the middle towards +x
        picture.image = bpy.data.images.load(sky[0])
        links.new(direction.outputs["Generated"], turn.inputs["Vector"])
        links.new(turn.outputs[0], picture.inputs[0])
        links.new(picture.outputs[0], nodes["Background"].inputs["Color"])
    return world


def set_up(scene: Any, out: str, width: int, threads: int) -> None:
    render, cycles = scene.render, scene.cycles
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    scene.view_settings.view_transform = "Standard"
    render.engine, render.threads_mode, render.threads = "CYCLES", "FIXED", threads
    render.resolution_x, render.resolution_y = width, width * 9 // 16
    render.image_settings.color_mode, render.filepath, render.dither_intensity = "RGB", out, 0
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.pixel_filter_type, cycles.blur_glossy = "BOX", 0
    cycles.max_bounces = cycles.diffuse_bounces = 8
    cycles.glossy_bounces = cycles.transmission_bounces = 8


def time_render(scene: Any, samples: int) -> float:
    scene.cycles.samples = scene.cycles.seed = samples
    start = process_time()
    bpy.ops.render.render(write_still=True)
    return process_time() - start


def main(model: str, out: str, width: str, samples: str, threads: str, *sky: str) -> None:
    setattr(import_module("numpy"), "bool", bool)  # the importer predates NumPy 1.24
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)
    scene = bpy.context.scene
    use_lambert()
    scene.world = make_world(list(sky))
    set_up(scene, out, int(width), int(threads))
    loading = time_render(scene, 1)
    count = int(samples)
    print(f"CPU seconds: {(time_render(scene, count) - loading) * count / (count - 1):.3f}")


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1:])
