# RUN: %python %s
"""Includes point one way, and a rule's parts lie together."""

import re
import unittest

from linting import ROOT, run

LAYERS = {
    name: uses.split()
    for name, uses in re.findall(
        r"^add_layer\((\w+)(.*)\)", (ROOT / "lib/CMakeLists.txt").read_text(), re.M
    )
}
RULES = [line.split()[0] for line in run("warplint", "list").stdout.splitlines()]
FOLDERS = {rule.removeprefix("cuda-") for rule in RULES}


def reachable(layer):
    return {layer}.union(*map(reachable, LAYERS[layer]))


def includes(folder):
    """Each file of `folder` with each header of the project that it includes."""
    for path in folder.iterdir():
        for name in re.findall(r'#include "(.*/.*)"', path.read_text()):
            if not name.startswith(("clang", "llvm")):
                yield path.name, name


def folders(parent):
    return {path.name for path in parent.iterdir() if path.is_dir()}


class Layout(unittest.TestCase):
    def assert_includes_only(self, folder, layers, *others):
        allowed = (*(f"{layer}/" for layer in layers), *others)
        for file, name in includes(ROOT / folder):
            self.assertTrue(name.startswith(allowed), f"{folder}/{file}: {name}")

    def test_a_library_includes_only_those_that_it_links(self):
        self.assertEqual(folders(ROOT / "lib"), set(LAYERS))
        for layer in LAYERS:
            table = ["checks/Rules."] if "engine" in reachable(layer) else []
            self.assert_includes_only(f"lib/{layer}", reachable(layer), *table)

    def test_a_proof_cannot_see_a_guess(self):
        for layer in ("prove", "rewrite"):
            self.assertFalse(reachable(layer) & {"nvcc", "warp", "cost"})

    def test_a_rule_includes_no_other_rule(self):
        self.assertEqual(folders(ROOT / "checks"), FOLDERS)
        for own in FOLDERS:
            folder = f"checks/{own}"
            self.assert_includes_only(folder, reachable("engine"), f"{folder}/")

    def test_a_program_includes_no_other_and_no_rule(self):
        for folder in ("tools/warplint", "tools/editors"):
            self.assert_includes_only(folder, LAYERS, "checks/Rules.h", f"{folder}/")

    def test_the_command_builds_no_model_of_its_own(self):
        analysis = reachable("engine") - reachable("project") - reachable("finding")
        analysis.remove("engine")
        for file, name in includes(ROOT / "tools/warplint"):
            self.assertNotIn(name.split("/")[0], analysis, file)

    def test_no_library_names_a_rule(self):
        for path in ROOT.glob("lib/*/*"):
            for rule in RULES:
                self.assertNotIn(rule, path.read_text(), path)


unittest.main()
