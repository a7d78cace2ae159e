"""What the generators of kernels for --fix share."""

from dataclasses import dataclass
from random import Random

OTHER_BRANCHES = ["defined(OTHER)", "defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800"]


@dataclass(frozen=True)
class Case:
    """In each text, @ stands for the seed."""

    definitions: str
    # What two units that share the definitions each add: declarations, and a launch.
    uses: tuple[tuple[str, str], tuple[str, str]]
    # Words of an assumption that it breaks, so that a fix which prints them is excused.
    breaks: str = ""


def sometimes(random: Random, *lines: str) -> str:
    """Nothing, or one of `lines`, perhaps in a branch that warplint does not parse."""
    if random.random() < 0.6:
        return ""
    line = random.choice(lines)
    if random.random() < 0.5:
        return f"#if {random.choice(OTHER_BRANCHES)}\n  {line}\n#endif\n"
    return f"  {line}\n"


def either(random: Random, usual: str, other: str) -> str:
    """Two ways to define something, of which warplint parses the first."""
    test = random.choice(OTHER_BRANCHES)
    return random.choice(
        [
            f"#if {test}\n{other}\n#else\n{usual}\n#endif\n",
            f"#if !({test})\n{usual}\n#endif\n#if {test}\n{other}\n#endif\n",
        ]
    )
