"""Writes the models of the tests and of the guide. It needs trimesh, and runs at the project's root."""

import json
from pathlib import Path

import numpy as np
import trimesh
from trimesh import creation
from trimesh.transformations import compose_matrix

HERE = Path("tests/models")

Part = tuple[str, "trimesh.Trimesh | None", np.ndarray]


def scene_of(parts: list[Part]) -> trimesh.Scene:
    scene = trimesh.Scene()
    for path, mesh, matrix in parts:
        *above, name = path.split("/")
        parent = above[-1] if above else scene.graph.base_frame
        if mesh is None:
            scene.graph.update(name, parent, matrix=matrix)
        else:
            scene.add_geometry(mesh, name, name, parent, matrix)
    return scene


def at(*place: float) -> np.ndarray:
    return compose_matrix(translate=place)


def vertices(scene: trimesh.Scene, parts: list[Part], top: str, frame: str) -> np.ndarray:
    """Those of a part and of the parts below it, as trimesh places them in a frame."""
    return np.vstack(
        [
            trimesh.transform_points(mesh.vertices, scene.graph.get(path.split("/")[-1], frame)[0])
            for path, mesh, _ in parts
            if mesh is not None and f"{path}/".startswith(f"{top}/")
        ]
    )


def crane() -> None:
    rock = creation.icosphere(1)
    rock.vertices *= np.random.default_rng(1).uniform(0.6, 1.4, (len(rock.vertices), 1))
    parts: list[Part] = [
        ("Crane", None, compose_matrix([2, 1, 1], angles=[0, 0.5, 0], translate=[10, 0, 3])),
        ("Crane/Tower", creation.box([0.6, 8, 0.6]), at(0, 4, 0)),
        ("Crane/Tower/Jib", creation.cone(0.4, 5, 7), compose_matrix(angles=[0.1, 1.4, 0.3])),
        ("Crane/Hook", creation.torus(0.3, 0.05, 8, 4), compose_matrix([-1, 1, 1], translate=[4, 5, 0])),
        ("Old Rock", rock, at(-3, 0, 0)),
    ]
    scene = scene_of(parts)
    (HERE / "crane.glb").write_bytes(scene.export(file_type="glb"))
    for name, data in trimesh.exchange.gltf.export_gltf(scene, merge_buffers=True).items():
        (HERE / name.replace("model", "apart")).write_bytes(data)
    embedded = trimesh.exchange.gltf.export_gltf(scene, embed_buffers=True)
    (HERE / "embedded.gltf").write_bytes(embedded["model.gltf"])
    lines = []
    for path, _, _ in parts:
        own = vertices(scene, parts, path, path.split("/")[-1])
        placed = vertices(scene, parts, path, scene.graph.base_frame)
        bounds = np.array([placed.min(0), placed.max(0)])
        entry = {"path": path, "bounds": bounds.round(7).tolist(), "vertices": own.round(7).tolist()}
        lines.append(json.dumps(entry))
    (HERE / "crane.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


def tavern() -> None:
    upright = compose_matrix(angles=[-np.pi / 2, 0, 0])
    parts: list[Part] = [
        ("Bar", None, at(-2, 0, -1.5)),
        ("Bar/Counter", creation.box([3, 1.1, 0.7]), at(0, 0.55, 0)),
        ("Bar/Barrel", creation.capsule(0.4, 0.4, [8, 8], upright), at(2.2, 0.6, 0)),
        ("Table", creation.cylinder(0.8, 0.8, 8, transform=upright), at(2, 0.4, 1)),
    ]
    Path("examples/models/tavern.glb").write_bytes(scene_of(parts).export(file_type="glb"))


crane()
tavern()
