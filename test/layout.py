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
    def test_a_library_includes_only_those_that_it_links(self):
        self.assertEqual(folders(ROOT / "lib"), set(LAYERS))
        for layer in LAYERS:
            for file, name in includes(ROOT / "lib" / layer):
                self.assertIn(name.split("/")[0], reachable(layer), f"{file}: {name}")

    def test_a_rule_includes_no_other_rule(self):
        self.assertEqual(folders(ROOT / "checks"), FOLDERS | {"common"})
        for own in folders(ROOT / "checks"):
            allowed = ("checks/Rules.", "checks/common/", f"checks/{own}/")
            allowed += tuple(f"{layer}/" for layer in reachable("cost") | {"rewrite"})
            for file, name in includes(ROOT / "checks" / own):
                self.assertTrue(name.startswith(allowed), f"{file}: {name}")

    def test_no_library_names_a_rule(self):
        for path in ROOT.glob("lib/*/*"):
            for rule in RULES:
                self.assertNotIn(rule, path.read_text(), path)


unittest.main()
